import pLimit, { type LimitFunction } from 'p-limit';
import { LOCK_WAIT_MS } from '../common/change-time-limits.js';
import { ToolError } from '../common/errors.js';

export interface Lease {
  /** Aborted if the lock is lost while held, as when the database connection drops. */
  readonly lost: AbortSignal;
  release(): void | Promise<void>;
}

/** Named locks that hold across processes and replicas, and die with their holder. Not re-entrant. */
export abstract class Locks {
  private readonly queues = new Map<string, { readonly run: LimitFunction; size: number }>();

  /** Runs `work` alone, in order of arrival. It should stop writing once `lost` is aborted. */
  withLock<T>(
    name: string,
    work: (lost: AbortSignal) => Promise<T>,
    waitMs = LOCK_WAIT_MS,
  ): Promise<T> {
    const deadline = Date.now() + waitMs;
    return new Promise<T>((resolve, reject) => {
      let expired = false;
      const timer = setTimeout(() => {
        expired = true;
        reject(busy(name));
      }, waitMs);
      this.enqueue(name, async () => {
        clearTimeout(timer);
        const lease = expired ? undefined : await this.acquire(name, deadline);
        if (lease === undefined) throw busy(name);
        return holding(lease, work);
      }).then(resolve, reject);
    });
  }

  /** Runs `work` only if nobody holds the lock, and says whether it ran. */
  async ifFree(name: string, work: (lost: AbortSignal) => Promise<unknown>): Promise<boolean> {
    if (this.queues.has(name)) return false;
    return this.enqueue(name, async () => {
      const lease = await this.acquire(name, 0);
      if (lease !== undefined) await holding(lease, work);
      return lease !== undefined;
    });
  }

  /** Tries at least once, and gives undefined if the lock is still taken at `deadline`. */
  protected abstract acquire(name: string, deadline: number): Promise<Lease | undefined>;

  private async enqueue<T>(name: string, turn: () => Promise<T>): Promise<T> {
    const queue = this.queues.get(name) ?? { run: pLimit(1), size: 0 };
    this.queues.set(name, queue);
    queue.size += 1;
    try {
      return await queue.run(turn);
    } finally {
      queue.size -= 1;
      if (queue.size === 0) this.queues.delete(name);
    }
  }
}

async function holding<T>(lease: Lease, work: (lost: AbortSignal) => Promise<T>): Promise<T> {
  try {
    return await work(lease.lost);
  } finally {
    await lease.release();
  }
}

function busy(name: string): ToolError {
  return new ToolError('unavailable', `Other work still holds '${name}'. Try again shortly.`);
}
