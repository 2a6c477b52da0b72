import { type Fields, textOf } from '../../../common/json.js';

// The policies that a console ships for each pair of zones.

const BUILT_IN_ZONES = ['internal', 'external', 'gateway', 'vpn', 'hotspot', 'dmz'];
const RESTRICTED = ['192.168.0.0/16', '172.16.0.0/12', '10.0.0.0/8', '224.0.0.0/4'];

export const REPLIES = {
  connection_state_type: 'RESPOND_ONLY',
  connection_states: ['RELATED', 'ESTABLISHED'],
};

export function addresses(...ips: unknown[]): Fields {
  return { matching_target: 'IP', matching_target_type: 'SPECIFIC', ips };
}

export function ports(port: unknown): Fields {
  return { port_matching_type: 'SPECIFIC', port };
}

const allow = (name: string, fields?: Fields): Fields => ({ name, action: 'ALLOW', ...fields });
const block = (name: string, fields?: Fields): Fields => ({ name, action: 'BLOCK', ...fields });
const service = (name: string, protocol: string, port: string, fields?: Fields): Fields =>
  allow(name, { protocol, destination: ports(port), ...fields });
const icmpv6 = (name: string): Fields => allow(name, { protocol: 'icmpv6', ip_version: 'IPV6' });

const RETURN = allow('Allow Return Traffic', REPLIES);
const INVALID = block('Block Invalid Traffic', {
  connection_state_type: 'CUSTOM',
  connection_states: ['INVALID'],
});
const MDNS = allow('Allow mDNS', {
  protocol: 'udp',
  source: ports('5353'),
  destination: { ...addresses('ff02::fb', '224.0.0.251'), ...ports('5353') },
});
const PUBLIC_DNS = service('Allow Public DNS', 'tcp_udp', '53', { ip_version: 'IPV4' });
const RESTRICTIONS = block('Post-Authorization Restrictions', {
  ip_version: 'IPV4',
  destination: addresses(...RESTRICTED),
});
const IPV4_SERVICES = [
  service('Allow DNS', 'tcp_udp', '53'),
  allow('Allow ICMP', { protocol: 'icmp', ip_version: 'IPV4' }),
  service('Allow DHCP', 'udp', '67', { ip_version: 'IPV4', source: ports('68') }),
];
const IPV6_SERVICES = [
  icmpv6('Allow ICMPv6'),
  service('Allow DHCPv6', 'udp', '547', { ip_version: 'IPV6', source: ports('546') }),
];

/** What a site has that brings further policies with it. */
interface SiteFeatures {
  readonly wireGuardPorts: readonly string[];
  readonly hasDmzNetworks: boolean;
}

/** The policies between the user's two sections, in their order. A custom zone has no key. */
export function builtInPolicies(from: unknown, to: unknown, features: SiteFeatures): Fields[] {
  const isInner = to === 'internal' || to === 'vpn';
  switch (from) {
    case 'external':
      return [RETURN, INVALID, ...(to === 'gateway' ? fromInternetToGateway(features) : [])];
    case 'hotspot':
      return fromHotspot(to, isInner);
    case 'dmz':
      if (to === 'gateway' && features.hasDmzNetworks) {
        return [...IPV4_SERVICES, ...IPV6_SERVICES, RETURN];
      }
      if (isInner || to === 'gateway') return [RETURN];
      return to === 'external' ? [INVALID] : [];
    case 'gateway':
      return [];
    default:
      if (to === 'external') return [INVALID];
      return to === 'gateway' && from !== 'vpn' ? [MDNS] : [];
  }
}

function fromInternetToGateway({ wireGuardPorts }: SiteFeatures): Fields[] {
  const dhcp = (name: string, source: Fields): Fields =>
    service(name, 'udp', '546', { ip_version: 'IPV6', source });
  return [
    ...(wireGuardPorts.length > 0
      ? [service('Allow WireGuard VPNs', 'udp', wireGuardPorts.join())]
      : []),
    icmpv6('Allow Neighbor Solicitations'),
    icmpv6('Allow Neighbor Advertisements'),
    dhcp('Allow Link-Local DHCPv6', addresses('fe80::/10')),
    dhcp('Allow DHCPv6', ports('547')),
    icmpv6('Allow Router Advertisements'),
  ];
}

function fromHotspot(to: unknown, isInner: boolean): Fields[] {
  if (to === 'gateway') {
    const portal = [
      service('Allow Hotspot Portal Authentication', 'tcp', '8880,8843'),
      service('Allow Hotspot Portal Redirects', 'tcp', '39080,39443'),
    ];
    return [MDNS, ...IPV4_SERVICES, ...portal, ...IPV6_SERVICES, RETURN];
  }
  if (to !== 'external') return [PUBLIC_DNS, RESTRICTIONS, ...(isInner ? [RETURN] : [])];
  const portal = service('Allow Hotspot Portal', 'tcp', '443');
  return [PUBLIC_DNS, portal, RESTRICTIONS, block('Block Unauthorized Traffic'), INVALID];
}

/** The pair's last policy, which decides what no other matched. */
export function defaultPolicy(from: unknown, to: unknown): Fields {
  return isOpen(from, to) ? allow('Allow All Traffic') : block('Block All Traffic');
}

function isOpen(from: unknown, to: unknown): boolean {
  if (from === 'gateway') return true;
  if (from === 'external') return false;
  if (from === 'internal' || from === 'vpn') return BUILT_IN_ZONES.includes(textOf(to));
  return to === 'external' || (to === 'gateway' && from === undefined);
}
