import { isEqual } from 'es-toolkit/predicate';
import { type Fields, fieldsIn, recordsIn, textOf } from '../../../../common/json.js';
import { addressesOf, IPV4, IPV6 } from '../flows.js';
import { isSingle, union } from '../ranges.js';
import { EVERY_CHAIN, type Rule, WAN_CHAIN } from '../site-model.js';
import { type NamedRecords, portsIn, textsIn } from './named-records.js';
import {
  byAddresses,
  byGroup,
  byNetworks,
  byPorts,
  type Condition,
  ruleFrom,
} from './rule-parts.js';

// Redirected traffic does not reach the address that it was sent to. So a redirect is a block with
// a `sendsTo`, and an exclusion is an allow.

/** Which of several addresses or other ports a connection gets is not known. */
function targetOf(
  address: unknown,
  port: unknown,
  outsidePort: unknown,
): Pick<Rule, 'sendsTo'> & { doubts?: string[] } {
  const [inside, outside] = [port, outsidePort].map((each) => portsIn(textsIn([each])));
  const keepsPort = inside?.length === 0 || isEqual(inside, outside);
  const sendsTo = { address: addressesOf(address), port: keepsPort ? undefined : inside };
  if (isSingle(sendsTo.address) && (keepsPort || isSingle(inside ?? []))) return { sendsTo };
  return { doubts: [`it sends the traffic to ${textsIn([address, port]).join(', port ')}`] };
}

export function decodeDnatRule(rule: Fields, named: NamedRecords): Rule {
  const entrance = named.networks.get(textOf(rule.in_interface));
  return ruleFrom(rule, {
    type: 'nat_rule',
    chain: entrance?.kind === 'wan' ? WAN_CHAIN : (entrance?.id ?? EVERY_CHAIN),
    index: rule.rule_index,
    action: rule.exclude ? 'allow' : 'block',
    version: rule.ip_version === 'IPV6' ? IPV6 : IPV4,
    protocol: rule.protocol,
    states: ['new'],
    source: conditionsOf(fieldsIn(rule.source_filter), named),
    destination: conditionsOf(fieldsIn(rule.destination_filter), named),
    ...(!rule.exclude &&
      targetOf(rule.ip_address, rule.port, fieldsIn(rule.destination_filter).port)),
  });
}

function conditionsOf(filter: Fields, named: NamedRecords): Condition[] {
  const negated = { addresses: filter.invert_address, ports: filter.invert_port };
  return [
    byAddresses([filter.address], negated.addresses),
    byNetworks(named, [filter.network_conf_id], negated.addresses),
    byPorts([filter.port], negated.ports),
    ...textsIn(filter.firewall_group_ids).map((id) => byGroup(named, id, negated)),
    filter.iid ? { doubt: 'it matches by interface id' } : {},
  ];
}

/** A forward redirects what is sent to the WAN's address from anywhere, and lets that in. */
export function decodeForward(
  forward: Fields,
  named: NamedRecords,
): { redirect: Rule; allow: Rule } {
  const shared = {
    type: forward.is_upnp ? 'upnp_mapping' : 'port_forward',
    chain: EVERY_CHAIN,
    version: IPV4,
    protocol: forward.proto ?? 'tcp_udp',
    source: [sourceLimit(forward, named)],
  };
  const listeners = recordsIn(forward.destination_ips);
  const addresses = (listeners.length > 0 ? listeners : [forward]).map(({ destination_ip }) =>
    (destination_ip || 'any') === 'any' ? named.wanAddresses : addressesOf(destination_ip),
  );
  return {
    redirect: ruleFrom(forward, {
      ...shared,
      action: 'block',
      states: ['new'],
      destination: [{ addresses: union(addresses) }, byPorts([forward.dst_port])],
      ...targetOf(forward.fwd, forward.fwd_port, forward.dst_port),
    }),
    allow: ruleFrom(forward, {
      ...shared,
      action: 'allow',
      destination: [
        { addresses: addressesOf(forward.fwd) },
        byPorts([forward.fwd_port || forward.dst_port]),
      ],
    }),
  };
}

function sourceLimit(forward: Fields, named: NamedRecords): Condition {
  if (forward.src_limiting_enabled === false) return {};
  if (forward.src_limiting_type === 'firewall_group') {
    return byGroup(named, forward.src_firewall_group_id);
  }
  const source = textOf(forward.src);
  return source === 'any' ? {} : byAddresses([source.replace(/^!/, '')], source.startsWith('!'));
}
