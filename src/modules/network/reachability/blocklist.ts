import { addressesOf, intersection, IPV4, IPV6, type Ranges, sizeOf } from '../model/index.js';

const QUARTER_OF_IPV4 = sizeOf(addressesOf('0.0.0.0/2'));
const QUARTER_OF_IPV6 = sizeOf(addressesOf('2000::/5'));

/** Whether blocked addresses are a small part of the internet, as a list of known attackers is. */
export function isBlocklist(blocked: Ranges, isIpv6 = false): boolean {
  const size = sizeOf(intersection(blocked, isIpv6 ? IPV6 : IPV4));
  return size < (isIpv6 ? QUARTER_OF_IPV6 : QUARTER_OF_IPV4);
}
