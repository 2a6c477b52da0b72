import { type Fields, textOf } from '../../../../index.js';
import {
  crud,
  formats,
  integration,
  mapAt,
  type Resource,
  type Site,
  v2,
  valuesAt,
  viewed,
} from '../../core/index.js';
import { networks } from '../../networks/vlans/networks.js';
import { requireOfficialFirewall, requireZoneFirewall } from '../firewall-model.js';
import { firewallGroups } from '../groups/firewall-groups.js';
import { matchingLists } from '../groups/matching-lists.js';
import { firstLockout, lockout } from '../lockout.js';
import { officialZones, zones } from '../zones/zones.js';
import { keepingOrder } from './policy-order.js';
import { validatePolicy, validatePrivatePolicy } from './policy-shape.js';
import { policyVerdict } from './policy-verdict.js';
import { keepingPrivateOrder } from './private-policy-order.js';
import { privatePolicyVerdict } from './private-policy-verdict.js';

const onBothSides = (refs: Record<string, Resource>): Record<string, Resource> =>
  Object.fromEntries(
    ['source', 'destination'].flatMap((side) =>
      Object.entries(refs).map(([path, target]) => [`${side}.${path}`, target]),
    ),
  );

/** The v2 view, which a login can read too and which includes the console's own policies. */
export const privatePolicies: Resource = {
  type: 'private_firewall_policy',
  section: 'firewall_policies',
  noun: 'firewall policy',
  at: keepingPrivateOrder(v2('firewall-policies')),
  tools: crud('firewall_policy'),
  summary: [
    '_id',
    'name',
    'action',
    'enabled',
    'predefined',
    'index',
    'protocol',
    'ip_version',
    'connection_state_type',
    ...['source', 'destination'].flatMap((side) =>
      [
        'zone_id',
        'matching_target',
        'network_ids',
        'ips',
        'ip_group_id',
        'client_macs',
        'port',
        'port_group_id',
      ].map((field) => `${side}.${field}`),
    ),
  ],
  readOnly: ['index', 'hits', 'last_hit'],
  refs: onBothSides({
    zone_id: zones,
    network_ids: networks,
    ip_group_id: firewallGroups,
    port_group_id: firewallGroups,
  }),
  isBuiltIn: (policy) => policy.predefined === true,
  requires: requireZoneFirewall,
  validate: validatePrivatePolicy,
  impact: async (edit) => lockout(privatePolicies, edit, await privatePolicyVerdict(edit.site)),
  cutsOffThrough: (rules, ...sites) =>
    firstLockout(privatePolicies, rules, sites, privatePolicyVerdict),
};

export const policies: Resource = {
  type: 'firewall_policy',
  noun: 'firewall policy',
  at: keepingOrder(viewed(integration('firewall/policies'), withUpperCaseProtocol)),
  twinOf: privatePolicies,
  isTwin,
  idKey: 'policy_id',
  tools: crud('firewall_policy'),
  summary: ['name', 'action', 'enabled'],
  required: [
    'name',
    'enabled',
    'action',
    'source',
    'destination',
    'ipProtocolScope',
    'loggingEnabled',
  ],
  formats: { name: formats.trimmed },
  refs: onBothSides({
    zoneId: officialZones,
    'trafficFilter.networkFilter.networkIds': networks,
    'trafficFilter.ipAddressFilter.trafficMatchingListId': matchingLists,
    'trafficFilter.portFilter.trafficMatchingListId': matchingLists,
  }),
  isBuiltIn: (policy) =>
    valuesAt(policy, 'metadata.origin').some((origin) => origin !== 'USER_DEFINED'),
  requires: requireOfficialFirewall,
  adjust: async (patch, current, site) =>
    withUpperCaseProtocol(await withoutGatewayReturn(patch, current, site)),
  validate: validatePolicy,
  impact: async (edit) => lockout(policies, edit, await policyVerdict(edit.site)),
};

/** Ubiquiti's document spells protocol names both ways, and a read-back must not trip on that. */
function withUpperCaseProtocol(policy: Fields): Fields {
  return mapAt(policy, 'ipProtocolScope.protocolFilter.protocol.name', (name) =>
    textOf(name).toUpperCase(),
  );
}

/** The gateway may answer any zone already, and the console refuses a policy that asks for it. */
async function withoutGatewayReturn(
  patch: Fields,
  current: Fields | undefined,
  site: Site,
): Promise<Fields> {
  if (!valuesAt(patch, 'action.allowReturnTraffic').includes('true')) return patch;
  const [zoneId] = valuesAt({ ...current, ...patch }, 'destination.zoneId');
  const gateway = (await site.list(zones)).find((zone) => zone.zone_key === 'gateway');
  if (!zoneId || zoneId !== gateway?.external_id) return patch;
  return mapAt(patch, 'action.allowReturnTraffic', () => false);
}

/** Names repeat, but a zone pair has each index once. */
async function isTwin(policy: Fields, twin: Fields, site: Site): Promise<boolean> {
  for (const side of ['source', 'destination']) {
    const zone = await site.find(officialZones, valuesAt(twin, `${side}.zone_id`).join());
    if (valuesAt(policy, `${side}.zoneId`).join() !== zone?.id) return false;
  }
  return policy.index === twin.index;
}
