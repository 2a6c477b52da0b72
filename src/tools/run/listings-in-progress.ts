import { omit } from 'es-toolkit/object';
import { LRUCache } from 'lru-cache';
import { type Fields, fieldsIn } from '../../common/json.js';
import type { Settings } from '../../config/settings.js';
import type { ConsoleRegistry } from '../../unifi/console-registry.js';
import type { Reply } from '../exit/reply.js';
import { ALL_CONTROLLERS, type Invocation } from '../invocation.js';

/** A shorter list is cheap to read again for each page. */
const MIN_ROWS = 1_000;
/** Of all the lists together. So many clients take about 50 MB. */
const MAX_ROWS = 25_000;
const TTL_MS = 30_000;

/** A whole list, as it was read for one page. */
interface Listing {
  readonly rows: readonly unknown[];
  readonly readAt: Date;
  readonly writesSeen: number;
}

/**
 * Keeps a long list while a caller pages through it, so that the console does not send all of it for
 * every page. It never serves a first page or a page after a write, nor any with the cache off.
 */
export class ListingsInProgress {
  private readonly listings = new LRUCache<string, Listing>({
    maxSize: MAX_ROWS,
    sizeCalculation: ({ rows }) => rows.length,
    ttl: TTL_MS,
    ttlAutopurge: true,
  });

  constructor(
    private readonly consoles: ConsoleRegistry,
    private readonly settings: Settings,
  ) {}

  /** Take this before the read, so that a write during it counts as later. */
  get writesSeen(): number {
    return this.consoles.writesSeen;
  }

  /** The list that this call's cursor goes on in, with the time of its reading, if it is still kept. */
  resume(call: Invocation, args: Fields): Fields | undefined {
    if (!args.cursor) return undefined;
    const listing = this.listings.get(keyOf(call, args));
    this.consoles.hearOfWrites();
    if (listing?.writesSeen !== this.writesSeen) return undefined;
    return { [call.tool.rowsKey ?? 'result']: listing.rows, read_at: listing.readAt.toISOString() };
  }

  /** Keeps a fresh result if it is a long list with more pages to come, and lets go after the last. */
  keep(call: Invocation, args: Fields, result: unknown, reply: Reply, writesSeen: number): void {
    if (!fieldsIn(reply.value).next_cursor) {
      if (args.cursor) this.listings.delete(keyOf(call, args));
      return;
    }
    if (this.settings.cacheTtlMs === 0) return;
    if (!Array.isArray(result) || result.length < MIN_ROWS) return;
    if (call.controller === null || call.controller === ALL_CONTROLLERS) return;
    this.listings.set(keyOf(call, args), { rows: result, readAt: call.now, writesSeen });
  }
}

/** What a tool returns may depend on any argument, and on what the caller is denied. */
function keyOf({ caller, tool }: Invocation, args: Fields): string {
  return JSON.stringify([caller.key, caller.grants, tool.name, omit(args, ['cursor'])]);
}
