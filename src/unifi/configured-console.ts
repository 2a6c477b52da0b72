import type { ControllerSettings } from '../config/settings.js';
import type { ControllerInfo } from './console.js';
import type { ConsoleLink } from './console-link.js';
import { ControllerClient, WritingClient } from './controller-client.js';
import { SiteWatch } from './site-watch.js';

export interface Controller {
  readonly reader: ControllerClient;
  readonly writer: WritingClient;
  readonly link: ConsoleLink;
}

interface ConsoleContext {
  readonly link: ConsoleLink;
  readonly simulated: boolean;
  readonly defaultController: string | undefined;
  /** For a console whose sites the cloud lists, so that it need not be asked. */
  readonly listedSites?: () => ReadonlyMap<string, string> | undefined;
  afterWrite(): void;
}

/** One entry of the settings, or a console of the cloud: a controller, or with `site: "*"` one for each site. */
export class ConfiguredConsole {
  readonly siteWatch: SiteWatch | undefined;
  private readonly bySite = new Map<string, Controller>();

  constructor(
    readonly settings: ControllerSettings,
    readonly context: ConsoleContext,
  ) {
    if (settings.site === '*' && !context.listedSites)
      this.siteWatch = new SiteWatch(this.build(settings.name, '*').reader);
  }

  /** Display names by short name, for `site: "*"`. */
  get sites(): ReadonlyMap<string, string> | undefined {
    return this.siteWatch?.sites ?? this.context.listedSites?.();
  }

  names(): string[] {
    const { name, site: configured } = this.settings;
    if (configured !== '*') return [name];
    const { sites } = this;
    if (sites?.size) return Array.from(sites.keys(), (site) => `${name}/${site}`);
    // One site stands in for a console that has not answered, so that calls report it, not omit it.
    const { defaultController } = this.context;
    return [defaultController?.startsWith(`${name}/`) ? defaultController : `${name}/default`];
  }

  /** What the console calls the site of one of these controllers, if it has listed its sites. */
  displayName(name: string): string | undefined {
    return this.sites?.get(name.slice(this.settings.name.length + 1));
  }

  has(name: string): boolean {
    const { name: own, site } = this.settings;
    return site === '*' ? name.startsWith(`${own}/`) : name === own;
  }

  /**
   * A site is not checked against the list, so a deleted one fails with the console's own error.
   */
  controller(name: string): Controller {
    const { name: own, site: configured } = this.settings;
    const site = configured === '*' ? name.slice(own.length + 1) : configured;
    const controller = this.bySite.get(site) ?? this.build(name, site);
    this.bySite.set(site, controller);
    return controller;
  }

  private build(name: string, site: string): Controller {
    const { host, apiKey, login, access, protectApi, writeApi, cloud } = this.settings;
    const { link, simulated } = this.context;
    const hasLogin = simulated || login !== undefined;
    const info: ControllerInfo = {
      name,
      host,
      site,
      consoleId: link.id,
      simulated,
      viaCloud: cloud && true,
      hasApiKey: simulated || apiKey !== undefined,
      hasLogin,
      hasAccess: simulated || access !== undefined,
      protectApi: protectApi ?? (hasLogin || cloud ? 'internal' : 'integration'),
      writeApi,
    };
    const mayNameSites = this.settings.site !== '*';
    return {
      link,
      reader: new ControllerClient(info, link, mayNameSites),
      writer: new WritingClient(info, link, mayNameSites, () => this.context.afterWrite()),
    };
  }
}
