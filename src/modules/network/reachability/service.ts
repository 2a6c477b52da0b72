import { refuse } from '../core/index.js';
import {
  ANY_PORT,
  ANY_PROTOCOL,
  ICMP,
  ICMPV6,
  portsIn,
  TCP,
  TCP_AND_UDP,
  UDP,
  union,
} from '../model/index.js';
import type { Service } from './words/words.js';

/** By the names that the firewall tools take. `icmp` is that of either IP version. */
export const PROTOCOLS = new Map([
  ['all', ANY_PROTOCOL],
  ['tcp', TCP],
  ['udp', UDP],
  ['tcp_udp', TCP_AND_UDP],
  ['icmp', union([ICMP, ICMPV6])],
]);

/** Without a port it covers all ports, and a port without a protocol covers TCP and UDP. */
export function parseService(port: string, protocol: string): Service {
  const protocols = PROTOCOLS.get(protocol) ?? ANY_PROTOCOL;
  if (['', 'any', 'all', '*'].includes(port.trim().toLowerCase())) {
    return { protocol: protocols, destinationPort: ANY_PORT };
  }
  if (protocol === 'icmp') refuse('ICMP has no ports. Leave out port, or choose tcp or udp.');
  const destinationPort =
    portsIn([port]) ?? refuse('port must be from 1 to 65535, or a list such as 53,8000-8010.');
  return { protocol: protocols === ANY_PROTOCOL ? TCP_AND_UDP : protocols, destinationPort };
}
