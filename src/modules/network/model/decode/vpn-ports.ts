import { type Fields, textOf } from '../../../../common/json.js';
import { EVERY_CHAIN, type Rule } from '../site-model.js';
import { byPorts, ruleFrom } from './rule-parts.js';

const IKE_PORTS = '500,4500';

/** What the gateway lets in from the internet for a VPN that others connect to. */
export function decodeVpnPorts(network: Fields): Rule[] {
  const allow = (protocol: unknown, ports?: unknown, origin = textOf(network._id)): Rule =>
    ruleFrom(network, {
      type: 'network',
      chain: EVERY_CHAIN,
      action: 'allow',
      protocol,
      origin,
      source: [],
      destination: [byPorts([ports])],
    });
  switch (network.vpn_type) {
    case 'wireguard-server':
      return [allow('udp', network.local_port || 51_820, 'wireguard')];
    case 'openvpn-server':
      return [allow(network.vpn_protocol || 'udp', network.local_port || 1194)];
    case 'openvpn-vpn':
      return [allow('udp', network.openvpn_local_port || 1194)];
    case 'l2tp-server':
    case 'ipsec-vpn':
      return [allow('udp', IKE_PORTS), allow('esp')];
    case 'pptp-server':
      return [allow('tcp', 1723), allow('gre')];
    default:
      return [];
  }
}
