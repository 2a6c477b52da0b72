import type { IncomingHttpHeaders } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { ConsoleError } from '../console.js';
import { describeRequest, type WireRequest } from './exchange.js';

/** Requests that left a window apart can arrive less than a window apart. */
const WINDOW_STRETCH = 1.1;
/** An event socket that reconnects draws on the same quota. */
const SPARE_REQUESTS = 1;
const MAX_REMEMBERED = 1_000;

/** Keeps requests under the quota that an API announces, since a refused write is never resent. */
export class Pace {
  private policy: { readonly requests: number; readonly windowMs: number } | undefined;
  /** When the latest requests left or are to leave, oldest first. */
  private readonly turns: number[] = [];

  /** Reads `RateLimit-Policy: "name"; q=10; w=1`. */
  learn(headers: IncomingHttpHeaders): void {
    const policy = String(headers['ratelimit-policy']);
    const quota = Number(/;\s*q=(\d+)/.exec(policy)?.[1]);
    const seconds = Number(/;\s*w=(\d+)/.exec(policy)?.[1]);
    if (!quota || !seconds) return;
    const requests = Math.max(1, quota - SPARE_REQUESTS);
    this.policy = { requests, windowMs: seconds * 1000 * WINDOW_STRETCH };
  }

  /** Fails at once if the request's turn would come after its deadline. */
  async wait(request: WireRequest): Promise<void> {
    const now = performance.now();
    const { policy, turns } = this;
    const free = policy ? (turns.at(-policy.requests) ?? -Infinity) + policy.windowMs : now;
    const turn = Math.max(now, free);
    if (turn > now && turn >= request.deadline) {
      throw new ConsoleError(
        `${describeRequest(request)} was not sent: too many requests wait for the console's rate limit. Try again later.`,
      );
    }
    if (turns.push(turn) > MAX_REMEMBERED) turns.shift();
    if (turn > now) await sleep(turn - now);
  }
}
