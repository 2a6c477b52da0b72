import { upperFirst } from 'es-toolkit/string';
import { bareName, memoizeWeakly } from '../../../../internal.js';
import { someOf } from '../../core/index.js';
import {
  ANY_PORT,
  ANY_PROTOCOL,
  difference,
  type Endpoint,
  type Flows,
  hostOf,
  ICMP,
  ICMPV6,
  includes,
  intersection,
  IPV4,
  IPV6,
  overlap,
  type Ranges,
  type SiteModel,
  sizeOf,
  TCP,
  TCP_AND_UDP,
  UDP,
  union,
} from '../../model/index.js';
import { formatAddresses } from './address-text.js';
import { hostAt, internetEnd, labelOf } from '../ends.js';
import { listToolOfHost, listToolOfNetwork, maySee, type SiteView } from '../site/site-view.js';

// Puts the model's sets into words.

export type Service = Pick<Flows, 'protocol' | 'destinationPort'>;

const PROTOCOL_NAMES = new Map<bigint, string>([
  [1n, 'ICMP'],
  [2n, 'IGMP'],
  [6n, 'TCP'],
  [17n, 'UDP'],
  [47n, 'GRE'],
  [50n, 'ESP'],
  [51n, 'AH'],
  [58n, 'ICMPv6'],
]);

/** `a`, `a and b`, `a, b and c`. */
export function listed(items: readonly string[]): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}

/** For the start of a sentence. A name keeps its own spelling. */
export function capitalised(text: string): string {
  return /^(the|zone|any) /.test(text) ? upperFirst(text) : text;
}

/** Each range as `22` or `8000-8010`. */
export function formatNumbers(set: Ranges): string[] {
  return set.map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`));
}

/** `22, 80, 8000-8010` */
export function describeNumbers(set: Ranges): string {
  return someOf(formatNumbers(set));
}

/**
 * What follows "on": `TCP 22`, `TCP/UDP 53 and ICMP`, `all TCP ports`, `all ports`,
 * `all ports except TCP 22`. The services may overlap.
 */
export function describeServices(services: readonly Service[]): string {
  const [tcp, udp] = [portsOf(services, TCP), portsOf(services, UDP)];
  const others = difference(union(services.map(({ protocol }) => protocol)), TCP_AND_UDP);
  if (sizeOf(others) < 128n) return listed(partsOf(tcp, udp, others)) || 'nothing';
  const missing = partsOf(
    difference(ANY_PORT, tcp),
    difference(ANY_PORT, udp),
    difference(ANY_PROTOCOL, union([others, TCP_AND_UDP])),
  );
  if (tcp.length + udp.length === 0) return 'protocols other than TCP and UDP';
  return missing.length > 0 ? `all ports except ${listed(missing)}` : 'all ports';
}

/** The ports that these services have on one protocol. */
export function portsOf(services: readonly Service[], protocol: Ranges): Ranges {
  return union(
    services.flatMap((each) => (overlap(each.protocol, protocol) ? [each.destinationPort] : [])),
  );
}

function partsOf(tcp: Ranges, udp: Ranges, others: Ranges): string[] {
  const ports = (name: string, set: Ranges): string[] => {
    if (set.length === 0) return [];
    const rest = difference(ANY_PORT, set);
    if (rest.length === 0) return [`all ${name} ports`];
    const isNearlyAll = rest.length < set.length;
    return [
      isNearlyAll
        ? `all ${name} ports but ${describeNumbers(rest)}`
        : `${name} ${describeNumbers(set)}`,
    ];
  };
  const isAlike = includes(tcp, udp) && includes(udp, tcp);
  const protocols = (overlap(others, ICMP) ? difference(others, ICMPV6) : others).map(
    ([first, last]) =>
      first === last
        ? (PROTOCOL_NAMES.get(first) ?? `protocol ${first}`)
        : `protocols ${first}-${last}`,
  );
  return [
    ...(isAlike ? ports('TCP/UDP', tcp) : [...ports('TCP', tcp), ...ports('UDP', udp)]),
    ...protocols,
  ];
}

/**
 * Hosts in one place: `NAS (192.168.1.20)`, `IoT`, `IoT except 10.0.20.5`, `10.0.20.0/28 in IoT`,
 * `the gateway`, `the internet`. All of one IP version counts as all.
 */
export function describeHosts(view: SiteView, end: Endpoint): string {
  const { addresses, network, isGateway } = end;
  if (isGateway) return 'the gateway';
  const host = hostOf(view.model, end);
  if (host?.network && maySee(view, listToolOfHost(view, host))) return labelOf(host);
  const name = (set: Ranges): string => describeAddresses(view, set);
  if (sizeOf(addresses) === 1n) return name(addresses);
  if (network && !maySee(view, listToolOfNetwork(view, network))) return 'another network';

  const whole = network
    ? difference(network.addresses, network.gatewayAddresses)
    : union(internetEnd(view).endpoints.map((each) => each.addresses));
  const versions = union([IPV4, IPV6].filter((version) => overlap(addresses, version)));
  const rest = difference(intersection(whole, versions), addresses);
  const place = network ? bareName(network.name) : 'the internet';
  if (rest.length === 0 && overlap(whole, addresses)) return place;
  if (sizeOf(rest) < sizeOf(intersection(addresses, whole))) return `${place} except ${name(rest)}`;
  return network ? `${name(addresses)} in ${place}` : name(addresses);
}

const delegatedPrefixes = memoizeWeakly(({ networks }: SiteModel) =>
  union(networks.map(({ delegatedPrefix = [] }) => delegatedPrefix)),
);

/** Each with its host's name, where one is known. A delegated prefix is not known, so it is not shown. */
export function describeAddresses(view: SiteView, addresses: Ranges): string {
  const delegated = delegatedPrefixes(view.model);
  const known = difference(addresses, delegated).flatMap((run) => {
    const host = hostAt(view, [run]);
    const isNamed = host && !host.isGateway && maySee(view, listToolOfHost(view, host));
    return isNamed ? labelOf(host) : formatAddresses([run]);
  });
  return someOf([...known, ...(overlap(addresses, delegated) ? ['some IPv6 addresses'] : [])]);
}
