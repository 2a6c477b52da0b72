import type { OnApplicationShutdown } from '@nestjs/common';
import { omit } from 'es-toolkit/object';
import { isEqual } from 'es-toolkit/predicate';
import { within } from '../common/async/deadline.js';
import { messageOf, ToolError } from '../common/errors.js';
import { type Fields, isoTime, recordsIn, textOf } from '../common/json.js';
import type { ControllerSettings, Settings } from '../config/settings.js';
import type { Broadcast } from '../store/broadcast.js';
import type { Cloud } from './cloud/cloud.js';
import { ConfiguredConsole, type Controller } from './configured-console.js';
import { ConsoleError, type ConsoleReader, Consoles, type ConsoleWriter } from './console.js';
import { ConsoleLink } from './console-link.js';
import type { Fleet } from './fleet/fleet.js';
import { controllerSettingsOf, controllersOf, type FleetConsole } from './fleet/fleet-console.js';
import { countOf, siteState } from './fleet/site-state.js';
import { ReadCache } from './read-cache.js';
import type { AcceptedCertificate } from './tls/certificate-trust.js';
import type { PinStore } from './tls/pin-store.js';

const WRITE_TOPIC = 'console_write';
/** How long start-up waits for consoles to list their sites. */
const SITES_WAIT_MS = 3_000;
const DESCRIBE_TIMEOUT_MS = 5_000;

export interface ConsoleState {
  readonly reachable: boolean;
  /** Of the Network application. */
  readonly version?: string;
  readonly certificate?: AcceptedCertificate;
  readonly error?: string;
}

/** What the cloud last said of a controller. */
interface ReportedState {
  readonly reachable: boolean;
  /** The cloud says so. A console that it says nothing of is not `reachable` either. */
  readonly isOffline: boolean;
  readonly error?: string;
  /** Of UniFi OS, or of a self-hosted Network application. */
  readonly version?: string;
  readonly checkedAt?: string;
  /** What its owner calls the console. */
  readonly consoleName: string;
  readonly offlineDevices?: number;
  readonly timeZone?: string;
}

/** The controllers with their writers. Only the host injects this; modules get `Consoles`. */
export class ConsoleRegistry extends Consoles implements OnApplicationShutdown {
  /** Counts the writes to any console: this process's, and those that it has heard of. */
  writesSeen = 0;
  private readonly links = new Map<string, ConsoleLink>();
  private readonly local: readonly ConfiguredConsole[];
  /** Made on first need. One that leaves its account stays, for the changes that are under way. */
  private readonly inCloud = new Map<string, ConfiguredConsole>();
  private listed: { sources: unknown[]; names: readonly string[] } = { sources: [], names: [] };

  constructor(
    private readonly settings: Settings,
    private readonly pins: PinStore,
    private readonly broadcast: Broadcast,
    private readonly cloud: Cloud,
    private readonly fleet: Fleet,
  ) {
    super();
    this.local = settings.controllers.map((controller) => this.configure(controller));
    broadcast.subscribe(WRITE_TOPIC, (written) => {
      this.writesSeen++;
      for (const {
        settings: { name },
        context,
      } of [...this.local, ...this.inCloud.values()]) {
        if ((written ?? name) === name) context.link.cache.clear();
      }
    });
  }

  /** The sites of a console that is down appear when it is back. The cloud is not waited for. */
  async discoverSites(): Promise<this> {
    await this.fleet.start();
    const attempts = this.local.flatMap(({ siteWatch }) => siteWatch?.watch() ?? []);
    await within(SITES_WAIT_MS, () => undefined, Promise.all(attempts));
    return this;
  }

  async onApplicationShutdown(): Promise<void> {
    for (const { siteWatch } of this.local) siteWatch?.stop();
    await Promise.all([...this.links.values()].map((link) => link.close()));
  }

  /** The same array until the list changes, so that what follows from it can be cached. */
  names(): readonly string[] {
    const sources = [this.fleet.consoles, ...this.local.map(({ sites }) => sites)];
    if (sources.every((source, index) => source === this.listed.sources[index]))
      return this.listed.names;
    const names = [
      ...this.local.flatMap((each) => each.names()),
      ...[...this.fleet.consoles.values()].flatMap(controllersOf),
    ];
    this.listed = { sources, names: isEqual(names, this.listed.names) ? this.listed.names : names };
    return this.listed.names;
  }

  /** `name/*` for each console that has yet to list its sites, which a grant may name all the same. */
  undiscovered(): string[] {
    return this.local
      .filter(({ siteWatch }) => siteWatch && !siteWatch.sites)
      .map(({ settings }) => `${settings.name}/*`);
  }

  /** A sentence, while nothing is known of a cloud account's consoles. */
  cloudProblem(): string | undefined {
    const [account] = this.fleet.unlisted;
    if (!account) return undefined;
    const cause = this.fleet.failures.get(account) ?? 'Try again shortly.';
    return `The cloud has not listed its consoles yet. ${cause}`;
  }

  defaultName(): string | undefined {
    const { defaultController: chosen, cloudAccounts } = this.settings;
    if (cloudAccounts.length === 0) return chosen;
    const names = this.names();
    if (chosen !== undefined) return this.settingsOf(chosen) && chosen;
    // Once there has been another console, the one that is left must not take its calls.
    const isAlone = names.length === 1 && this.fleet.unlisted.length === 0;
    const hadOthers = cloudAccounts.some(({ consoles }) =>
      consoles ? consoles.length > 1 : this.fleet.unused.length > 0,
    );
    return isAlone && !hadOthers ? names[0] : undefined;
  }

  displayName(name: string): string | undefined {
    return this.consoleOf(name)?.displayName(name) || undefined;
  }

  /** Undefined for a name that this server does not serve, or no longer does. */
  settingsOf(name: string): ControllerSettings | undefined {
    const { settings } = this.consoleOf(name) ?? {};
    return settings?.cloud && !this.fleet.consoles.has(settings.name) ? undefined : settings;
  }

  /** Asks nobody. Undefined for a local controller. */
  reported(name: string): ReportedState | undefined {
    const [own = '', site = ''] = name.split('/');
    const known = this.fleet.consoles.get(own);
    if (!known) return undefined;
    const { problem, site: figures } = siteState(known, site, this.fleet.failures);
    const reachable = known.reported?.online === true;
    return {
      reachable,
      isOffline: known.reported?.online === false,
      version: known.reported?.version || undefined,
      error: reachable ? undefined : problem,
      checkedAt: isoTime(this.fleet.checkedAt) ?? undefined,
      consoleName: known.title,
      offlineDevices: countOf(figures, 'offlineDevice'),
      timeZone: known.reported?.sites.find((each) => each.name === site)?.timeZone,
    };
  }

  reader(name: string): ConsoleReader {
    return this.find(name).reader;
  }

  writer(name: string): ConsoleWriter {
    return this.find(name).writer;
  }

  /** Takes in what other processes have said about their writes. */
  hearOfWrites(): void {
    this.broadcast.poll(WRITE_TOPIC);
  }

  /** Makes the next read a fresh one, in this process. */
  refresh(name: string): void {
    this.find(name).link.cache.clear();
  }

  async describe(name: string): Promise<ConsoleState> {
    const reader = this.reader(name);
    try {
      const path = `/api/s/${reader.controller.site}/stat/sysinfo`;
      const { data } = await reader.get<Fields>('network', path, {
        timeoutMs: DESCRIBE_TIMEOUT_MS,
      });
      const version = textOf(recordsIn(data)[0]?.version) || undefined;
      return { reachable: true, version, certificate: await this.certificate(name) };
    } catch (error) {
      if (!(error instanceof ConsoleError)) throw error;
      return { reachable: false, error: messageOf(error) };
    }
  }

  /** That of the latest connection to the console. */
  async certificate(name: string): Promise<AcceptedCertificate | undefined> {
    return (await this.find(name).link.connection()).main.dialer.certificate;
  }

  private find(name: string): Controller {
    const found = this.consoleOf(name);
    if (found) return found.controller(name);
    throw new ToolError('not_found', `Unknown controller '${name}'.`);
  }

  private consoleOf(name: string): ConfiguredConsole | undefined {
    const found = this.local.find((each) => each.has(name)) ?? this.fromCloud(name);
    return found?.has(name) ? found : undefined;
  }

  private fromCloud(controller: string): ConfiguredConsole | undefined {
    const [name = ''] = controller.split('/', 1);
    const [known, made] = [this.fleet.consoles.get(name), this.inCloud.get(name)];
    if (!known) return made;
    const { url, apiKey } = known.account;
    // A console that has moved to another account needs that account's key.
    if (made?.settings.cloud?.apiKey === apiKey && made.settings.cloud.url === url) return made;
    const listedSites = (): FleetConsole['sites'] | undefined =>
      this.fleet.consoles.get(name)?.sites;
    const fresh = this.configure(controllerSettingsOf(known), listedSites);
    this.inCloud.set(name, fresh);
    return fresh;
  }

  private configure(
    controller: ControllerSettings,
    listedSites?: ConfiguredConsole['context']['listedSites'],
  ): ConfiguredConsole {
    const { simulated, defaultController } = this.settings;
    return new ConfiguredConsole(controller, {
      link: this.linkTo(controller),
      simulated,
      defaultController,
      listedSites,
      afterWrite: () => {
        this.writesSeen++;
        void this.broadcast.publish(WRITE_TOPIC, controller.name);
      },
    });
  }

  /** Entries that differ only in their site share a link, and so one pool and one login. */
  private linkTo(controller: ControllerSettings): ConsoleLink {
    const { simulated, cacheTtlMs } = this.settings;
    const key = simulated ? controller.name : JSON.stringify(omit(controller, ['name', 'site']));
    const link =
      this.links.get(key) ??
      new ConsoleLink(
        async () => {
          if (controller.cloud) return this.cloud.connect(controller.cloud);
          const { connectToConsole, connectToSimulator } = await import('./connect.js');
          return simulated
            ? connectToSimulator(controller)
            : connectToConsole(controller, this.pins);
        },
        new ReadCache(cacheTtlMs, () => this.hearOfWrites()),
      );
    this.links.set(key, link);
    return link;
  }
}
