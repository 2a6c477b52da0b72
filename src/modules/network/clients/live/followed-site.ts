import pLimit from 'p-limit';
import { type Fields, parseMac } from '../../../../index.js';
import { foldWords, inTurns, KeptList, messageOf } from '../../../../internal.js';
import { parseSpan } from '../../addresses/ip.js';
import type { Site } from '../../core/index.js';
import { clients } from '../clients.js';
import { connectedClients, connectionOf } from '../connected.js';
import { indexNames, type MacsByName, namesOf } from './client-names.js';
import { type ClientNews, clientNewsIn } from './client-news.js';
import { ClientTable } from './client-table.js';
import { siteSocket } from './site-socket.js';

const RESYNC_MS = 30_000;
/** A resync that is slow must not let the list grow old. */
const MAX_AGE_MS = 45_000;
/** A console sends client rows about once a second. */
const MAX_SILENCE_MS = 10_000;
/** An open socket costs a console as much as its own web page does. */
const MAX_IDLE_MS = 120_000;
/** For more, reading the whole list costs the console less. */
const MAX_DOUBTS = 16;

interface Owner {
  /** Makes the next read a fresh one, so that the time of a reading is true. */
  refresh(): void;
  /** Whether a list of this length is worth keeping, and there is room for it. */
  accepts(rows: number): boolean;
  /** `problem` is undefined if the site was only not needed any more. */
  ended(problem?: string): void;
}

/** Keeps one site's clients current from its socket, until it is idle or anything goes wrong. */
export class FollowedSite {
  private table: ClientTable | undefined;
  private names: { readonly macs: MacsByName; readonly readAt: Date } | undefined;
  /** What has come since the running reading of the list began, which that reading may lack. */
  private heardMeanwhile: ClientNews[] | undefined;
  private rowsHeardAt: number | undefined;
  private usedAt = Date.now();
  private hasEnded = false;
  /** One reading at a time, so that an older answer never replaces a newer one. */
  private readonly inTurn = pLimit(1);
  private asking = new Set<string>();
  private readonly timer = setInterval(() => this.tick(), RESYNC_MS).unref();
  private readonly closeSocket: () => void;

  constructor(
    private readonly site: Site,
    private readonly owner: Owner,
  ) {
    const { app, path, options } = siteSocket(site.unifi.controller);
    const listener = {
      connected: (): void => {},
      message: (data: Buffer): void => this.receive(data),
      disconnected: (reason: string): void => this.end(reason),
    };
    this.closeSocket = site.unifi.follow(app, path, listener, options);
  }

  get size(): number {
    return this.table?.size ?? 0;
  }

  /** Every connected client, once the doubts are settled. Undefined if the console must be asked. */
  async list(): Promise<KeptList | undefined> {
    this.usedAt = Date.now();
    if (this.current && this.current.doubted.size + this.asking.size > 0)
      await this.read(() => this.settleDoubts());
    return this.current?.list;
  }

  /** Undefined unless each of these clients is surely connected. */
  listOf(macs: readonly string[]): KeptList | undefined {
    const rows = macs.map((mac) => this.rowOf(mac));
    return this.table && rows.every((row) => row !== undefined)
      ? new KeptList(rows, this.table.readAt)
      : undefined;
  }

  /** The connected client with this MAC, or with a name that no other known client has. */
  find(reference: string): { client: Fields; readAt: Date } | undefined {
    const mac = parseMac(reference);
    if (mac) {
      const client = this.rowOf(mac);
      return client && this.table && { client, readAt: this.table.readAt };
    }
    this.usedAt = Date.now();
    const name = foldWords(reference);
    const named = this.names?.macs.get(name);
    // An address means whoever holds it now, which need not be the client that it is reserved for.
    if (!this.names || !named || parseSpan(reference) || isOld(this.names.readAt)) return undefined;
    const client = this.rowOf(named);
    return client && namesOf(client).includes(name)
      ? { client, readAt: this.names.readAt }
      : undefined;
  }

  end(problem?: string): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    clearInterval(this.timer);
    this.closeSocket();
    this.owner.ended(problem);
  }

  private get current(): ClientTable | undefined {
    const { table } = this;
    return table && !this.hasEnded && !this.isSilent && !isOld(table.readAt) ? table : undefined;
  }

  private get isSilent(): boolean {
    return Date.now() - (this.rowsHeardAt ?? 0) > MAX_SILENCE_MS;
  }

  private rowOf(mac: string): Fields | undefined {
    return this.asking.has(mac) ? undefined : this.current?.get(mac);
  }

  private receive(message: Buffer): void {
    let news: ClientNews;
    try {
      news = clientNewsIn(message);
    } catch {
      // The parser's message could quote the frame, and with it a secret.
      return this.end('a frame could not be read');
    }
    this.table?.hear(news);
    this.heardMeanwhile?.push(news);
    if (news.rows.length === 0) return;
    // Nothing is read for a console until it has shown that it sends client rows.
    if (this.rowsHeardAt === undefined) void this.read(() => this.resync());
    this.rowsHeardAt = Date.now();
  }

  private tick(): void {
    if (Date.now() - this.usedAt >= MAX_IDLE_MS) this.end();
    else if (this.isSilent) this.end('the console sends no client rows');
    else if (this.inTurn.pendingCount === 0) void this.read(() => this.resync());
  }

  /** A failure is not the caller's: its call asks the console itself. */
  private read(reading: () => Promise<void>): Promise<void> {
    return this.inTurn(async () => {
      if (!this.hasEnded) await reading().catch((error: unknown) => this.end(messageOf(error)));
    });
  }

  private async resync(): Promise<void> {
    const readAt = new Date();
    this.owner.refresh();
    const [known] = await Promise.all([this.site.list(clients), this.readTable(readAt)]);
    this.names = { macs: await inTurns(indexNames(known)), readAt };
  }

  private async readTable(readAt: Date): Promise<void> {
    this.heardMeanwhile = [];
    const table = new ClientTable(await connectedClients.all(this.site), readAt);
    for (const news of this.heardMeanwhile) table.hear(news);
    this.heardMeanwhile = undefined;
    if (this.owner.accepts(table.size)) this.table = table;
    else this.end(`a list of ${table.size} clients is not kept`);
  }

  private async settleDoubts(): Promise<void> {
    const { table } = this;
    if (!table?.doubted.size) return;
    this.owner.refresh();
    if (table.doubted.size > MAX_DOUBTS) return this.readTable(new Date());
    this.asking = new Set(table.doubted);
    // A doubt that arises while the console is asked is a new one.
    table.doubted.clear();
    await Promise.all(
      [...this.asking].map(async (mac) => table.set(mac, await connectionOf(this.site, mac))),
    );
    this.asking.clear();
  }
}

function isOld(readAt: Date): boolean {
  return Date.now() - readAt.getTime() > MAX_AGE_MS;
}
