import { setImmediate } from 'node:timers/promises';

/** As `flatMap`, for work so long that other calls should go on between the items. */
export async function flatMapInTurns<T, R>(
  items: readonly T[],
  map: (item: T, place: number) => readonly R[] | Promise<readonly R[]>,
): Promise<R[]> {
  const results: (readonly R[])[] = [];
  for (const [place, item] of items.entries()) {
    results.push(await map(item, place));
    await setImmediate();
  }
  return results.flat();
}
