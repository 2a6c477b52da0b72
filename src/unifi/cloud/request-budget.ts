import { setImmediate as nextTurnOfLoop } from 'node:timers/promises';
import { planTurns, type Waiting } from './turns.js';
import type { UsageStore } from './usage-store.js';

/** The time of the rate limit, which tests move by hand. */
export interface Clock {
  /** Epoch milliseconds. */
  now(): number;
  /** Resolves early when `wake` aborts. */
  sleep(ms: number, wake: AbortSignal): Promise<void>;
}

interface Request extends Waiting {
  settle(waitMs: number): void;
}

/** Gives one console's requests their turns under the cloud's rate limit. */
export class RequestBudget {
  private readonly waiting = new Set<Request>();
  private pausedUntil = 0;
  private isRunning = false;
  private isClosed = false;
  private wake = new AbortController();

  constructor(
    private readonly usage: UsageStore,
    private readonly clock: Clock,
  ) {}

  /**
   * Resolves to 0 when the request may go. If that would be too late, it resolves at once to how
   * long the wait would be. One that is abandoned gives up its place, and gets Infinity.
   */
  take(request: Waiting, abandoned?: AbortSignal): Promise<number> {
    if (this.isClosed || abandoned?.aborted) return Promise.resolve(Infinity);
    return new Promise((resolve) => {
      const leave = (): void => {
        this.waiting.delete(waiting);
        resolve(Infinity);
        this.wake.abort();
      };
      const settle = (waitMs: number): void => {
        abandoned?.removeEventListener('abort', leave);
        resolve(waitMs);
      };
      const waiting = { ...request, settle };
      abandoned?.addEventListener('abort', leave, { once: true });
      this.waiting.add(waiting);
      this.wake.abort();
      if (!this.isRunning) void this.run();
    });
  }

  /** Holds back every request. Other processes learn of it with the next `take`. */
  pause(ms: number): void {
    this.pausedUntil = Math.max(this.pausedUntil, this.clock.now() + ms);
  }

  /** Turns away those that wait. */
  close(): void {
    this.isClosed = true;
    for (const request of this.waiting) request.settle(Infinity);
    this.waiting.clear();
    this.wake.abort();
  }

  private async run(): Promise<void> {
    this.isRunning = true;
    while (this.waiting.size > 0) {
      // A tool's parallel reads then cost one write to the database.
      await nextTurnOfLoop();
      this.wake = new AbortController();
      const next = await this.giveTurns();
      if (next < Infinity) await this.clock.sleep(next - this.clock.now(), this.wake.signal);
    }
    this.isRunning = false;
  }

  /** Gives the time of the first turn that is still to come. */
  private async giveTurns(): Promise<number> {
    const { turns, now } = await this.usage.update((usage) => {
      const time = this.clock.now();
      const pausedUntil = Math.max(usage.pausedUntil, this.pausedUntil);
      return { ...planTurns({ ...usage, pausedUntil }, [...this.waiting], time), now: time };
    });
    let next = Infinity;
    for (const [request, turn] of turns) {
      if (turn > now && turn <= request.latest) next = Math.min(next, turn);
      else if (this.waiting.delete(request)) request.settle(turn - now);
    }
    return next;
  }
}
