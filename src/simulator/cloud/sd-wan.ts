import type { Fields } from '../../common/json.js';
import { uuid } from '../ids.js';
import type { CloudConsole } from './cloud-console.js';
import { sitesOf } from './console-report.js';
import { cloudError } from './errors.js';

const ID = uuid('sd-wan');
const MAX_SPOKES = 3;

/** An account with several consoles has one network: the first is its hub, and the next its spokes. */
export function sdWanConfigs(consoles: readonly CloudConsole[]): Fields[] {
  const [hub, spoke] = consoles;
  return hub && spoke ? [{ id: ID, name: `${hub.name} and branches`, type: 'sdwan-hbsp' }] : [];
}

export function sdWanStatus(consoles: readonly CloudConsole[], id: string | undefined): Fields {
  const [hub, ...spokes] = consoles.slice(0, 1 + MAX_SPOKES);
  if (id !== ID || !hub || spokes.length === 0) throw cloudError(404);
  const hubId = member(hub, 0).id;
  return {
    id,
    fingerprint: ID.slice(0, 8),
    updatedAt: 1_739_454_923_342,
    hubs: [member(hub, 0)],
    spokes: spokes.map((spoke, index) => {
      const status = hub.online && spoke.online ? 'connected' : 'disconnected';
      const tunnels = [{ spokeWanId: 'WAN', hubWanId: 'WAN', status }];
      return { ...member(spoke, index + 1), connections: [{ hubId, tunnels }] };
    }),
    lastGeneratedAt: 1_739_454_923_342,
    generateStatus: 'OK',
    errors: [],
    // The document gives these no shape, so this one is only something that must not leak.
    warnings: spokes.filter(({ online }) => !online).map(({ id: hostId }) => ({ hostId })),
  };
}

function member(each: CloudConsole, place: number): Fields {
  const siteId = sitesOf(each)[0]?.id;
  return {
    id: `${each.id}_${siteId}`,
    hostId: each.id,
    siteId,
    name: each.name,
    primaryWanStatus: {
      ip: `203.0.113.${10 + place}`,
      latency: 4,
      internetIssues: [],
      wanId: 'WAN',
    },
    errors: [],
    warnings: [],
    numberOfTunnelsUsedByOtherFeatures: 0,
    networks: [],
    routes: [{ routeValue: `172.16.${place}.0/24`, errors: [], warnings: [] }],
    applyStatus: 'OK',
  };
}
