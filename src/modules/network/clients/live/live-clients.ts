import { Injectable, Logger, type OnModuleDestroy } from '@nestjs/common';
import { sumBy } from 'es-toolkit/math';
import { type Fields, parseMac, type RowNeeds } from '../../../../index.js';
import { ConsoleRegistry, DueWork, type KeptList, Settings } from '../../../../internal.js';
import { macsNeeded, NetworkApi, readNeeded } from '../../core/index.js';
import { clients, findConnected } from '../clients.js';
import { connectedClients } from '../connected.js';
import { FollowedSite } from './followed-site.js';

/** A shorter list is cheaper to read for each call than to follow. */
const MIN_ROWS = 100;
/** Of all sites together. So many clients take about 50 MB. */
const MAX_ROWS = 25_000;
const MAX_SITES = 4;
/** A console still sends a client's old row for up to this long after a change. */
const SETTLE_MS = 15_000;
/** So that a console whose socket does not work is not tried with every call. */
const RETRY_MS = 5 * 60_000;

/**
 * Answers the tools that only show clients, without a request where a site is followed. What decides
 * a write must not use it: a client that has left can stay listed until the next resync.
 */
@Injectable()
export class LiveClients implements OnModuleDestroy {
  private readonly logger = new Logger(LiveClients.name);
  private readonly sites = new Map<string, FollowedSite>();
  private readonly failedAt = new Map<string, number>();
  private writesSeen = 0;
  private stopped = false;

  constructor(
    private readonly network: NetworkApi,
    private readonly consoles: ConsoleRegistry,
    private readonly settings: Settings,
    private readonly dueWork: DueWork,
  ) {}

  onModuleDestroy(): void {
    this.stopped = true;
    this.endAll();
  }

  async list(controller: string, needs: RowNeeds): Promise<Fields[] | KeptList> {
    const followed = needs.allowsKept ? this.followed(controller) : undefined;
    const macs = macsNeeded(needs);
    const kept = macs ? followed?.listOf(macs) : await followed?.list();
    if (kept) return kept;
    const rows = await readNeeded(this.network.on(controller), connectedClients, needs);
    if (needs.allowsKept) this.follow(controller, rows.length);
    return rows;
  }

  /** As `findConnected`. `readAt` is set if the console was not asked. */
  async find(controller: string, reference: string): Promise<{ client: Fields; readAt?: Date }> {
    const kept = this.followed(controller)?.find(reference);
    if (kept) return kept;
    const site = this.network.on(controller);
    // To find a name reads every known client, and this shares that request.
    const [client, known] = await Promise.all([
      findConnected(site, reference),
      !parseMac(reference) && this.mayFollow(controller) ? site.list(clients) : [],
    ]);
    this.follow(controller, known.length);
    return { client };
  }

  private followed(controller: string): FollowedSite | undefined {
    if (this.sites.size === 0) return undefined;
    this.consoles.hearOfWrites();
    if (this.consoles.writesSeen !== this.writesSeen) this.endAll();
    return this.sites.get(controller);
  }

  private mayFollow(controller: string): boolean {
    const { liveClients, cacheTtlMs, results } = this.settings;
    // The Python server's replies, which `full` keeps to, have no place for an age.
    if (!liveClients || cacheTtlMs === 0 || results.detail === 'full') return false;
    // A one-shot command makes no second call.
    if (this.stopped || !this.dueWork.isStarted) return false;
    if (this.sites.has(controller) || this.sites.size >= MAX_SITES) return false;
    if (Date.now() - (this.failedAt.get(controller) ?? 0) < RETRY_MS) return false;
    if (Date.now() - this.consoles.wroteAt < SETTLE_MS) return false;
    const { hasLogin, viaCloud } = this.consoles.reader(controller).controller;
    return hasLogin && !viaCloud;
  }

  private follow(controller: string, rows: number): void {
    if (!this.accepts(controller, rows) || !this.mayFollow(controller)) return;
    if (this.sites.size === 0) this.writesSeen = this.consoles.writesSeen;
    const site = new FollowedSite(this.network.on(controller), {
      refresh: () => this.consoles.refresh(controller),
      accepts: (count) => this.accepts(controller, count),
      ended: (problem) => {
        this.sites.delete(controller);
        if (problem === undefined) return;
        this.failedAt.set(controller, Date.now());
        this.logger.debug(`No longer following the clients of '${controller}': ${problem}`);
      },
    });
    this.sites.set(controller, site);
  }

  private accepts(controller: string, rows: number): boolean {
    if (rows < MIN_ROWS) return false;
    const others = sumBy([...this.sites], ([name, { size }]) => (name === controller ? 0 : size));
    return others + rows <= MAX_ROWS;
  }

  private endAll(): void {
    for (const site of this.sites.values()) site.end();
  }
}
