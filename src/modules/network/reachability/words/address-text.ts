import ipaddr from 'ipaddr.js';
import { FIRST_IPV6, intersection, IPV4, IPV6, type Ranges } from '../../model/index.js';

/** One of the model's addresses, as people write it. */
export function formatAddress(value: bigint): string {
  if (value < FIRST_IPV6) return ipaddr.IPv4.parse(String(value)).toString();
  const groups = (value - FIRST_IPV6).toString(16).padStart(32, '0');
  return ipaddr.IPv6.parse(groups.replace(/.{4}(?!$)/g, '$&:')).toString();
}

/** Each range as an address, a subnet or `first-last`. */
export function formatAddresses(set: Ranges): string[] {
  return [IPV4, IPV6].flatMap((version) =>
    intersection(set, version).map(([first, last]) => {
      if (first === last) return formatAddress(first);
      const [size, offset] = [last - first + 1n, version === IPV6 ? FIRST_IPV6 : 0n];
      const isSubnet = (size & (size - 1n)) === 0n && (first - offset) % size === 0n;
      const prefix = (version === IPV6 ? 129 : 33) - size.toString(2).length;
      return `${formatAddress(first)}${isSubnet ? `/${prefix}` : `-${formatAddress(last)}`}`;
    }),
  );
}
