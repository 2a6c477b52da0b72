import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { ConsoleError } from '../console.js';
import { describeRequest, type WireReply, type WireRequest } from './exchange.js';
import type { Call } from './transport.js';

/** An event socket that reconnects draws on the same quota. */
const SPARE_REQUESTS = 1;

/** Protect's published API has a quota, which its other API does not draw on. */
export function isMetered({ app, path }: Call): boolean {
  return app === 'protect' && path.startsWith('/integration/');
}

/**
 * Keeps requests under the quota that an API announces, since a refused write is never resent. A
 * request counts against the quota until one window after its reply, since the console may have
 * received it as late as that.
 */
export class Throttle {
  private readonly places = pLimit(Infinity);
  private windowMs = 0;

  send(request: WireRequest, exchange: () => Promise<WireReply>): Promise<WireReply> {
    const { pendingCount, concurrency } = this.places;
    const waitMs = Math.floor(pendingCount / concurrency) * this.windowMs;
    return new Promise((resolve, reject) => {
      if (performance.now() + waitMs >= request.deadline) return reject(tooLate(request));
      void this.places(async () => {
        if (performance.now() >= request.deadline) return reject(tooLate(request));
        await exchange().then((reply) => resolve(this.learnFrom(reply)), reject);
        if (this.windowMs > 0) await sleep(this.windowMs);
      });
    });
  }

  /** Reads `RateLimit-Policy: "name"; q=10; w=1`. */
  private learnFrom(reply: WireReply): WireReply {
    const policy = String(reply.headers['ratelimit-policy']);
    const quota = Number(/;\s*q=(\d+)/.exec(policy)?.[1]);
    const seconds = Number(/;\s*w=(\d+)/.exec(policy)?.[1]);
    if (quota && seconds) {
      this.places.concurrency = Math.max(1, quota - SPARE_REQUESTS);
      this.windowMs = seconds * 1000;
    }
    return reply;
  }
}

function tooLate(request: WireRequest): ConsoleError {
  const cause = "its turn under the console's rate limit would come too late";
  return new ConsoleError(`${describeRequest(request)} was not sent: ${cause}. Try again later.`);
}
