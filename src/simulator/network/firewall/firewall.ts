import { type Fields, itemsIn, numberOf, textOf } from '../../../common/json.js';
import type { Row } from '../../simulated-app.js';
import type { Collection } from '../collection.js';
import { predefinedPolicies } from './generated-policies.js';
import { normalisePolicy } from './policies.js';
import { RuleRefusal } from '../replies.js';
import type { Site } from '../site.js';

const FIRST_RULE_INDEX = { ipv4: 20_000, ipv6: 25_000 };
const PORT_PROTOCOLS = ['tcp', 'udp', 'tcp_udp', '6', '17'];

export const ZONE_COLLECTIONS = {
  'firewall/zone': {
    api: 'v2',
    required: ['name'],
    external: true,
    firewall: 'zones',
    usedBy: ['firewall-policies'],
    normalise: normaliseZone,
    readUpdate: readZoneUpdate,
    show: showZone,
  },
  'firewall-policies': {
    api: 'v2',
    required: ['name', 'action', 'source', 'destination'],
    firewall: 'zones',
    normalise: normalisePolicy,
    readUpdate: withItsId,
    derived: predefinedPolicies,
  },
} satisfies Record<string, Collection>;

export function normaliseFirewallRule(next: Row, site: Site): void {
  const first = FIRST_RULE_INDEX[textOf(next.ruleset).includes('v6') ? 'ipv6' : 'ipv4'];
  if (site.zoneBased || (numberOf(next.rule_index) ?? 0) < first) {
    throw new RuleRefusal('FirewallRuleIndexOutOfRange');
  }
  if (next.setting_preference === 'auto') {
    Object.assign(next, { state_established: false, state_related: false });
  }
  for (const side of ['src', 'dst']) {
    if (next[`${side}_port`] && !PORT_PROTOCOLS.includes(textOf(next.protocol))) {
      throw new RuleRefusal('InvalidValue');
    }
    if (next[`${side}_networkconf_id`] && !next[`${side}_networkconf_type`]) {
      throw new RuleRefusal('FirewallRuleNetworkConfTypeRequired');
    }
  }
}

export function normaliseFirewallGroup(next: Row, _site: Site, before?: Fields): void {
  if (before) next.group_type = before.group_type;
}

export function showZone(zone: Row, site: Site): Row {
  const members = site.rows('networkconf').filter((row) => row.firewall_zone_id === zone._id);
  return { ...zone, network_ids: members.map((network) => network._id) };
}

/** A zone's list of networks is stored in them. One that it no longer names returns to Internal. */
function normaliseZone(next: Row, site: Site): void {
  if (!next.network_ids) return;
  const members = itemsIn(next.network_ids);
  const internal = site.find('firewall/zone', 'internal', 'zone_key');
  for (const network of site.rows('networkconf')) {
    if (members.includes(network._id)) network.firewall_zone_id = next._id;
    else if (network.firewall_zone_id === next._id) network.firewall_zone_id = internal?._id;
  }
  delete next.network_ids;
}

function readZoneUpdate(body: Fields, before: Fields): Fields {
  if (Object.keys(body).some((field) => !['_id', 'name', 'network_ids'].includes(field)))
    throw new RuleRefusal('InvalidPayload');
  return { ...before, ...withItsId(body) };
}

/** The id in the path is not enough. */
function withItsId(body: Fields): Fields {
  if (!body._id) throw new RuleRefusal('ServerError', 500);
  return body;
}
