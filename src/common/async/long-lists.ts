import { takeTurns } from './in-turns.js';

/** So that a short list is done without a pause. */
const TESTED_AT_ONCE = 64;
/** This many are sorted within a turn, even by name. */
const SORTED_AT_ONCE = 2_000;

/** As `filter`, but lets other calls run every few milliseconds. */
export async function filterInTurns<T>(
  items: readonly T[],
  isKept: (item: T) => boolean,
): Promise<T[]> {
  const kept: T[] = [];
  for (const [index, item] of items.entries()) {
    if (isKept(item)) kept.push(item);
    if ((index + 1) % TESTED_AT_ONCE === 0) await takeTurns();
  }
  return kept;
}

/** As `toSorted`, with other calls running in between. */
export async function sortInTurns<T>(
  items: readonly T[],
  compare: (one: T, other: T) => number,
): Promise<T[]> {
  if (items.length <= SORTED_AT_ONCE) return items.toSorted(compare);
  const middle = items.length >> 1;
  const first = await sortInTurns(items.slice(0, middle), compare);
  const second = await sortInTurns(items.slice(middle), compare);
  await takeTurns();
  // V8 finds the two sorted runs, and only merges them.
  return first.concat(second).sort(compare);
}
