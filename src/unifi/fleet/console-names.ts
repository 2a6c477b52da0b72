import { createHash } from 'node:crypto';
import { countBy } from 'es-toolkit/array';
import { deburr } from 'es-toolkit/string';

const MAX_LENGTH = 40;
const SUFFIX_LENGTH = 4;
const LOOKS_LIKE_ID = /^[\da-f-]{32,}(:\d+)?$/;
/** A call that names no controller means `default`. `console` is for a title with nothing to keep. */
const RESERVED = ['default', 'console'];

/** A title as a name. Only ASCII is kept, so that no name can look like another or break a grant. */
export function slugOf(title: string): string {
  const words = deburr(title.normalize('NFKC'))
    .toLowerCase()
    .replace(/['’]/g, '')
    .match(/[a-z0-9]+/g);
  return (words ?? []).join('-').slice(0, MAX_LENGTH).replace(/-$/, '');
}

/**
 * Names new consoles after their titles. Where a name is taken, or two want it, a part of a hash of
 * the id is added: a grant that was written for the plain name must not go to a guess.
 */
export function nameConsoles(
  consoles: readonly { readonly hostId: string; readonly title: string }[],
  taken: Iterable<string>,
): Map<string, string> {
  const used = new Set([...RESERVED, ...taken]);
  const wishes = consoles.map(({ hostId, title }) => ({
    hostId,
    slug: slugOf(title) || 'console',
  }));
  const wanted = countBy(wishes, ({ slug }) => `for ${slug}`);
  const names = new Map<string, string>();
  for (const { hostId, slug } of wishes) {
    let name = wanted[`for ${slug}`] === 1 ? slug : `${slug}-${suffixOf(hostId, 0)}`;
    for (let attempt = 0; used.has(name); attempt++) name = `${slug}-${suffixOf(hostId, attempt)}`;
    used.add(name);
    names.set(hostId, name);
  }
  return names;
}

/** Whether an entry of an account's list means this console. A title changes, so it never counts. */
export function isCalled(entry: string, known: { name: string; hostId: string }): boolean {
  const typed = entry.toLowerCase();
  if (typed === known.hostId.toLowerCase()) return true;
  // Else a console could join the list by taking another's id for its title.
  return !LOOKS_LIKE_ID.test(typed) && [typed, slugOf(entry)].includes(known.name);
}

function suffixOf(hostId: string, attempt: number): string {
  return createHash('sha256').update(`${attempt} ${hostId}`).digest('hex').slice(0, SUFFIX_LENGTH);
}
