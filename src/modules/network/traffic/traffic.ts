import { type Impact, valueAt } from '../../../index.js';
import { macOf } from '../clients/clients.js';
import {
  clientImpact,
  crud,
  type Edit,
  formats,
  locateServer,
  type Resource,
  type Site,
  v2,
  valuesAt,
  withAdjusted,
} from '../core/index.js';
import { addressesOf, decodeNamedRecords, overlap, trafficTargeting } from '../model/index.js';
import { networks } from '../networks/vlans/networks.js';
import { ALWAYS, completeSchedule } from '../firewall/schedule.js';
import {
  MATCH_FORMATS,
  refuseUnreadList,
  targetDevices,
  validateMatch,
  withEmptiedLists,
} from './traffic-match.js';

const MATCH = ['matching_target', 'domains', 'ip_addresses', 'ip_ranges', 'regions'];

/** The console's own form sends every list and a limit, also where the rule does not use them. */
const NEW_RULE = {
  enabled: true,
  domains: [],
  ip_addresses: [],
  ip_ranges: [],
  regions: [],
  app_ids: [],
  app_category_ids: [],
  network_ids: [],
  schedule: ALWAYS,
  bandwidth_limit: { enabled: false, download_limit_kbps: 1024, upload_limit_kbps: 1024 },
};

export const trafficRules: Resource = {
  type: 'traffic_rule',
  section: 'traffic_rules',
  noun: 'traffic rule',
  at: v2('trafficrules'),
  idKey: 'rule_id',
  tools: crud('traffic_rule'),
  summary: [
    '_id',
    'description',
    'enabled',
    'action',
    'target_devices',
    ...MATCH,
    'app_ids',
    'app_category_ids',
    'network_ids',
    'traffic_direction',
    'bandwidth_limit',
    'schedule',
  ],
  required: ['action', 'matching_target'],
  lookups: { 'target_devices.client_mac': macOf },
  formats: {
    action: formats.upperCase,
    matching_target: formats.upperCase,
    target_devices: targetDevices,
  },
  looseRefs: { 'target_devices.network_id': networks, network_ids: networks },
  inputFormats: MATCH_FORMATS,
  adjust(patch, current) {
    if (current) refuseUnreadList(patch, current);
    return {
      ...(!current && NEW_RULE),
      ...withAdjusted(withEmptiedLists(patch), current, { schedule: completeSchedule }),
    };
  },
  validate: validateMatch,
  impact: async (edit) => ({ ...(await impact(edit)), warnings: unconfirmedDate(edit) }),
};

export const trafficRoutes: Resource = {
  type: 'traffic_route',
  section: 'traffic_routes',
  noun: 'traffic route',
  at: v2('trafficroutes'),
  idKey: 'route_id',
  tools: crud('traffic_route'),
  summary: [
    '_id',
    'description',
    'enabled',
    ...MATCH,
    'network_id',
    'next_hop',
    'kill_switch_enabled',
    'target_devices',
  ],
  lookups: trafficRules.lookups,
  formats: { matching_target: formats.upperCase, target_devices: targetDevices },
  looseRefs: { 'target_devices.network_id': networks, network_id: networks },
  inputFormats: MATCH_FORMATS,
  adjust(patch, current) {
    if (current) refuseUnreadList(patch, current);
    return withEmptiedLists(patch);
  },
  validate: validateMatch,
  impact,
};

/** Other kinds of rule have this field, but no traffic rule was seen with it. */
function unconfirmedDate({ before, after }: Edit): string[] {
  if (!valueAt(after, 'schedule.date') || valueAt(before, 'schedule.date')) return [];
  return [
    'No report from a real console confirms schedule.date on a traffic rule. Check the result in the UniFi app.',
  ];
}

async function impact({ site, before, after }: Edit): Promise<Impact> {
  const targeting = [before, after].map(trafficTargeting);
  const blocksLocally =
    after?.enabled !== false &&
    after?.action === 'BLOCK' &&
    after.matching_target === 'LOCAL_NETWORK' &&
    (await mayNameConsole(site, valuesAt(after, 'network_ids')));
  return clientImpact(
    site,
    (client) => targeting.some((actsOn) => actsOn(client)),
    blocksLocally && "This rule may block this server's connection to the console.",
  );
}

/**
 * The lockout check takes a rule on local networks to spare the gateway's addresses in them, which
 * nobody has measured. It also cannot judge a server whose network is not known.
 */
async function mayNameConsole(site: Site, networkIds: readonly string[]): Promise<boolean> {
  const [server, held] = await Promise.all([locateServer(site), site.list(networks)]);
  if (!server.client || networkIds.length === 0) return true;
  const named = decodeNamedRecords({ networks: held }).networks;
  const address = addressesOf(server.remoteAddress);
  return networkIds.some((id) => overlap(named.get(id)?.addresses ?? [], address));
}
