import { parseSpan, PRIVATE_RANGES } from '../addresses/ip.js';
import {
  difference,
  includes,
  intersection,
  overlap,
  range,
  type Ranges,
  union,
} from './ranges.js';

/** Every flow that has one value from each of these sets. */
export interface Flows {
  readonly protocol: Ranges;
  readonly destinationPort: Ranges;
  readonly destination: Ranges;
  readonly source: Ranges;
  readonly sourcePort: Ranges;
}

/** Rules differ most in their service, so splitting by that first leaves the fewest pieces. */
export const FIELDS = [
  'protocol',
  'destinationPort',
  'destination',
  'source',
  'sourcePort',
] as const;

/** The IPv6 addresses are numbered after the IPv4 ones, so that one set can hold both. */
export const FIRST_IPV6 = 2n ** 32n;
export const IPV4 = range(0n, FIRST_IPV6 - 1n);
export const IPV6 = range(FIRST_IPV6, FIRST_IPV6 + 2n ** 128n - 1n);
export const ANY_ADDRESS = union([IPV4, IPV6]);
export const PRIVATE_ADDRESSES = union(PRIVATE_RANGES.map(addressesOf));

export const GLOBAL_IPV6 = addressesOf('2000::/3');
/** Stands for the gateway's outside address where that is not known, so that forwards still work. */
export const UNKNOWN_WAN_ADDRESS = addressesOf('0.0.0.0');

export const ANY_PORT = range(1, 65_535);
/** The ports from which Linux, macOS and Windows open connections. */
export const EPHEMERAL_PORTS = range(32_768, 65_535);
export const ANY_PROTOCOL = range(0, 255);
export const ICMP = range(1);
export const TCP = range(6);
export const UDP = range(17);
export const ICMPV6 = range(58);
export const TCP_AND_UDP = union([TCP, UDP]);

export const ANY_FLOW: Flows = {
  protocol: ANY_PROTOCOL,
  destinationPort: ANY_PORT,
  destination: ANY_ADDRESS,
  source: ANY_ADDRESS,
  sourcePort: ANY_PORT,
};

/** An address, a subnet or a range. Anything else is the empty set. */
export function addressesOf(text: unknown): Ranges {
  const span = parseSpan(text);
  if (!span) return [];
  const offset = span.family === 'ipv6' ? FIRST_IPV6 : 0n;
  return range(span.first + offset, span.last + offset);
}

/** Each field is named, since this is asked for every rule on every way. */
export function flowsOverlap(one: Flows, other: Flows): boolean {
  return (
    overlap(one.destination, other.destination) &&
    overlap(one.source, other.source) &&
    overlap(one.destinationPort, other.destinationPort) &&
    overlap(one.protocol, other.protocol) &&
    overlap(one.sourcePort, other.sourcePort)
  );
}

/** The flows that are also in `other`, if any, and the rest in pieces that do not overlap. */
export function split(flows: Flows, other: Flows): { inside?: Flows; outside: Flows[] } {
  if (!flowsOverlap(flows, other)) return { outside: [flows] };
  const outside: Flows[] = [];
  let inside = flows;
  for (const field of FIELDS) {
    if (includes(other[field], inside[field])) continue;
    outside.push({ ...inside, [field]: difference(inside[field], other[field]) });
    inside = { ...inside, [field]: intersection(inside[field], other[field]) };
  }
  return { inside, outside };
}

/** The flows of one IP version. Undefined if there are none. */
export function inVersion(flows: Flows, version: Ranges): Flows | undefined {
  if (!overlap(flows.source, version)) return undefined;
  return split(flows, { ...ANY_FLOW, source: version, destination: version }).inside;
}

/** The replies to these flows. */
export function reversed(flows: Flows): Flows {
  return {
    protocol: flows.protocol,
    destinationPort: flows.sourcePort,
    destination: flows.source,
    source: flows.destination,
    sourcePort: flows.destinationPort,
  };
}
