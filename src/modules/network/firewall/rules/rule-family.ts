import { omit } from 'es-toolkit/object';
import { type Fields, textOf } from '../../../../index.js';
import { type Draft, refuse } from '../../core/index.js';
import * as ip from '../../addresses/ip.js';
import { isIpv6Rule } from '../../model/index.js';

// A ruleset is for one IP version, and the IPv6 ones read other fields.

const ADDRESSES = ['src_address', 'dst_address'];
const PORT_PROTOCOLS = ['tcp', 'udp', 'tcp_udp', '6', '17'];

/** The lowest index of the ruleset's user-made rules. */
export function firstIndexOf(rule: Fields): number {
  return isIpv6Rule(rule) ? 25_000 : 20_000;
}

/** A patch with its addresses and protocol in the fields that the rule's ruleset reads. */
export function inFieldsOfFamily(patch: Fields, current: Fields = {}): Fields {
  if (!isIpv6Rule({ ...current, ...patch })) return patch;
  const addresses = ADDRESSES.filter((field) => field in patch && !patch[`${field}_ipv6`]);
  // A rule that comes from an IPv4 ruleset would otherwise match every protocol.
  const protocol =
    patch.protocol_v6 ?? patch.protocol ?? (isIpv6Rule(current) ? undefined : current.protocol);
  return {
    ...omit(patch, [...addresses, 'protocol']),
    ...Object.fromEntries(addresses.filter((field) => current[field]).map((field) => [field, ''])),
    ...Object.fromEntries(addresses.map((field) => [`${field}_ipv6`, patch[field]])),
    ...(protocol !== undefined && { protocol_v6: protocol }),
    // The console refuses ports unless the IPv4 protocol allows them too.
    ...(PORT_PROTOCOLS.includes(textOf(protocol)) && { protocol }),
  };
}

/** An address that the ruleset does not read would leave the rule matching every address. */
export function refuseOtherFamily({ after, changes }: Draft): void {
  const [family, suffix, unread] = isIpv6Rule(after)
    ? ['ipv6', '_ipv6', '']
    : ['ipv4', '', '_ipv6'];
  for (const field of ADDRESSES.filter((name) => changes('ruleset', name, `${name}_ipv6`))) {
    const address = after[field + suffix] || after[field + unread];
    if (!address || (after[field + suffix] && ip.parseSpan(address)?.family === family)) continue;
    const other = isIpv6Rule(after) ? 'without' : 'with';
    const problem = `${textOf(address)} does not fit ruleset ${textOf(after.ruleset)}`;
    refuse(`${problem}. Use the ruleset ${other} v6 in its name.`);
  }
}

export function refusePortsWithoutProtocol({ after, changes }: Draft): void {
  if (!(after.src_port || after.dst_port)) return;
  if (!changes('protocol', 'protocol_v6', 'src_port', 'dst_port')) return;
  const protocol = (isIpv6Rule(after) && after.protocol_v6) || after.protocol;
  if (PORT_PROTOCOLS.includes(textOf(protocol))) return;
  refuse('A rule with ports needs protocol tcp, udp or tcp_udp.');
}
