import { type Fields, textOf } from '../../../../index.js';
import { foldWords, inBackground } from '../../../../internal.js';
import { macOf } from '../../clients/clients.js';
import { type CappedList, crud, formats, type Resource, type Site } from '../../core/index.js';
import { networks } from '../../networks/vlans/networks.js';
import { requireZoneFirewall } from '../firewall-model.js';
import { firewallGroups } from '../groups/firewall-groups.js';
import { groupNamedBy } from '../groups/matching-lists.js';
import { eitherRoute } from '../other-route.js';
import { zones } from '../zones/zones.js';
import { SIDES } from './evaluation-order.js';
import { asListed, integrationPolicies, policyWithId } from './integration-policies.js';
import { inverseOf } from './placement.js';
import { adjustPolicy, validatePolicy } from './policy-shape.js';
import { policyStore } from './policy-store.js';

const onBothSides = <T>(fields: Record<string, T>): Record<string, T> =>
  Object.fromEntries(
    SIDES.flatMap((side) => Object.entries(fields).map(([path, to]) => [`${side}.${path}`, to])),
  );

const ipVersion: formats.Format<string> = (value, field) =>
  foldWords(textOf(value)) === foldWords('IPV4_AND_IPV6')
    ? 'BOTH'
    : formats.oneOf('IPV4', 'IPV6', 'BOTH')(value, field);

const protocol: formats.Format<string> = (value, field) =>
  formats.lowerCase(value, field).replace(/^tcp\W+(and\W+)?udp$/, 'tcp_udp');

export const policies: Resource = {
  type: 'firewall_policy',
  section: 'firewall_policies',
  noun: 'firewall policy',
  at: policyStore,
  idKey: 'policy_id',
  tools: crud('firewall_policy'),
  // The sides and the schedule are shown whole, so that no kind of filter is left out.
  summary: [
    '_id',
    'name',
    'action',
    'enabled',
    'predefined',
    'index',
    'ip_version',
    'protocol',
    'match_opposite_protocol',
    'icmp_typename',
    'icmp_v6_typename',
    'connection_state_type',
    'connection_states',
    'create_allow_respond',
    'match_ip_sec',
    'match_ip_sec_type',
    ...SIDES,
    'schedule',
  ],
  readOnly: ['index', 'hits', 'last_hit'],
  required: ['name', 'action', ...SIDES],
  fieldNames: { allow_return_traffic: 'create_allow_respond' },
  inputFormats: {
    name: formats.trimmed,
    action: formats.oneOf('ALLOW', 'BLOCK', 'REJECT'),
    protocol,
    ip_version: ipVersion,
    connection_states: formats.listOf(formats.oneOf('NEW', 'INVALID', 'ESTABLISHED', 'RELATED')),
  },
  lookups: {
    ...onBothSides({ ip_group_id: groupNamedBy, port_group_id: groupNamedBy }),
    'source.client_macs': macOf,
  },
  refs: onBothSides({
    zone_id: zones,
    network_ids: networks,
    ip_group_id: firewallGroups,
    port_group_id: firewallGroups,
  }),
  isBuiltIn: (policy) => policy.predefined === true,
  requires: requireZoneFirewall,
  adjust: adjustPolicy,
  validate: validatePolicy,
  inverse: async (step) => inverseOf(step),
};

const WITHOUT_V2 =
  "The console's v2 API failed, so the policies are from the Integration API. It omits some filters of built-in policies, which may match less than they show. Ask again later.";

/** For reading only: without v2, the ids are not those that a write needs. */
export async function readPolicies(site: Site): Promise<Fields[] | CappedList> {
  const listing = inBackground(policyStore.list(site));
  await requireZoneFirewall(site);
  return eitherRoute<Fields[] | CappedList>(listing, async () => ({
    result: await asListed(site, await integrationPolicies.list(site)),
    complete: false,
    note: WITHOUT_V2,
  }));
}

/** The policy with this name, this id, or this id in the Integration API. */
export async function policyToWrite(site: Site, reference: string): Promise<Fields> {
  await requireZoneFirewall(site);
  const policy = await policyWithId(site, await site.list(policies), reference.trim());
  return policy ?? site.get(policies, reference);
}
