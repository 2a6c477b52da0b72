import { setImmediate } from 'node:timers/promises';

/** How long other calls wait, at most, for one that works through a long list. */
const TURN_MS = 10;
/** This many are sorted within a turn, even by name. */
const SORTED_AT_ONCE = 2_000;

/** As `filter`, but lets other calls run every few milliseconds. */
export async function filterInTurns<T>(
  items: readonly T[],
  isKept: (item: T) => boolean,
): Promise<T[]> {
  const kept: T[] = [];
  let turnEnds = performance.now() + TURN_MS;
  for (const item of items) {
    if (isKept(item)) kept.push(item);
    if (performance.now() < turnEnds) continue;
    await setImmediate();
    turnEnds = performance.now() + TURN_MS;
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
  await setImmediate();
  // V8 finds the two sorted runs, and only merges them.
  return first.concat(second).sort(compare);
}
