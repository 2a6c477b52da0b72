import type { AccessChange } from '../change.js';

const LISTS = [
  ['opens', 'Opens'],
  ['closes', 'Closes'],
  ['unknown', 'Cannot tell'],
] as const;

interface AccessList {
  readonly key: (typeof LISTS)[number][0];
  readonly title: string;
  readonly sentences: readonly string[];
}

const OPEN_FORWARD = /^Anyone on the internet can reach ([\d.]+) on port ([\d-]+)\.$/;

/** Without a port forward's warning that an Opens line already gives, for people who see both. */
export function warningsBeside(
  access: AccessChange | undefined,
  warnings: readonly string[],
): string[] {
  return warnings.filter((warning) => {
    const [, address, port] = OPEN_FORWARD.exec(warning) ?? [];
    if (address === undefined) return true;
    const host = address.replaceAll('.', '\\.');
    const line = `^The internet can reach (.* \\()?${host}\\)? on [^:]*, through outside ports? ${port}\\.( |$)`;
    return !access?.opens.some((sentence) => new RegExp(line).test(sentence));
  });
}

/** What a change opens and closes, as the page and the commands list it. Empty lists are left out. */
export function accessLists(access: AccessChange): AccessList[] {
  return LISTS.map(([key, title]) => {
    const more = access.left_out?.[key];
    return {
      key,
      title,
      sentences: [...(access[key] ?? []), ...(more ? [`And ${more} more.`] : [])],
    };
  }).filter(({ sentences }) => sentences.length > 0);
}
