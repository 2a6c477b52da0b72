import { Injectable, Logger, type OnModuleDestroy } from '@nestjs/common';
import { sortBy } from 'es-toolkit/array';
import { backOff } from '../../common/async/back-off.js';
import { within } from '../../common/async/deadline.js';
import { messageOf } from '../../common/errors.js';
import { type CloudSettings, Settings } from '../../config/settings.js';
import { Broadcast } from '../../store/broadcast.js';
import { isCalled } from './console-names.js';
import { accountOf, ConsoleStore, type Listing, type NamedConsole } from './console-store.js';
import type { FleetConsole } from './fleet-console.js';
import { joinListings, lacksAny } from './listings.js';
import { type ReportedConsole, SiteManager } from './site-manager.js';

const NAMED_TOPIC = 'console_named';
const REFRESH_MS = 60_000;
const FIRST_RETRY_MS = 1_000;

/** Keeps the list of the cloud accounts' consoles current. It starts from the stored one. */
@Injectable()
export class Fleet implements OnModuleDestroy {
  /** By name, in order. Each look at the cloud replaces the map. */
  consoles: ReadonlyMap<string, FleetConsole> = new Map();
  /** The names of consoles that have left their account, or that its list leaves out. */
  unused: readonly string[] = [];
  /** Why the last look at an account failed. */
  failures: ReadonlyMap<CloudSettings, string> = new Map();
  /** When the last look ended, in milliseconds. Undefined before the first has. */
  checkedAt: number | undefined;

  private readonly logger = new Logger(Fleet.name);
  /** The accounts whose consoles are known, from the cloud or from the store. */
  private readonly listed = new Set<string | null>();
  private readonly warned = new Set<string>();
  private named: readonly NamedConsole[] = [];
  private looking: Promise<void> | undefined;
  private failedRounds = 0;
  private timer: NodeJS.Timeout | undefined;
  private stopped = false;

  constructor(
    private readonly settings: Settings,
    private readonly siteManager: SiteManager,
    private readonly store: ConsoleStore,
    private readonly broadcast: Broadcast,
  ) {}

  get isInUse(): boolean {
    return this.settings.cloudAccounts.length > 0;
  }

  /** The accounts of whose consoles nothing is known yet. */
  get unlisted(): CloudSettings[] {
    return this.settings.cloudAccounts.filter(({ name }) => !this.listed.has(name));
  }

  /** The first look at the cloud is under way. */
  get isStarting(): boolean {
    return this.checkedAt === undefined && this.looking !== undefined;
  }

  /** Waits for the store, and not for the cloud. */
  async start(): Promise<void> {
    // Without a cloud key too, since a local controller must not take a console's name.
    const named = await this.store.open();
    if (!this.isInUse) return;
    this.use(named, []);
    // A look that is under way may have been answered before that console came.
    this.broadcast.subscribe(
      NAMED_TOPIC,
      () => void Promise.resolve(this.looking).then(() => this.refresh()),
    );
    void this.refresh();
  }

  onModuleDestroy(): void {
    this.stopped = true;
    clearTimeout(this.timer);
  }

  /** Asks the cloud, or joins the look that is under way. Never rejects: see `failures`. */
  async refresh(): Promise<void> {
    if (this.stopped || !this.isInUse) return;
    await (this.looking ??= this.look().finally(() => (this.looking = undefined)));
  }

  /** For callers, who can wait only so long, and must not be able to flood the cloud. */
  async refreshWithin(waitMs: number): Promise<void> {
    if (Date.now() - (this.checkedAt ?? 0) < Math.min(this.settings.cacheTtlMs, REFRESH_MS)) return;
    await within(waitMs, () => undefined, this.refresh());
  }

  /** The entries of an account's list that mean none of its consoles. */
  strayEntries(account: CloudSettings): string[] {
    const own = [...this.consoles.values()].filter((each) => each.account === account);
    return (account.consoles ?? []).filter((entry) => !own.some((each) => isCalled(entry, each)));
  }

  private async look(): Promise<void> {
    clearTimeout(this.timer);
    const failures = new Map<CloudSettings, string>();
    const answers = this.settings.cloudAccounts.map((account) =>
      this.list(account).then(
        (consoles): Listing[] => [{ account, consoles }],
        (error: unknown): Listing[] => (failures.set(account, messageOf(error)), []),
      ),
    );
    const listings = (await Promise.all(answers)).flat();
    if (this.stopped) return;
    try {
      await this.adopt(listings);
    } catch (error) {
      this.use(this.named, []);
      for (const { account } of listings)
        failures.set(account, `The consoles' names could not be stored: ${messageOf(error)}`);
    }
    if (this.stopped) return;
    for (const [account, problem] of failures) {
      if (!this.failures.has(account))
        this.logger.warn(`The cloud account '${account.name}' was not listed. ${problem}`);
    }
    this.failures = failures;
    this.checkedAt = Date.now();
    const retryMs = backOff(this.failedRounds, { firstMs: FIRST_RETRY_MS, maxMs: REFRESH_MS });
    const waitMs = failures.size > 0 ? retryMs : REFRESH_MS;
    this.failedRounds = failures.size > 0 ? this.failedRounds + 1 : 0;
    this.timer = setTimeout(() => void this.refresh(), waitMs).unref();
  }

  /** A list that is read in pages can skip an entry, so what it lacks is asked for once more. */
  private async list(account: CloudSettings): Promise<ReportedConsole[]> {
    const first = await this.siteManager.consoles(account);
    const own = [...this.consoles.values()].filter((each) => each.account === account);
    if (!lacksAny(first, own)) return first;
    return joinListings(first, await this.siteManager.consoles(account));
  }

  private async adopt(listings: readonly Listing[]): Promise<void> {
    const before = this.named.length;
    this.use(await this.store.save(listings), listings);
    if (this.named.length > before) void this.broadcast.publish(NAMED_TOPIC, 'named');
    for (const { account } of listings) {
      this.listed.add(account.name);
      const strays = this.strayEntries(account).length;
      if (strays === 0 || this.warned.has(account.name)) continue;
      this.warned.add(account.name);
      this.logger.warn(
        `The list of consoles of the cloud account '${account.name}' has entries that name none ` +
          `(${strays}). \`mcp-unifi doctor\` shows them.`,
      );
    }
  }

  private use(named: readonly NamedConsole[], listings: readonly Listing[]): void {
    const reports = new Map(
      listings.flatMap(({ account, consoles }) =>
        consoles.map((each) => [`${account.name} ${each.hostId}`, each] as const),
      ),
    );
    const consoles = new Map<string, FleetConsole>();
    for (const each of sortBy(named, ['name'])) {
      this.listed.add(each.account);
      const account = accountOf(each, this.settings);
      const reported = reports.get(`${each.account} ${each.hostId}`);
      if (account) consoles.set(each.name, { ...each, account, reported });
    }
    this.named = named;
    this.consoles = consoles;
    this.unused = named.map(({ name }) => name).filter((name) => !consoles.has(name));
  }
}
