import { type Impact, recordsIn } from '../../../index.js';
import { macOf } from '../clients/clients.js';
import { clientImpact, type Edit, formats, type Resource, v2 } from '../core/index.js';
import { networks } from '../networks/vlans/networks.js';

export const trafficRules: Resource = {
  type: 'traffic_rule',
  section: 'traffic_rules',
  noun: 'traffic rule',
  at: v2('trafficrules'),
  idKey: 'rule_id',
  tools: { create: 'create_traffic_rule', update: 'update_traffic_rule' },
  summary: [
    '_id',
    'description',
    'enabled',
    'action',
    'matching_target',
    'target_devices',
    'schedule.mode',
  ],
  required: ['action', 'matching_target'],
  lookups: { 'target_devices.client_mac': macOf },
  formats: {
    action: formats.upperCase,
    matching_target: formats.upperCase,
    target_devices: targetDevices,
  },
  looseRefs: { 'target_devices.network_id': networks, network_ids: networks },
  impact,
};

export const trafficRoutes: Resource = {
  type: 'traffic_route',
  section: 'traffic_routes',
  noun: 'traffic route',
  at: v2('trafficroutes'),
  idKey: 'route_id',
  tools: { update: 'update_traffic_route' },
  summary: [
    '_id',
    'description',
    'enabled',
    'matching_target',
    'network_id',
    'next_hop',
    'kill_switch_enabled',
    'target_devices',
  ],
  lookups: trafficRules.lookups,
  formats: { matching_target: formats.upperCase, target_devices: targetDevices },
  looseRefs: { 'target_devices.network_id': networks, network_id: networks },
  impact,
};

function targetDevices(value: unknown, field: string): unknown {
  return formats
    .listOf(formats.object)(value, field)
    .map((target) =>
      target.client_mac
        ? { ...target, client_mac: formats.macAddress(target.client_mac, 'client_mac') }
        : target,
    );
}

function impact({ site, before, after }: Edit): Promise<Impact> {
  const targets = [before, after].flatMap((record) => recordsIn(record?.target_devices));
  const blocksLocally =
    after?.enabled !== false &&
    after?.action === 'BLOCK' &&
    after.matching_target === 'LOCAL_NETWORK';
  return clientImpact(
    site,
    (client) =>
      targets.some(
        ({ type, client_mac, network_id }) =>
          type === 'ALL_CLIENTS' ||
          (client_mac ? client_mac === client.mac : network_id === client.network_id),
      ),
    blocksLocally && 'This rule blocks local traffic of the client that this server runs on.',
  );
}
