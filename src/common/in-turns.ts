import { setImmediate } from 'node:timers/promises';

/** How long work goes on before other calls get a turn. */
const TURN_MS = 10;

let turnEndsAt = 0;

/** Await this between the parts of long work. A reply that is held lets no other call run. */
export async function takeTurns(): Promise<void> {
  if (performance.now() < turnEndsAt) return;
  await setImmediate();
  turnEndsAt = performance.now() + TURN_MS;
}

/** As `flatMap`, for work so long that other calls should go on between the items. */
export async function flatMapInTurns<T, R>(
  items: readonly T[],
  map: (item: T, place: number) => readonly R[] | Promise<readonly R[]>,
): Promise<R[]> {
  const results: (readonly R[])[] = [];
  for (const [place, item] of items.entries()) {
    results.push(await map(item, place));
    await takeTurns();
  }
  return results.flat();
}
