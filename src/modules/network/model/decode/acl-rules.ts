import { type Fields, fieldsIn, textOf } from '../../../../common/json.js';
import { IPV4, IPV6 } from '../flows.js';
import { EVERY_CHAIN, type Rule } from '../site-model.js';
import { type NamedRecords, textsIn } from './named-records.js';
import {
  byAddresses,
  byMacs,
  byNetworks,
  byPorts,
  type Condition,
  ruleFrom,
  unknownFieldCheck,
} from './rule-parts.js';

const unknownField = unknownFieldCheck(`type action acl_index ip_acl_protocol mac_acl_network_id
  specific_enforcers traffic_source traffic_destination`);

const unknownSideField = unknownFieldCheck(
  'type network_ids ips_or_subnets specific_mac_addresses mac_mask ports',
);

export function decodeAclRule(rule: Fields, named: NamedRecords): Rule {
  const isMacRule = rule.type === 'MAC';
  const networkId = textOf(rule.mac_acl_network_id);
  const conditionsOf = (side: Fields): Condition[] => [
    hostCondition(side, named),
    byPorts(side.ports),
    { doubt: unknownSideField(side) },
  ];
  return ruleFrom(rule, {
    type: 'acl_rule',
    chain: (isMacRule && (named.networks.get(networkId)?.id ?? networkId)) || EVERY_CHAIN,
    index: rule.acl_index,
    action: rule.action === 'ALLOW' ? 'allow' : 'block',
    version: isMacRule ? undefined : rule.type === 'IPV6' ? IPV6 : IPV4,
    protocol: isMacRule ? 'all' : rule.ip_acl_protocol,
    source: conditionsOf(fieldsIn(rule.traffic_source)),
    destination: conditionsOf(fieldsIn(rule.traffic_destination)),
    origin: textOf(rule.origin_id) || undefined,
    doubts: [
      textsIn(rule.specific_enforcers).length > 0 && 'only some switches enforce it',
      unknownField(rule),
    ],
  });
}

/** An empty list matches everything. */
function hostCondition(side: Fields, named: NamedRecords): Condition {
  switch (side.type) {
    case undefined:
      return {};
    case 'NETWORK':
      return byNetworks(named, side.network_ids);
    case 'IP_OR_SUBNET':
      return byAddresses(side.ips_or_subnets);
    case 'CLIENT_MAC':
      return /^(ff(:ff){5})?$/i.test(textOf(side.mac_mask))
        ? byMacs(side.specific_mac_addresses)
        : { doubt: 'it matches by a MAC mask' };
    default:
      return { doubt: `it matches by ${textOf(side.type)}` };
  }
}
