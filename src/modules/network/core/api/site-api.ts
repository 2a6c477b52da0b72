import { range } from 'es-toolkit/math';
import {
  ConsoleError,
  type ConsoleReader,
  type ConsoleWriter,
  type ControllerInfo,
  type Fields,
  fieldsIn,
  isFields,
  numberOf,
  pathSegment,
  recordsIn,
  type RequestOptions,
  type RowNeeds,
  textOf,
  ToolError,
} from '../../../../index.js';
import { memoizeWeakly, messageOf, oncePerChange } from '../../../../internal.js';
import { ifOffered, isAbsent } from './if-offered.js';
import { type Availability, STANDARD_LISTS } from './standard-lists.js';
import { isAtLeast } from './version.js';

export type ApiName = 'classic' | 'v2' | 'integration';
type Query = RequestOptions['query'];

/** What a list tool returns when the console holds more than was read. */
export interface CappedList {
  readonly result: Fields[];
  readonly complete: false;
  readonly note: string;
}

type Range = NonNullable<RowNeeds['range']>;

interface Page {
  readonly rows: Fields[];
  readonly from: number;
  readonly next: number;
  readonly total: number;
}

const PAGE_SIZE = 200;
const MAX_ROWS = 20_000;
/** Before Network 11.1.58 an Integration write can stall for 40 seconds. */
const INTEGRATION_WRITE_TIMEOUT_MS = 60_000;
const NO_ZONES = 'api.firewall.zone-based-firewall-not-configured';

/** A site keeps its UUID for life. A 404 has it read again, in case the console was replaced. */
const siteUuids = new WeakMap<ControllerInfo, string>();

/** One site through the three Network APIs. Replies are shared between callers: never change one. */
export class SiteApi {
  constructor(readonly unifi: ConsoleReader) {}

  /** The rows under `/api/s/{site}/`. With a body it is a report, asked for by POST. */
  async classic(path: string, body?: Fields): Promise<Fields[]> {
    return rowsOf(await this.read('classic', path, { body }), path);
  }

  /** A list under `/v2/api/site/{site}/`. */
  async v2(path: string): Promise<Fields[]> {
    return rowsOf(await this.read('v2', path), path);
  }

  /** A reply that is one object, such as a report. */
  async record(api: ApiName, path: string, query?: Query): Promise<Fields> {
    const reply = await this.read(api, path, { query });
    if (isFields(reply)) return reply;
    throw new ConsoleError(`The console's reply to ${path} holds no record.`);
  }

  /** Every page of an Integration list, up to a ceiling. */
  async integration(path: string, query?: Query): Promise<Fields[] | CappedList> {
    const { rows, isWhole } = await this.pages(path, { offset: 0, count: Infinity }, query);
    return isWhole ? rows : { result: rows, complete: false, note: cutShort(path, rows) };
  }

  /** Some rows of an Integration list, and how many it has in all. */
  async integrationRange(path: string, wanted: Range): Promise<{ rows: Fields[]; total: number }> {
    const { rows, total, isWhole } = await this.pages(path, wanted);
    // Fewer rows only make a shorter page, but after an empty one a cursor would never move on.
    if (!isWhole && rows.length === 0) throw new ConsoleError(cutShort(path, rows));
    return { rows, total };
  }

  /** As `integration`, for callers to whom part of a list is of no use. */
  async wholeIntegration(path: string, query?: Query): Promise<Fields[]> {
    const rows = await this.integration(path, query);
    if (Array.isArray(rows)) return rows;
    throw new ConsoleError(rows.note);
  }

  /** A reply as it came. A path that starts with `/` lies outside the site, as `/sites` does. */
  async read(
    api: ApiName,
    path: string,
    { query, body }: { query?: Query; body?: Fields } = {},
  ): Promise<unknown> {
    const isSiteKnown = siteUuids.has(this.unifi.controller);
    const url = await this.urlOf(api, path);
    if (body) return this.unifi.search('network', url, body, { query });
    try {
      return await this.unifi.get('network', url, { query });
    } catch (error) {
      const mayHaveMoved = api === 'integration' && isSiteKnown && !path.startsWith('/');
      if (mayHaveMoved && isAbsent(error)) {
        // Once is enough, since each delete of a change is read back and so ends in a 404.
        await oncePerChange(this.unifi, 'site', () => this.readSiteUuid());
        if (url !== (await this.urlOf(api, path))) return this.read(api, path, { query });
      }
      const availability = api !== 'integration' && isAbsent(error) && STANDARD_LISTS.get(path);
      if (!availability || !(await this.isCoveredBy(availability))) throw error;
      // Without its status, so that nothing takes the failure for a list that is not offered.
      throw new ConsoleError(`The console has ${path} but did not give it: ${messageOf(error)}`);
    }
  }

  /** Whether this firmware and credential reach an Integration collection. */
  offers(path: string): Promise<boolean> {
    return oncePerChange(this.unifi, `offers ${path}`, async () => {
      const firstRow = this.read('integration', path, { query: { limit: 1 } });
      return (await ifOffered(firstRow)) !== undefined;
    });
  }

  /** Whether this collection's writes go through the Integration API. */
  async writesOfficially(path: string): Promise<boolean> {
    return this.unifi.controller.writeApi === 'auto' && this.offers(path);
  }

  /** Asked for each call, because a site can migrate at any moment. */
  async firewallModel(): Promise<'zones' | 'legacy'> {
    try {
      if (await this.offers('firewall/zones')) return 'zones';
    } catch (error) {
      const { code, status = 0 } = error instanceof ConsoleError ? error.failure : {};
      if (code === NO_ZONES) return 'legacy';
      if (status < 500) throw error;
    }
    // Not through `read`, which asks for the model when one of these lists is missing.
    for (const path of ['firewall/zone', 'firewall-policies']) {
      const reply = await ifOffered(this.unifi.get('network', await this.urlOf('v2', path)));
      if (reply !== undefined) return rowsOf(reply, path).length > 0 ? 'zones' : 'legacy';
    }
    return 'legacy';
  }

  /** The Integration API takes no login. */
  requireApiKey(): void {
    const { name, hasApiKey } = this.unifi.controller;
    if (hasApiKey) return;
    const advice = 'Make one under Settings, Control Plane, Integrations and set UNIFI_API_KEY';
    const problem = `This needs an API key, and controller '${name}' has only a login`;
    throw new ToolError('unsupported', `${problem}. ${advice}.`);
  }

  /** The first page tells how many others there are, and those are read side by side. */
  private async pages(
    path: string,
    { offset, count }: Range,
    query?: Query,
  ): Promise<{ rows: Fields[]; total: number; isWhole: boolean }> {
    const end = offset + Math.min(count, MAX_ROWS);
    const readPage = async (from: number): Promise<Page> => {
      const limit = Math.min(PAGE_SIZE, end - from);
      const reply = await this.read('integration', path, {
        query: { ...query, offset: from, limit },
      });
      const rows = rowsOf(reply, path);
      const { count: sent, totalCount } = fieldsIn(reply);
      const next = from + Math.max(numberOf(sent) ?? 0, rows.length);
      return { rows, from, next, total: numberOf(totalCount) ?? next };
    };
    let last = await readPage(offset);
    const rows = [...last.rows];
    while (last.rows.length > 0 && last.next < Math.min(last.total, end)) {
      const starts = range(last.next, Math.min(last.total, end), last.next - last.from);
      for (const page of await Promise.all(starts.map(readPage))) {
        // After a page of another size, the others begin at the wrong rows and are read again.
        if (page.from !== last.next) break;
        rows.push(...page.rows);
        last = page;
      }
    }
    return { rows, total: last.total, isWhole: last.next >= Math.min(last.total, offset + count) };
  }

  private async isCoveredBy(availability: Availability): Promise<boolean> {
    if (typeof availability === 'object')
      return (
        (await isAtLeast(this, availability.since)) && !(await isAtLeast(this, availability.before))
      );
    return availability === 'all' || availability === (await this.firewallModel());
  }

  protected async urlOf(api: ApiName, path: string): Promise<string> {
    const { site } = this.unifi.controller;
    if (api === 'integration') this.requireApiKey();
    const root = { classic: '/api', v2: '/v2/api', integration: '/integration/v1' }[api];
    if (path.startsWith('/')) return root + path;
    if (api !== 'integration')
      return `${root}/${api === 'classic' ? 's' : 'site'}/${pathSegment(site)}/${path}`;
    const uuid = siteUuids.get(this.unifi.controller) ?? (await this.readSiteUuid());
    return `${root}/sites/${uuid}/${path}`;
  }

  private async readSiteUuid(): Promise<string> {
    const { site } = this.unifi.controller;
    const sites = await this.wholeIntegration('/sites');
    const match = sites.find((entry) => entry.internalReference === site);
    // The other sites go unnamed: a client may be scoped to this one.
    if (!match)
      throw new ToolError('not_found', `The console has no site '${site}'. Check UNIFI_SITE.`);
    const uuid = pathSegment(textOf(match.id));
    siteUuids.set(this.unifi.controller, uuid);
    return uuid;
  }
}

export class SiteWriter extends SiteApi {
  constructor(override readonly unifi: ConsoleWriter) {
    super(unifi);
  }

  /** Sends one write and resolves to the first record in its reply, which may be empty. */
  async send(
    api: ApiName,
    method: 'POST' | 'PUT' | 'PATCH' | 'DELETE',
    path: string,
    body?: unknown,
    options: Pick<RequestOptions, 'query' | 'timeoutMs'> = {},
  ): Promise<Fields> {
    const timeoutMs = api === 'integration' ? INTEGRATION_WRITE_TIMEOUT_MS : undefined;
    const url = await this.urlOf(api, path);
    const reply = await this.unifi.send('network', url, { method, body, timeoutMs, ...options });
    if (!isFields(reply)) return recordsIn(reply)[0] ?? {};
    return api === 'classic' ? (recordsIn(reply.data)[0] ?? {}) : reply;
  }
}

function cutShort(path: string, rows: readonly Fields[]): string {
  return `Only the first ${rows.length} of the console's ${path} could be read.`;
}

/** Remembered, so that a cached list is looked through once. */
const holdsOnlyRecords = memoizeWeakly((rows: unknown[]) => rows.every(isFields));

/** The reply's own array where it can be, since the host caches a shaped list by that identity. */
export function rowsOf(reply: unknown, path: string): Fields[] {
  const rows = isFields(reply) ? reply.data : reply;
  if (!Array.isArray(rows)) throw new ConsoleError(`The console's reply to ${path} holds no list.`);
  return holdsOnlyRecords(rows) ? (rows as Fields[]) : recordsIn(rows);
}
