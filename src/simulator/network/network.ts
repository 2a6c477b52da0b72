import type { WebSocket } from 'ws';
import type { Fields } from '../../common/json.js';
import { uuid } from '../ids.js';
import { route } from '../routes.js';
import { Refusal, type Route, type SimulatedApp, type SimulatorOptions } from '../simulated-app.js';
import { classicCollections, v2Collections } from './collection-routes.js';
import { commandRoutes } from './commands.js';
import { health } from './health.js';
import { integrationRoutes } from './integration/routes.js';
import { asReleased } from './integration/versions.js';
import { mdnsRoutes } from './mdns.js';
import { classicOperations, v2Operations } from './operations/routes.js';
import { policyRoutes } from './firewall/policy-routes.js';
import { classicError, integrationError, ok } from './replies.js';
import { seedSites } from './seed/sites.js';
import { settingRoutes } from './settings.js';
import { classicRoutes, named, v2Routes } from './site-routes.js';
import type { Site } from './site.js';
import { snapshotOf } from './snapshot.js';
import { logRoutes, statisticRoutes } from './statistics.js';
import { vpnRoutes } from './vpns.js';

interface NetworkState {
  /** The site named `default`. */
  readonly site: Site;
  readonly sites: readonly Site[];
  /** Sends rows to those who follow a site's WebSocket, as `events` unless told otherwise. */
  emit(rows: readonly Fields[], to?: { message?: string; site?: string }): void;
  /** How many event sockets are open. */
  listeners(): number;
}

export function simulateNetwork(options: SimulatorOptions): SimulatedApp<NetworkState> {
  const sites = seedSites(options);
  const followers = new Map<WebSocket, string | undefined>();
  const emit: NetworkState['emit'] = (data, { message = 'events', site = 'default' } = {}) => {
    const frame = JSON.stringify({ meta: { rc: 'ok', message }, data });
    for (const [socket, followed] of followers) if (followed === site) socket.send(frame);
  };
  return {
    state: { site: sites[0], sites, emit, listeners: () => followers.size },
    routes: [
      ...applicationRoutes(sites),
      ...classicRoutes(sites, [
        ...classicCollections,
        ...settingRoutes,
        ...commandRoutes,
        ...statisticRoutes,
        ...classicOperations,
      ]),
      ...v2Routes(sites, [
        ...v2Collections,
        ...logRoutes,
        ...policyRoutes,
        ...mdnsRoutes,
        ...vpnRoutes,
        ...v2Operations,
      ]),
      ...asReleased(sites[0], integrationRoutes(sites)),
    ],
    sockets: [
      {
        path: '/wss/s/:site/events',
        admit: (request) => {
          if (request.credential !== 'login') throw new Refusal(401);
          named(sites, request);
        },
        open: (socket, { params }) => {
          followers.set(
            socket.on('close', () => followers.delete(socket)),
            params.site,
          );
        },
      },
    ],
    notFound: (request) =>
      request.path.includes('/integration/')
        ? integrationError(request, 404, 'api.request.not-found', 'No such endpoint').answer
        : classicError('NotFound', 404).answer,
    snapshot: () => Object.fromEntries(sites.map((site) => [site.name, snapshotOf(site)])),
  };
}

function applicationRoutes(sites: readonly Site[]): Route[] {
  const listing = (path: string, more: (site: Site) => Fields): Route =>
    route('GET', path, () =>
      ok(
        sites.map((site) => ({
          _id: site.id,
          external_id: site.externalId,
          anonymous_id: uuid(`${site.options.identity}:anonymous:${site.name}`),
          name: site.name,
          desc: site.description,
          ...(site.name === 'default' && { attr_hidden_id: 'default', attr_no_delete: true }),
          ...more(site),
        })),
      ),
    );
  return [
    route('GET', '/status', () => ({ meta: { rc: 'ok', uuid: uuid('network') }, data: [] })),
    route('GET', '/api/self', () => ok([{ name: 'admin', is_super: true }])),
    listing('/api/self/sites', (site) => ({
      role: 'admin',
      device_count: site.rows('device').length,
    })),
    listing('/api/stat/sites', (site) => ({ health: health(site) })),
  ];
}
