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
