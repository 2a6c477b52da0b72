import { LRUCache } from 'lru-cache';
import { markImmutable } from '../common/immutable.js';
import { isFields } from '../common/json.js';
import { AbandonedError } from './console.js';
import { forgetHeldReplies, heldOr } from './held-replies.js';
import type { Answer } from './http/transport.js';

/** Per console, counted in bytes of the unpacked replies. */
const MAX_BYTES = 64 * 2 ** 20;
/** Keeps the entries to 1,000. The cache's own `max` would set room aside for them on each console. */
const LEAST_BYTES = Math.floor(MAX_BYTES / 1_000);
/**
 * Asking before every read costs a twentieth of a cached call. Another process takes longer than
 * this to read its write back, journal it and answer, so none of its callers can be ahead of it.
 */
const ASK_EVERY_MS = 0.5;

/** Shares identical reads while they are in flight, and their parsed bodies for a while after. */
export class ReadCache {
  private readonly inFlight = new Map<string, Promise<unknown>>();
  private readonly kept: LRUCache<string, Promise<unknown>> | undefined;
  private askedAt = -Infinity;

  /** `hearOfWrites` runs before reads, and clears the cache if another process has written. */
  constructor(
    ttlMs: number,
    private readonly hearOfWrites: () => void,
  ) {
    // To lru-cache a TTL of 0 means for ever.
    if (ttlMs === 0) return;
    this.kept = new LRUCache({ maxSize: MAX_BYTES, ttl: ttlMs, ttlAutopurge: true });
  }

  read(key: string, load: () => Promise<Answer>): Promise<unknown> {
    return heldOr(this, key, () => this.share(key, load));
  }

  /** Reads in flight still answer those who began them, but are neither joined nor kept. */
  clear(): void {
    this.inFlight.clear();
    this.kept?.clear();
    forgetHeldReplies();
  }

  private share(key: string, load: () => Promise<Answer>): Promise<unknown> {
    const now = performance.now();
    if (now - this.askedAt >= ASK_EVERY_MS) {
      this.askedAt = now;
      this.hearOfWrites();
    }
    const shared =
      this.kept?.get(key) ??
      this.inFlight.get(key)?.catch((error: unknown) => {
        // The call that began the read has gone, and this one still wants it.
        if (error instanceof AbandonedError) return this.share(key, load);
        throw error;
      });
    if (shared) return shared;

    const leave = (): boolean => this.inFlight.get(key) === reading && this.inFlight.delete(key);
    const reading: Promise<unknown> = load().then(
      ({ body, bytes }) => {
        // A picture is shared only while in flight: its caller wants a current one.
        if (Buffer.isBuffer(body)) {
          leave();
          return body;
        }
        if (leave())
          this.kept?.set(key, reading, { size: Math.max(bytes + key.length, LEAST_BYTES) });
        return shareable(body);
      },
      (error: unknown) => {
        leave();
        throw error;
      },
    );
    this.inFlight.set(key, reading);
    return reading;
  }
}

/** Lets the exit keep the reply that it shapes from the body, or from the list in its envelope. */
function shareable(body: unknown): unknown {
  if (isFields(body) && Array.isArray(body.data)) markImmutable(body.data);
  return typeof body === 'object' && body !== null ? markImmutable(body) : body;
}
