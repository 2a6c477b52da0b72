import { pick } from 'es-toolkit/object';
import { HOUR_MS } from '../../common/time/duration.js';
import { type Fields, fieldsIn, itemsIn, numberOf } from '../../common/json.js';
import type { Row, SimulatedRequest } from '../simulated-app.js';
import { health, sysinfo } from './health.js';
import { isUnreadAlarm } from './operations/console.js';
import { isFlowWanted } from './operations/traffic.js';
import { listRecords } from './records.js';
import { RuleRefusal } from './replies.js';
import type { ClassicRoute, SiteRoute } from './site-routes.js';
import type { Site } from './site.js';

const BASIC = ['mac', 'name', 'type', 'model', 'state', 'adopted', 'disabled', 'in_gateway_mode'];

/** All the rows, or the one whose MAC is in the path. The console does not decode `%3A`. */
function byMac(rows: Row[], { params, path }: SimulatedRequest, unknown: string): Row[] {
  if (!params.mac) return rows;
  const row = rows.find(({ mac }) => mac === params.mac);
  if (!row || path.includes('%')) throw new RuleRefusal(unknown);
  return [row];
}

function between(rows: Row[], key: string, from: unknown, to: unknown): Row[] {
  const [start, end] = [numberOf(from) ?? 0, numberOf(to) ?? Infinity];
  return rows.filter((row) => Number(row[key]) >= start && Number(row[key]) <= end);
}

/** The routes that Network 10 dropped in favour of the system log. */
function oldLog(table: string, gone: RuleRefusal): ClassicRoute[2] {
  return (site, { body, query }) => {
    if (site.isAtLeast('10')) throw gone;
    const asked: Fields = { ...Object.fromEntries(query), ...body };
    const since = Date.now() - (numberOf(asked.within) ?? 720) * HOUR_MS;
    const start = numberOf(asked._start) ?? 0;
    return between(site.rows(table), 'time', since, undefined)
      .filter(
        (row) =>
          asked.archived === undefined ||
          String(row.archived) === JSON.stringify(asked.archived).replaceAll('"', ''),
      )
      .slice(start, start + (numberOf(asked._limit) ?? 3000));
  };
}

function speedTests(site: Site, { body }: SimulatedRequest): Row[] {
  const attrs = itemsIn(body.attrs);
  const tests = between(site.rows('speedtest'), 'time', body.start, body.end);
  return tests.map((test) => pick(test, ['_id', 'o', 'oid', ...attrs.map(String)]));
}

function sessions(site: Site, { body: { start, end, mac } }: SimulatedRequest): Row[] {
  const rows = between(site.rows('session'), 'assoc_time', start, end);
  return mac ? rows.filter((row) => row.mac === mac) : rows;
}

export const statisticRoutes: ClassicRoute[] = [
  [
    'READ',
    'stat/sta/:mac?',
    (site, request) =>
      byMac(site.connectedUsers(), request, 'UnknownStation').map((user) =>
        site.withConnection(user),
      ),
  ],
  ['READ', 'stat/user/:mac', (site, request) => byMac(site.rows('user'), request, 'UnknownUser')],
  ['READ', 'stat/alluser', (site) => site.rows('user')],
  [
    'READ',
    'stat/device/:mac?',
    (site, request) => byMac(listRecords(site, 'device'), request, 'UnknownDevice'),
  ],
  ['GET', 'stat/device-basic', (site) => site.rows('device').map((row) => pick(row, BASIC))],
  ['GET', 'stat/portforward', (site) => [...site.rows('portforward'), ...site.rows('upnp')]],
  ['GET', 'stat/health', health],
  ['GET', 'stat/sysinfo', (site) => [sysinfo(site)]],
  ['READ', 'stat/anomalies', (site) => site.rows('anomaly')],
  ['READ', 'stat/sitedpi', () => []],
  ['READ', 'stat/session', sessions],
  ['READ', 'stat/report/archive.speedtest', speedTests],
  ['READ', 'stat/event', oldLog('event', new RuleRefusal('NotFound', 404))],
  ['READ', 'stat/alarm', oldLog('alarm', new RuleRefusal('NotFound', 404))],
  ['READ', 'list/alarm', oldLog('alarm', new RuleRefusal('InvalidObject'))],
];

function log(
  table: string,
  timeKey: string,
  keep: (row: Row, body: Fields) => boolean,
): SiteRoute[2] {
  return (site, { body }) => {
    const rows = between(site.rows(table), timeKey, body.timestampFrom, body.timestampTo).filter(
      (row) => keep(row, body),
    );
    const page = numberOf(body.pageNumber) ?? 0;
    const size = numberOf(body.pageSize) || 100;
    return {
      data: rows.slice(page * size, (page + 1) * size),
      page_number: page,
      total_element_count: rows.length,
      total_page_count: Math.ceil(rows.length / size),
    };
  };
}

/** An empty filter lets everything through. `clientDeviceMacs` takes clients and devices alike. */
function isEntryWanted(row: Row, { categories, clientDeviceMacs }: Fields): boolean {
  const passes = (filter: unknown, values: () => unknown[]): boolean =>
    itemsIn(filter).length === 0 || values().some((value) => itemsIn(filter).includes(value));
  const ids = (): unknown[] =>
    Object.values(fieldsIn(row.parameters)).map((slot) => fieldsIn(slot).id);
  return passes(categories, () => [row.category]) && passes(clientDeviceMacs, ids);
}

export const logRoutes: SiteRoute[] = [
  ['SEARCH', 'system-log/all', log('system-log', 'timestamp', isEntryWanted)],
  ['SEARCH', 'system-log/critical', log('system-log', 'timestamp', (row) => isUnreadAlarm(row))],
  [
    'SEARCH',
    'system-log/threat-alert',
    log('system-log', 'timestamp', (row) => row.category === 'SECURITY'),
  ],
  ['SEARCH', 'traffic-flows', log('traffic-flows', 'time', isFlowWanted)],
];
