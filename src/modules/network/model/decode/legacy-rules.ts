import { type Fields, textOf } from '../../../../common/json.js';
import { IPV4, IPV6 } from '../flows.js';
import { type Rule, type State, STATES } from '../site-model.js';
import { type NamedRecords, textsIn } from './named-records.js';
import {
  byAddresses,
  byGroup,
  byMacs,
  byNetworks,
  byPorts,
  type Condition,
  ruleFrom,
  unknownFieldCheck,
} from './rule-parts.js';

const unknownField = unknownFieldCheck(`ruleset rule_index action protocol protocol_v6 ipsec
  protocol_match_excepted icmp_typename icmpv6_typename state_new state_established state_related
  state_invalid src_address src_address_ipv6 src_port src_networkconf_id src_networkconf_type
  src_firewallgroup_ids src_mac_address dst_address dst_address_ipv6 dst_port dst_networkconf_id
  dst_networkconf_type dst_firewallgroup_ids`);

export function decodeLegacyRule(rule: Fields, named: NamedRecords): Rule {
  const isIpv6 = isIpv6Rule(rule);
  const protocol = textOf((isIpv6 && rule.protocol_v6) || rule.protocol);
  const icmpType =
    protocol.includes('icmp') && (isIpv6 ? rule.icmpv6_typename : rule.icmp_typename);

  const conditionsOf = (side: 'src' | 'dst'): Condition[] => {
    const field = (name: string): unknown => rule[`${side}_${name}`];
    const network = named.networks.get(textOf(field('networkconf_id')));
    // ADDRv4 means the gateway's address in the network, and NETv4 all of the network.
    const meansGateway = field('networkconf_type') === 'ADDRv4' && network?.kind !== 'wan';
    return [
      byAddresses([field(isIpv6 ? 'address_ipv6' : 'address')]),
      byPorts([field('port')]),
      byMacs([field('mac_address')]),
      network && meansGateway
        ? { addresses: network.gatewayAddresses }
        : byNetworks(named, [field('networkconf_id')]),
      ...textsIn(field('firewallgroup_ids')).map((id) => byGroup(named, id)),
    ];
  };

  return ruleFrom(rule, {
    type: 'firewall_rule',
    chain: textOf(rule.ruleset),
    index: rule.rule_index,
    action: rule.action === 'accept' ? 'allow' : 'block',
    version: isIpv6 ? IPV6 : IPV4,
    protocol,
    negatesProtocol: rule.protocol_match_excepted,
    states: legacyStates(rule),
    source: conditionsOf('src'),
    destination: conditionsOf('dst'),
    doubts: [
      !!rule.ipsec && 'it matches by IPsec',
      !!icmpType && icmpType !== 'any' && 'it matches by ICMP type',
      unknownField(rule),
    ],
  });
}

export function isIpv6Rule({ ruleset }: Fields): boolean {
  return textOf(ruleset).includes('v6');
}

/** A rule with no state ticked matches them all. */
export function legacyStates(rule: Fields): readonly State[] {
  const ticked = STATES.filter((state) => rule[`state_${state}`]);
  return ticked.length > 0 ? ticked : STATES;
}
