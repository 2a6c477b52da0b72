import { vi } from 'vitest';
import { DueWork } from '../../src/store/due-work.js';
import type { TestServer } from '../../src/testing/index.js';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;

/** Sets the clock, which then stands still. Timers stay real. */
export function setClock(time: number | string) {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(time) });
}

/** Moves the clock on, and waits for what falls due. */
export async function pass(server: TestServer, milliseconds: number) {
  setClock(Date.now() + milliseconds);
  // The first may only join a run that the server's own timer had begun.
  for (const _ of [1, 2]) await server.app.get(DueWork).runDue();
}

export async function entryOf(server: TestServer, { change_id }, as = 'admin') {
  return (await server.run('list_changes', { change_id }, { as }))[0];
}
