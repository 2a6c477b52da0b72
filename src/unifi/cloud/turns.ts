import type { Priority } from '../http/transport.js';

/** A second more than the cloud's minute, since a request arrives after it is counted here. */
export const WINDOW_MS = 61_000;

/**
 * How many requests of the last minute still leave room for one of each priority. The cloud allows
 * 100; the rest is for clocks that differ and for the console's other clients.
 */
export const SHARES: Readonly<Record<Priority, number>> = {
  change: 98,
  caller: 95,
  background: 40,
};

/** A `Retry-After` beyond this is taken for a mistake, and the cloud is asked again. */
export const LONGEST_PAUSE_MS = 3_600_000;

/** What one console's rate limit has counted. Times are epoch milliseconds. */
export interface Usage {
  /** Oldest first. */
  readonly sent: readonly number[];
  /** From the cloud's last `Retry-After`. */
  readonly pausedUntil: number;
}

export const UNUSED: Usage = { sent: [], pausedUntil: 0 };

export interface Waiting {
  readonly priority: Priority;
  /** It gives up if its turn would come later than this. */
  readonly latest: number;
}

/** When each request may go, highest priority first, and the usage with those that may go now. */
export function planTurns<Request extends Waiting>(
  usage: Usage,
  waiting: readonly Request[],
  now: number,
): { usage: Usage; turns: Map<Request, number> } {
  // A time ahead of this clock would hold its place for longer than a window.
  const planned = usage.sent.filter((at) => at > now - WINDOW_MS).map((at) => Math.min(at, now));
  const turns = new Map<Request, number>();
  for (const request of waiting.toSorted((a, b) => SHARES[b.priority] - SHARES[a.priority])) {
    const freedAt = (planned.at(-SHARES[request.priority]) ?? -Infinity) + WINDOW_MS;
    const turn = Math.max(now, usage.pausedUntil, freedAt);
    turns.set(request, turn);
    if (turn === now || turn <= request.latest) planned.push(turn);
  }
  return { usage: { ...usage, sent: planned.filter((at) => at <= now) }, turns };
}
