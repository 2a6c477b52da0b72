import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { within } from '../../common/async/deadline.js';
import { growingTo } from '../../common/growing-to.js';
import { Settings } from '../../config/settings.js';
import { Store } from '../../store/store.js';
import { Consoles } from '../../unifi/console.js';
import { ConsoleRegistry } from '../../unifi/console-registry.js';
import type { JournalEntry } from '../journal/journal.js';
import { ToolSource } from '../tool-source.js';
import {
  type ConsoleIdentity,
  consoleLabel,
  type ConsoleMatch,
  type IdentifiedApp,
  joinIdentities,
  matchConsoles,
  parseIdentity,
  SIMULATOR_LABEL,
} from './console-identity.js';
import { readOwnIds } from './read-own-ids.js';

const WRITE_WAIT_MS = 10_000;
/** History must not wait long for a console that is away. */
const LISTING_WAIT_MS = 2_000;
/** The operator page lists approvals every few seconds. A write always asks the console anew. */
const LISTING_TTL_MS = 30_000;
const MAX_RECENT = 20_000;

type Entry = Pick<JournalEntry, 'controller' | 'console' | 'identity'>;

/** Finds out which console and site a controller's name stands for now. */
@Injectable()
export class ConsoleIdentities {
  private readonly recent = new LRUCache<string, Promise<ConsoleIdentity>>({
    ...growingTo(MAX_RECENT),
    ttl: LISTING_TTL_MS,
  });

  constructor(
    private readonly settings: Settings,
    private readonly consoles: Consoles,
    private readonly registry: ConsoleRegistry,
    private readonly store: Store,
    private readonly tools: ToolSource,
  ) {}

  /** Asks the console. If it shows no ids, gives what it last said at this address. */
  read(controller: string, app: IdentifiedApp, waitMs = WRITE_WAIT_MS): Promise<ConsoleIdentity> {
    const key = `${app} ${controller}`;
    const reading = this.ask(controller, app, waitMs);
    this.recent.set(key, reading);
    // A console that has never answered is asked again at once.
    void reading
      .then(
        ({ ids }) => ids,
        () => undefined,
      )
      .then((ids) => ids ?? this.recent.delete(key));
    return reading;
  }

  /** As `read`, for listings: a recent answer will do. */
  recall(controller: string, app: IdentifiedApp): Promise<ConsoleIdentity> {
    return this.recent.get(`${app} ${controller}`) ?? this.read(controller, app, LISTING_WAIT_MS);
  }

  /** Asks each application that a change with this `originTool` writes to. */
  async readFor(controller: string, originTool: string): Promise<ConsoleIdentity> {
    const apps = this.tools.appsOf(originTool);
    return joinIdentities(await Promise.all(apps.map((app) => this.read(controller, app))));
  }

  /** Whether an entry was made where its controller's name points now, as far as is known. */
  async locate(entry: Entry & Pick<JournalEntry, 'origin_tool'>): Promise<ConsoleMatch> {
    if (!this.registry.settingsOf(entry.controller)) return 'different';
    const parts = this.tools
      .appsOf(entry.origin_tool)
      .map((app) => this.recall(entry.controller, app));
    return this.compare(entry, joinIdentities(await Promise.all(parts)));
  }

  async compare(entry: Entry, now: ConsoleIdentity): Promise<ConsoleMatch> {
    if (entry.identity !== null) return matchConsoles(parseIdentity(entry.identity), now);
    return (await this.labelRulesOut(entry.console, now)) ? 'different' : 'unsure';
  }

  /**
   * An entry of the first format has only a host and a site's name. That never proves a console to
   * be the same, since a home and an office may both be 192.168.1.1, but it can prove it another.
   */
  private async labelRulesOut(label: string, now: ConsoleIdentity): Promise<boolean> {
    if ((label === SIMULATOR_LABEL) !== this.settings.simulated) return true;
    if (this.settings.simulated) return false;
    if (now.site !== undefined && !label.endsWith(`(site ${now.site})`)) return true;
    const rows = await this.store.db
      .selectFrom('known_consoles')
      .select('identity')
      .where('label', '=', label)
      .execute();
    const seenThere = rows
      .map(({ identity }) => parseIdentity(identity))
      .filter(({ app }) => app === now.app);
    return (
      seenThere.length > 0 && seenThere.every((seen) => matchConsoles(seen, now) === 'different')
    );
  }

  private async ask(name: string, app: IdentifiedApp, waitMs: number): Promise<ConsoleIdentity> {
    const unifi = this.consoles.reader(name);
    const site = app === 'network' ? unifi.controller.site : undefined;
    const address = [app, this.endpointOf(name, app), site].filter(Boolean).join(' ');
    // Neither failure is reported here: a write that needs the console or the store meets it too.
    const [ids, last] = await Promise.all([
      within(waitMs, 'The console', readOwnIds(app, unifi)).catch(() => undefined),
      this.lastSeen(address).catch(() => undefined),
    ]);
    const identity = { app, address, site, ids };
    if (Object.values(ids ?? {}).flat().length === 0) return last ? parseIdentity(last) : identity;
    if (JSON.stringify(identity) !== last) {
      await this.remember(identity, consoleLabel(unifi.controller)).catch(() => {});
    }
    return identity;
  }

  private async lastSeen(address: string): Promise<string | undefined> {
    const query = this.store.db.selectFrom('known_consoles').select('identity');
    return (await query.where('address', '=', address).executeTakeFirst())?.identity;
  }

  private async remember(seen: ConsoleIdentity, label: string): Promise<void> {
    const row = { label, identity: JSON.stringify(seen) };
    await this.store.db
      .insertInto('known_consoles')
      .values({ ...row, address: seen.address })
      .onConflict((conflict) => conflict.column('address').doUpdateSet(row))
      .execute();
  }

  private endpointOf(controller: string, app: IdentifiedApp): string {
    if (this.settings.simulated) return SIMULATOR_LABEL;
    const settings = this.registry.settingsOf(controller);
    const { host, port } = (app === 'access' ? settings?.access : settings) ?? {};
    return `${host}:${port}`;
  }
}
