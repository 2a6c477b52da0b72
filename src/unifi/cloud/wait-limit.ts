import { CallScope } from '../../common/call-scope.js';
import type { ConsoleReader } from '../console.js';
import { oncePerChange } from '../held-replies.js';
import type { Call, WaitLimit } from '../http/transport.js';
import { LONGEST_PAUSE_MS, WINDOW_MS } from './turns.js';

/** Ends before planning or a read of all controllers would time out, with a less helpful error. */
const CALLER_WAIT_MS = 35_000;
const BACKGROUND_WAIT_MS = 2 * WINDOW_MS;
const FIRST_WRITE_WAIT_MS = 3 * WINDOW_MS;
/** A change that has written outlasts any pause, since it could neither finish nor be reversed. */
export const BEGUN_CHANGE_WAIT_MS = LONGEST_PAUSE_MS + FIRST_WRITE_WAIT_MS;

const ofRead = new CallScope<WaitLimit>();

/** All the requests of `read` then share one limit, as those of a change do. */
export function withWaitLimit<T>(read: () => Promise<T>): Promise<T> {
  return ofRead.run({}, read);
}

/** That of the running change or read. Any other request has one to itself. */
export function currentWaitLimit(unifi: ConsoleReader): Promise<WaitLimit> {
  return oncePerChange(unifi, 'wait limit', () => Promise.resolve(ofRead.current ?? {}));
}

/** The last moment for which a request waits for its turn. A caller's first request sets its limit. */
export function latestTurn(call: Call, now: number): number {
  const { priority, waitLimit = {}, timeoutMs = Infinity } = call;
  if (priority === 'background') return now + BACKGROUND_WAIT_MS;
  if (priority === 'change')
    return now + (waitLimit.hasWritten ? BEGUN_CHANGE_WAIT_MS : FIRST_WRITE_WAIT_MS);
  waitLimit.latest ??= now + CALLER_WAIT_MS;
  return Math.min(waitLimit.latest, now + timeoutMs);
}
