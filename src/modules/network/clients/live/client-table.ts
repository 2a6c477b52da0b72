import { type Fields, textOf } from '../../../../index.js';
import { KeptList, markImmutable } from '../../../../internal.js';
import { CLIENT_FIELDS } from '../connected.js';
import type { ClientNews } from './client-news.js';

/**
 * A site's connected clients, from one reading of `stat/sta` and the frames since. A frame only
 * renews the row of a listed client. No frame is known to tell reliably that a client has left, and
 * rows still come for a while after it has, so only the console's answer adds or removes one.
 */
export class ClientTable {
  /** The MACs about which the console must be asked before their rows are used. */
  readonly doubted = new Set<string>();
  private readonly rows = new Map<string, Fields>();
  private snapshot: KeptList | undefined;

  /** `readAt` is when the reading of `rows` began. */
  constructor(
    rows: readonly Fields[],
    readonly readAt: Date,
  ) {
    for (const row of rows) this.rows.set(textOf(row.mac), row);
  }

  get size(): number {
    return this.rows.size;
  }

  /** The same object until a row changes, so that callers share the reply that is made from it. */
  get list(): KeptList {
    return (this.snapshot ??= markImmutable(new KeptList([...this.rows.values()], this.readAt)));
  }

  /** Undefined unless the client is listed and not in doubt. */
  get(mac: string): Fields | undefined {
    return this.doubted.has(mac) ? undefined : this.rows.get(mac);
  }

  /** Takes in the console's answer about one client. */
  set(mac: string, row: Fields | undefined): void {
    if (row) this.rows.set(mac, row);
    else this.rows.delete(mac);
    this.snapshot = undefined;
  }

  hear({ rows, doubted }: ClientNews): void {
    for (const mac of doubted) this.doubted.add(mac);
    for (const row of rows) {
      const mac = textOf(row.mac);
      const held = this.rows.get(mac);
      if (held && !losesFields(held, row)) this.set(mac, row);
      else this.doubted.add(mac);
    }
  }
}

/** The new row may then be only a part of the record. */
function losesFields(held: Fields, row: Fields): boolean {
  return CLIENT_FIELDS.some((field) => row[field] === undefined && held[field] !== undefined);
}
