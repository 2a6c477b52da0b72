import { type Fields, parseMac, ToolError } from '../../../../index.js';
import { formats, ip, valuesAt } from '../../core/index.js';

/** The list that counts under each type of side. An empty one matches everything. */
const LISTS: Readonly<Record<string, readonly [string, formats.Format<string>]>> = {
  NETWORK: ['network_ids', formats.trimmed],
  IP_OR_SUBNET: [
    'ips_or_subnets',
    formats.span('an IPv4 address or subnet', ['address', 'subnet'], 'ipv4'),
  ],
  CLIENT_MAC: ['specific_mac_addresses', formats.macAddress],
};

export const aclSide: formats.Format<Fields> = (value, field) => {
  const side = formats.object(value, field);
  const type = formats.upperCase(side.type ?? '', `${field}.type`);
  const [list, item] = LISTS[type] ?? [];
  if (!type || (list && !Array.isArray(side[list]))) {
    const shapes = Object.entries(LISTS).map(([name, [key]]) => `${name} with ${key}`);
    throw new ToolError('invalid', `${field} needs a type and its list: ${shapes.join(', ')}.`);
  }
  return {
    ...side,
    type,
    ...(list && item && { [list]: formats.filterOf(item)(side[list], `${field}.${list}`) }),
    ...(!!side.ports && {
      ports: formats.filterOf(formats.port)(side.ports, `${field}.ports`),
    }),
  };
};

/** A side from MACs, addresses or networks, whichever the entries are. */
export function newSide(
  typed: readonly string[] | null,
  field: string,
  isMacRule: boolean,
): Fields {
  const entries = formats.filterOf(formats.trimmed)(typed, field);
  if (isMacRule) return { type: 'CLIENT_MAC', specific_mac_addresses: entries };
  if (entries.some((entry) => !ip.parseSpan(entry) && parseMac(entry))) {
    throw new ToolError('invalid', 'A rule on MAC addresses needs the network that they are in.');
  }
  return entries.some((entry) => ip.parseSpan(entry))
    ? { type: 'IP_OR_SUBNET', ips_or_subnets: entries }
    : { type: 'NETWORK', network_ids: entries };
}

/** The entries that a side matches on. */
export function entriesOf(side: Fields): string[] {
  const [list] = LISTS[String(side.type)] ?? [];
  return list ? valuesAt(side, list) : [];
}
