import { type Fields, fieldsIn, textOf } from '../../../../common/json.js';
import { IPV4, IPV6 } from '../flows.js';
import { type Rule, type State, STATES, zonePair } from '../site-model.js';
import { type NamedRecords, textsIn } from './named-records.js';
import {
  byAddresses,
  byGroup,
  byMacs,
  byNetworks,
  byPorts,
  byUndecided,
  type Condition,
  ruleFrom,
  undecidedIn,
  unknownFieldCheck,
} from './rule-parts.js';

const unknownField = unknownFieldCheck(`action index source destination schedule ip_version protocol
  match_opposite_protocol icmp_typename icmp_v6_typename connection_state_type connection_states
  match_ip_sec match_ip_sec_type create_allow_respond report_flow`);

const unknownSideField = unknownFieldCheck(`zone_id matching_target matching_target_type network_ids
  ips ip_group_id client_macs macs match_mac mac regions web_domains app_ids app_category_ids
  port_matching_type port port_group_id match_opposite_ips match_opposite_networks
  match_opposite_ports`);

/** A zone policy in the v2 form. It may name records by their ids in either API. */
export function decodePolicy(policy: Fields, named: NamedRecords): Rule {
  const [source, destination] = [fieldsIn(policy.source), fieldsIn(policy.destination)];
  const zoneOf = ({ zone_id }: Fields): { id: string } =>
    named.zones.get(textOf(zone_id)) ?? { id: textOf(zone_id) };
  const allows = textOf(policy.action).toUpperCase() === 'ALLOW';
  const icmpType = textOf(policy.protocol).toLowerCase().startsWith('icmp')
    ? textsIn([policy.icmp_typename, policy.icmp_v6_typename]).find((type) => type !== 'ANY')
    : undefined;
  const hidden = policy.predefined ? hiddenConditions(policy, named) : {};
  return ruleFrom(policy, {
    type: 'firewall_policy',
    chain: zonePair(zoneOf(source), zoneOf(destination)),
    index: policy.index,
    action: allows ? 'allow' : 'block',
    version: policy.ip_version === 'IPV4' ? IPV4 : policy.ip_version === 'IPV6' ? IPV6 : undefined,
    protocol: policy.protocol,
    negatesProtocol: policy.match_opposite_protocol,
    states: isNeighborDiscovery(policy) ? [] : policyStates(policy),
    source: [...conditionsOf(source, named), hidden.source ?? {}],
    destination: [...conditionsOf(destination, named), hidden.destination ?? {}],
    allowsReplies: allows && !policy.predefined && policy.create_allow_respond === true,
    origin: policy.predefined ? originOf(policy) : undefined,
    schedule: policy.schedule,
    undecided: [
      ...undecidedIn(source, 'source '),
      ...undecidedIn(destination),
      ...textsIn([icmpType]),
    ],
    doubts: [
      !!policy.match_ip_sec && 'it matches by IPsec',
      icmpType && 'it matches by ICMP type',
      unknownField(policy),
    ],
  });
}

export function policyStates({ connection_state_type: type, connection_states }: Fields): State[] {
  if (type === 'RESPOND_ONLY') return ['established', 'related'];
  const listed = type === 'CUSTOM' ? textsIn(connection_states) : [];
  return STATES.filter((state) => listed.length === 0 || listed.includes(state.toUpperCase()));
}

function conditionsOf(side: Fields, named: NamedRecords): Condition[] {
  const negated = { addresses: side.match_opposite_ips, ports: side.match_opposite_ports };
  const ports = textOf(side.port_matching_type) || 'ANY';
  return [
    hostCondition(side, named),
    ports === 'OBJECT' ? byGroup(named, side.port_group_id, negated) : {},
    ['ANY', 'OBJECT'].includes(ports) ? {} : byPorts([side.port], negated.ports),
    side.match_mac ? byMacs([side.mac]) : {},
    { doubt: unknownSideField(side) },
  ];
}

function hostCondition(side: Fields, named: NamedRecords): Condition {
  const target = textOf(side.matching_target) || 'ANY';
  const listed = (condition: Condition): Condition =>
    Object.keys(condition).length > 0 ? condition : { doubt: 'it lists nothing to match' };
  switch (target) {
    case 'ANY':
      return {};
    case 'NETWORK':
      return listed(byNetworks(named, side.network_ids, side.match_opposite_networks));
    case 'IP':
      return side.matching_target_type === 'OBJECT'
        ? byGroup(named, side.ip_group_id, { addresses: side.match_opposite_ips })
        : listed(byAddresses(side.ips, side.match_opposite_ips));
    case 'CLIENT':
      return listed(byMacs(side.client_macs));
    case 'MAC':
      return listed(byMacs(side.macs));
    default:
      return byUndecided(target);
  }
}

/** Built-in policies that match less than their fields say. */
function hiddenConditions(
  policy: Fields,
  named: NamedRecords,
): { source?: Condition; destination?: Condition } {
  const [name, destination] = [textOf(policy.name), fieldsIn(policy.destination)];
  const unshown = { source: { doubt: 'it has a condition that the console does not show' } };
  if (['Block Unauthorized Traffic', 'Allow Hotspot Portal'].includes(name)) {
    return { source: { isUnauthorized: true } };
  }
  // Some consoles leave out the ports or addresses that these are limited to.
  if (name.startsWith('Allow Hotspot Portal'))
    return destination.port || destination.port_group_id ? {} : unshown;
  if (
    name === 'Post-Authorization Restrictions' &&
    (destination.matching_target ?? 'ANY') === 'ANY'
  ) {
    return { destination: { addresses: named.hotspot.restricted } };
  }
  if (!name.startsWith('Isolate IPv6 traffic')) return {};
  // The name ends in the network's bridge, which has the number of its VLAN.
  const bridges = new Set(name.match(/\bbr\d+/g));
  const networks = [...new Set(named.networks.values())].filter(
    ({ delegatedPrefix, vlan = 0 }) => delegatedPrefix && bridges.has(`br${vlan}`),
  );
  return networks.length > 0 ? { source: { networks, addresses: IPV6 } } : unshown;
}

/** These read as any ICMPv6, but let in only messages that open no connection. */
function isNeighborDiscovery({ predefined, name }: Fields): boolean {
  return (
    !!predefined &&
    /^Allow (Neighbor|Router) /.test(textOf(name)) &&
    !textOf(name).endsWith('(Return)')
  );
}

function originOf({ name, origin_id }: Fields): string | undefined {
  if (/^Isolate(d Networks| IPv6 traffic)/.test(textOf(name))) return 'isolation';
  if (/^Block .+ Internet Access$/.test(textOf(name))) return 'no-internet';
  if (name === 'Allow WireGuard VPNs') return 'wireguard';
  return textOf(origin_id) || undefined;
}
