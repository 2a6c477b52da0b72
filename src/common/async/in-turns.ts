import { setImmediate } from 'node:timers/promises';
import type { Pausable } from './pausable.js';

/** How long work goes on before other calls get a turn. */
const TURN_MS = 10;

let turnEndsAt = 0;
const isTurnOver = (): boolean => performance.now() >= turnEndsAt;

/** Await this between the parts of long work. A reply that is held lets no other call run. */
export async function takeTurns(): Promise<void> {
  if (!isTurnOver()) return;
  // The first may come before any socket or timer has been looked at.
  await setImmediate();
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

/** Lets other calls go on at the pauses. */
export async function inTurns<T>(work: Pausable<T>): Promise<T> {
  for (;;) {
    if (isTurnOver()) await takeTurns();
    const { done, value } = work.next();
    if (done) return value;
  }
}

/** As `inTurns`, but work that never pauses gives its result before anything else can run. */
export function inTurnsIfLong<T>(work: Pausable<T>): T | Promise<T> {
  const { done, value } = work.next();
  return done ? value : inTurns(work);
}
