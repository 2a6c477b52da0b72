import { HttpStatus, Injectable, Logger } from '@nestjs/common';
import type { RateLimiterMemory, RateLimiterRes } from 'rate-limiter-flexible';
import { AuditLog } from '../../audit/audit-log.js';
import { messageOf } from '../../common/errors.js';
import { Settings } from '../../config/settings.js';
import type { Caller } from '../caller.js';
import { HttpRefusal } from './http-refusal.js';

/** Limits each client's requests to this process. Strangers never use up a client's share. */
@Injectable()
export class RateLimit {
  private readonly logger = new Logger(RateLimit.name);
  private limiter?: RateLimiterMemory;

  constructor(
    private readonly settings: Settings,
    private readonly audit: AuditLog,
  ) {}

  async spend(caller: Caller, requests = 1): Promise<void> {
    const limit = this.settings.auth.rateLimit;
    if (limit === undefined || requests === 0) return;
    if (this.limiter === undefined) {
      const { RateLimiterMemory } = await import('rate-limiter-flexible');
      this.limiter ??= new RateLimiterMemory({ points: limit.requests, duration: limit.seconds });
    }
    try {
      await this.limiter.consume(caller.key, requests);
    } catch (excess) {
      const { msBeforeNext, consumedPoints } = excess as RateLimiterRes;
      const wait = Math.max(1, Math.ceil(msBeforeNext / 1000));
      const message = `Rate limit of ${limit.requests} requests in ${limit.seconds} s reached. Try again in ${wait} s.`;
      // One entry a window, or a runaway client would fill the disk with its own refusals.
      if (consumedPoints - requests <= limit.requests) await this.record(caller, message);
      throw new HttpRefusal(HttpStatus.TOO_MANY_REQUESTS, message, { 'retry-after': String(wait) });
    }
  }

  private record({ clientId, subject }: Caller, error: string): Promise<void> {
    const event = { tool: 'http.request', controller: null, args: {}, latencyMs: 0 };
    return this.audit
      .record({ ...event, clientId, subject, success: false, error, deniedBy: 'rate_limit' })
      .catch((problem) => this.logger.error(`A refusal was not audited: ${messageOf(problem)}`));
  }
}
