import ipaddr from 'ipaddr.js';
import { textOf } from '../../../common/json.js';

export const PRIVATE_RANGES = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16'];

export type Family = 'ipv4' | 'ipv6';

/** Consecutive addresses: one address, a subnet or a range. */
export interface Span {
  readonly family: Family;
  readonly form: 'address' | 'subnet' | 'range';
  readonly first: bigint;
  readonly last: bigint;
  /** In its usual spelling. A subnet keeps its host part, as in `10.0.50.1/24`. */
  readonly text: string;
}

/** Reads `10.0.0.5`, `10.0.0.0/24` or `10.0.0.5-10.0.0.9`, and their IPv6 likes. */
export function parseSpan(value: unknown): Span | undefined {
  const [, start = '', mark, rest = ''] = /^([^/-]+)(?:([/-])(.+))?$/.exec(textOf(value)) ?? [];
  const address = parseAddress(start);
  if (!address || !mark) return address;
  if (mark === '-') {
    const end = parseAddress(rest);
    if (end?.family !== address.family || end.last < address.first) return undefined;
    return { ...address, form: 'range', last: end.last, text: `${address.text}-${end.text}` };
  }
  const prefix = parsePrefix(rest.trim(), address.family);
  const hostBits = (address.family === 'ipv4' ? 32 : 128) - (prefix ?? Infinity);
  if (hostBits < 0) return undefined;
  const hostMask = (1n << BigInt(hostBits)) - 1n;
  const [first, last] = [address.first & ~hostMask, address.first | hostMask];
  return { ...address, form: 'subnet', first, last, text: `${address.text}/${prefix}` };
}

/** Whether all of `inner` lies in `outer`. False if either is not an address, subnet or range. */
export function contains(outer: unknown, inner: unknown): boolean {
  const [a, b] = [parseSpan(outer), parseSpan(inner)];
  return !!a && a.family === b?.family && a.first <= b.first && b.last <= a.last;
}

export function overlaps(one: unknown, other: unknown): boolean {
  const [a, b] = [parseSpan(one), parseSpan(other)];
  return !!a && a.family === b?.family && a.first <= b.last && b.first <= a.last;
}

/** The address so many places into an IPv4 subnet; a negative offset counts back from its end. */
export function addressAt(subnet: unknown, offset: number): string {
  const { first = 0n, last = 0n } = parseSpan(subnet) ?? {};
  return ipaddr.IPv4.parse(String((offset < 0 ? last : first) + BigInt(offset))).toString();
}

/** `10.0.50.1/24` as `10.0.50.0/24`. */
export function networkOf(subnet: unknown): string {
  return `${addressAt(subnet, 0)}/${prefixOf(subnet)}`;
}

/** The address in a network's `ip_subnet`, which is its gateway's. */
export function gatewayOf(subnet: unknown): string {
  return textOf(subnet).split('/')[0] ?? '';
}

export function prefixOf(subnet: unknown): number {
  return Number(textOf(subnet).split('/')[1]);
}

/** Whether a client can hold this address: inside the subnet, and not its ends or its gateway. */
export function isHostIn(subnet: unknown, address: unknown): boolean {
  const reserved = [gatewayOf(subnet), addressAt(subnet, 0)];
  return (
    contains(subnet, address) &&
    parseSpan(address)?.last !== parseSpan(subnet)?.last &&
    !reserved.some((taken) => contains(taken, address))
  );
}

/** `24`, or the mask `255.255.255.0`. */
function parsePrefix(text: string, family: Family): number | null {
  if (/^\d{1,3}$/.test(text)) return Number(text);
  const isMask =
    family === 'ipv4' && text.startsWith('255.') && ipaddr.IPv4.isValidFourPartDecimal(text);
  return isMask ? ipaddr.IPv4.parse(text).prefixLengthFromSubnetMask() : null;
}

const DOTTED = /^(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)$/;

/** ipaddr.js alone would also take `10.1` and the octal `010.0.0.1`, which people never mean. */
function parseAddress(typed: string): Span | undefined {
  const text = typed.trim();
  // A site has thousands of these, and ipaddr.js parses each several times.
  const octets = DOTTED.exec(text)?.slice(1).map(Number);
  if (octets?.every((octet) => octet <= 255)) {
    const value = BigInt(octets.reduce((sum, octet) => sum * 256 + octet));
    return { family: 'ipv4', form: 'address', first: value, last: value, text };
  }
  if (!text.includes(':') || !ipaddr.IPv6.isValid(text)) return undefined;
  const address = ipaddr.process(text);
  const value = address.toByteArray().reduce((sum, byte) => (sum << 8n) + BigInt(byte), 0n);
  const family = address.kind();
  return { family, form: 'address', first: value, last: value, text: address.toString() };
}
