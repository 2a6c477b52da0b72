import { given } from '../../core/index.js';
import type { Network } from '../../model/index.js';
import { type Call, call, type TrafficView } from './check.js';

interface Block {
  readonly name: string;
  readonly from: Network;
  readonly to: readonly Network[] | 'internet' | 'gateway';
  readonly protocol?: string;
  readonly ports?: string;
  readonly isIpv6Only?: boolean;
}

/** The one call that blocks new connections, behind the user's exceptions. Undefined if it takes several. */
export function blockCall(
  { model }: TrafficView,
  { name, from, to, protocol, ports, isIpv6Only }: Block,
): Call | undefined {
  const [first, ...others] = typeof to === 'string' ? [] : to;
  const connection_states = ['NEW', 'INVALID'];
  if (model.zones.length === 0) {
    if (isIpv6Only || others.length > 0) return undefined;
    const way = to === 'gateway' ? 'LOCAL' : first ? 'IN' : undefined;
    const ruleset = way ? `${from.kind === 'guest' ? 'GUEST' : 'LAN'}_${way}` : 'WAN_OUT';
    const ends = { src_networkconf_id: from.name, dst_networkconf_id: first?.name };
    return call(
      'create_firewall_rule',
      given({
        name,
        ruleset,
        action: 'drop',
        protocol,
        dst_port: ports,
        ...ends,
        connection_states,
      }),
    );
  }
  if (others.some(({ zone }) => zone !== first?.zone)) return undefined;
  const zone =
    first?.zone ?? model.zones.find(({ kind }) => kind === (to === 'gateway' ? to : 'external'));
  return call(
    'create_firewall_policy',
    given({
      name,
      action: 'block',
      source_zone: from.zone?.name,
      source_network_ids: [from.name],
      destination_zone: zone?.name,
      destination_network_ids: first && [first, ...others].map((network) => network.name),
      protocol,
      destination_ports: ports,
      ip_version: isIpv6Only ? 'IPV6' : undefined,
      connection_states,
    }),
  );
}
