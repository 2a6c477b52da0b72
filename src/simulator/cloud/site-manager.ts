import { sum } from 'es-toolkit/math';
import type { Fields } from '../../common/json.js';
import { uuid } from '../ids.js';
import { route } from '../routes.js';
import type { Route, SimulatedRequest } from '../simulated-app.js';
import type { CloudConsole } from './cloud-console.js';
import { devicesOf, type ReportedSite, sitesOf } from './console-report.js';
import { cloudError } from './errors.js';
import { ispMetrics } from './isp-metrics.js';
import { sdWanConfigs, sdWanStatus } from './sd-wan.js';

const MAX_PAGE_SIZE = 500;
const REGISTERED = '2024-02-07T10:25:21Z';
const STATE_CHANGED = '2026-06-10T07:52:23Z';

/** The cloud's own reads. None of them reaches a console, or makes its simulator. */
export function siteManagerRoutes(consoles: readonly CloudConsole[]): Route[] {
  return [
    route('GET', '/v1/hosts', (request) => page(request, consoles, host)),
    route('GET', '/v1/sites', (request) => page(request, consoles.flatMap(sitesOf), site)),
    route('GET', '/v1/devices', (request) => {
      const ids = request.query.getAll('hostIds[]');
      const asked = consoles.filter(({ id }) => ids.length === 0 || ids.includes(id));
      return page(request, asked, devices);
    }),
    route('POST', '/v1/isp-metrics/:type/query', (request) => ok(ispMetrics(consoles, request))),
    route('GET', '/v1/sd-wan-configs', () => ok(sdWanConfigs(consoles))),
    route('GET', '/v1/sd-wan-configs/:id/status', ({ params }) =>
      ok(sdWanStatus(consoles, params.id)),
    ),
  ];
}

function ok(data: unknown): Fields {
  return { data, httpStatusCode: 200, traceId: 'a'.repeat(32) };
}

function page<T>(
  { query }: SimulatedRequest,
  all: readonly T[],
  show: (item: T) => Fields,
): Fields {
  const size = Math.min(Number(query.get('pageSize') ?? MAX_PAGE_SIZE), MAX_PAGE_SIZE);
  const start = Number(query.get('nextToken') ?? 0);
  if (!(size > 0 && start >= 0)) throw cloudError(400, 'parameter_invalid', 'invalid paging');
  const end = start + size;
  return {
    ...ok(all.slice(start, end).map(show)),
    ...(end < all.length && { nextToken: `${end}` }),
  };
}

function host({ id, name, online }: CloudConsole): Fields {
  return {
    id,
    hardwareId: uuid(id),
    type: 'ucore',
    ipAddress: '203.0.113.10',
    owner: true,
    isBlocked: false,
    registrationTime: REGISTERED,
    lastConnectionStateChange: STATE_CHANGED,
    latestBackupTime: REGISTERED,
    userData: { role: 'owner', status: 'ACTIVE' },
    reportedState: {
      name,
      hostname: 'unifi',
      state: online ? 'connected' : 'disconnected',
      version: '5.1.19',
    },
  };
}

function site({ id, hostId, name, description, timeZone, devices, clients }: ReportedSite): Fields {
  const offline = devices.filter(({ status }) => status === 'offline');
  const pending = devices.map(({ updateAvailable }) => Number(updateAvailable !== null));
  return {
    siteId: id,
    hostId,
    meta: { name, desc: description, timezone: timeZone },
    statistics: {
      counts: {
        totalDevice: devices.length,
        offlineDevice: offline.length,
        offlineGatewayDevice: offline.filter(({ isConsole }) => isConsole).length,
        pendingUpdateDevice: sum(pending),
        wifiClient: clients.wifi,
        wiredClient: clients.wired,
      },
      internetIssues: [],
      ispInfo: { name: 'Example Fibre', organization: 'Example Fibre Ltd' },
      percentages: { wanUptime: 100 },
    },
    permission: 'admin',
    isOwner: true,
  };
}

function devices(each: CloudConsole): Fields {
  return {
    hostId: each.id,
    hostName: each.name,
    devices: devicesOf(each),
    updatedAt: STATE_CHANGED,
  };
}
