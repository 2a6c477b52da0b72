import { Injectable } from '@nestjs/common';
import { groupBy, uniqBy } from 'es-toolkit/array';
import { type Fields, fieldsIn, recordsIn, textOf, valueAt } from '../../common/json.js';
import { printable } from '../../common/text/printable.js';
import type { CloudAccount } from '../../config/settings.js';
import { Cloud } from '../cloud/cloud.js';
import { ConsoleError } from '../console.js';

const PAGE_SIZE = 200;
/** A list that has not ended by now never will. */
const MAX_PAGES = 500;
const MAX_TITLE_LENGTH = 100;
/** Ids and sites' short names go into paths. */
const HOST_ID = /^\w[\w.:-]{0,127}$/;
const SITE_NAME = /^\w[\w.-]{0,127}$/;

/** What the cloud last heard of a site. */
export interface ReportedSite {
  readonly id: string;
  /** The short name, as in a path. */
  readonly name: string;
  readonly title: string;
  readonly timeZone: string;
  readonly statistics: Fields;
}

/** What the cloud last heard of a console. */
export interface ReportedConsole {
  readonly hostId: string;
  readonly title: string;
  /** Undefined if the cloud does not say. */
  readonly online: boolean | undefined;
  readonly stateSince: string;
  readonly version: string;
  readonly sites: readonly ReportedSite[];
}

/** Reads Site Manager, the cloud's own API. No request of it reaches a console. */
@Injectable()
export class SiteManager {
  constructor(private readonly cloud: Cloud) {}

  async consoles(account: CloudAccount): Promise<ReportedConsole[]> {
    const [hosts, sites] = await Promise.all([
      this.pages(account, '/v1/hosts'),
      this.pages(account, '/v1/sites'),
    ]);
    const sitesOf = groupBy(sites, ({ hostId }) => `host ${textOf(hostId)}`);
    return uniqBy(hosts, ({ id }) => id)
      .filter(({ id }) => HOST_ID.test(textOf(id)))
      .map((host) => decodeHost(host, sitesOf[`host ${textOf(host.id)}`] ?? []));
  }

  /** One entry for each console, with its `devices`. */
  devices(account: CloudAccount, hostIds: readonly string[]): Promise<Fields[]> {
    const query = hostIds.map((id): [string, string] => ['hostIds[]', id]);
    return this.pages(account, '/v1/devices', query);
  }

  /** One entry for each site that has measurements, with its `periods`. */
  async ispMetrics(
    account: CloudAccount,
    interval: '5m' | '1h',
    sites: readonly Fields[],
  ): Promise<Fields[]> {
    const path = `/v1/isp-metrics/${interval}/query`;
    const { data } = await this.read(account, path, { sites });
    return recordsIn(fieldsIn(data).metrics);
  }

  async sdWanConfigs(account: CloudAccount): Promise<Fields[]> {
    return listIn(await this.read(account, '/v1/sd-wan-configs'), '/v1/sd-wan-configs');
  }

  async sdWanStatus(account: CloudAccount, id: string): Promise<Fields> {
    const path = `/v1/sd-wan-configs/${encodeURIComponent(id)}/status`;
    return fieldsIn((await this.read(account, path)).data);
  }

  private async pages(
    account: CloudAccount,
    path: string,
    filter: [string, string][] = [],
  ): Promise<Fields[]> {
    const query = new URLSearchParams([...filter, ['pageSize', String(PAGE_SIZE)]]);
    const rows: Fields[] = [];
    for (let page = 0; page < MAX_PAGES; page++) {
      const reply = await this.read(account, `${path}?${query.toString()}`);
      rows.push(...listIn(reply, path));
      const next = textOf(reply.nextToken);
      if (next === '') return rows;
      if (next === query.get('nextToken')) break;
      query.set('nextToken', next);
    }
    throw new ConsoleError(`The cloud's list at ${path} does not end. Try again later.`);
  }

  private async read(account: CloudAccount, path: string, body?: Fields): Promise<Fields> {
    const method = body ? 'POST' : 'GET';
    return fieldsIn(await this.cloud.request(account, { method, path, body }));
  }
}

/** Anything but a list would read as an account that has lost all of its consoles. */
function listIn({ data }: Fields, path: string): Fields[] {
  if (Array.isArray(data)) return recordsIn(data);
  throw new ConsoleError(`The cloud sent no list for ${path}. Check UNIFI_CLOUD_URL.`);
}

function decodeHost(host: Fields, sites: readonly Fields[]): ReportedConsole {
  const { name, hostname, state, version } = fieldsIn(host.reportedState);
  return {
    hostId: textOf(host.id),
    title: titleOf(name) || titleOf(hostname),
    online: textOf(state) === '' ? undefined : state === 'connected',
    stateSince: titleOf(host.lastConnectionStateChange),
    version: titleOf(version),
    sites: sites.map(decodeSite).filter((site) => SITE_NAME.test(site.name)),
  };
}

function decodeSite(site: Fields): ReportedSite {
  return {
    id: textOf(site.siteId),
    name: textOf(valueAt(site, 'meta.name')),
    title: titleOf(valueAt(site, 'meta.desc')),
    timeZone: textOf(valueAt(site, 'meta.timezone')),
    statistics: fieldsIn(site.statistics),
  };
}

/** Customers type these, and they reach logs, terminals and the store. */
function titleOf(typed: unknown): string {
  const short = textOf(typed).replace(/\s+/g, ' ').trim().slice(0, MAX_TITLE_LENGTH);
  return printable(Buffer.from(short).toString());
}
