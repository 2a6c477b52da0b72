import { setMaxListeners } from 'node:events';
import { CallScope } from '../../common/async/call-scope.js';
import { PLAN_WAIT_MS } from '../../common/change-time-limits.js';
import type { ConsoleReader } from '../console.js';
import { holdingReplies, oncePerChange } from '../held-replies.js';
import type { Call, WaitLimit } from '../http/transport.js';
import { LONGEST_PAUSE_MS, WINDOW_MS } from './turns.js';

/** Ends before a read of all controllers would time out, with a less helpful error. */
const READ_WAIT_MS = 35_000;
const BACKGROUND_WAIT_MS = 2 * WINDOW_MS;
const FIRST_WRITE_WAIT_MS = 3 * WINDOW_MS;
/** A change that has written outlasts any pause, since it could neither finish nor be reversed. */
export const BEGUN_CHANGE_WAIT_MS = LONGEST_PAUSE_MS + FIRST_WRITE_WAIT_MS;

const ofCall = new CallScope<() => WaitLimit>();

/**
 * The requests of `work` are dropped once the caller cancels or `work` is over, as after a time-out.
 * With `isShared`, they also wait no longer together than one would.
 */
export async function withWaitLimit<T>(
  { signal, isShared, waitMs }: { signal?: AbortSignal; isShared: boolean; waitMs?: number },
  work: () => Promise<T>,
): Promise<T> {
  const over = new AbortController();
  const abandoned = AbortSignal.any(signal ? [signal, over.signal] : [over.signal]);
  const limit = { abandoned, waitMs };
  setMaxListeners(0, abandoned);
  try {
    return await ofCall.run(() => (isShared ? limit : { ...limit }), work);
  } finally {
    // The default reason would capture a stack trace.
    over.abort(null);
  }
}

/** Plans or applies one change. Without a signal, it outlasts whichever call set it going. */
export function asOneChange<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  return withWaitLimit({ signal, isShared: false, waitMs: PLAN_WAIT_MS }, () =>
    holdingReplies(work),
  );
}

/** That of the running change or read. Any other request has one to itself. */
export function currentWaitLimit(unifi: ConsoleReader): Promise<WaitLimit> {
  return oncePerChange(unifi, 'wait limit', () => Promise.resolve(ofCall.current?.() ?? {}));
}

/** Nothing stops a change that has written, nor work that no caller waits for. */
export function abandonSignal({ priority, waitLimit }: Call): AbortSignal | undefined {
  return priority === 'background' || waitLimit?.hasWritten ? undefined : waitLimit?.abandoned;
}

/** The last moment for which a request waits for its turn. A caller's first request sets its limit. */
export function latestTurn(call: Call, now: number): number {
  const { priority, waitLimit = {}, timeoutMs = Infinity } = call;
  if (priority === 'background') return now + BACKGROUND_WAIT_MS;
  if (priority === 'change')
    return now + (waitLimit.hasWritten ? BEGUN_CHANGE_WAIT_MS : FIRST_WRITE_WAIT_MS);
  waitLimit.latest ??= now + (waitLimit.waitMs ?? READ_WAIT_MS);
  return Math.min(waitLimit.latest, now + timeoutMs);
}
