import { type Fields, parseMac, textOf, ToolError } from '../../../../index.js';
import {
  formats,
  objectOf,
  refuse,
  type Selectors,
  valuesAt,
  withSelectorType,
} from '../../core/index.js';
import * as ip from '../../addresses/ip.js';

/** An empty list matches everything. */
const SELECTORS: Selectors = {
  typeField: 'type',
  fields: {
    NETWORK: ['network_ids'],
    IP_OR_SUBNET: ['ips_or_subnets'],
    CLIENT_MAC: ['specific_mac_addresses'],
  },
};

export const aclSide = objectOf({
  network_ids: formats.filterOf(formats.trimmed),
  ips_or_subnets: formats.filterOf(
    formats.span('an IPv4 address or subnet', ['address', 'subnet'], 'ipv4'),
  ),
  specific_mac_addresses: formats.filterOf(formats.macAddress),
  mac_mask: formats.macAddress,
  ports: formats.filterOf(formats.port),
});

export function completeSide(name: string, asked: Fields, stored: unknown): Fields {
  const side = withSelectorType(SELECTORS, name, asked, stored);
  const list = listOf(side);
  if (list && !side[list]) refuse(`${name} needs ${list}. An empty list matches everything.`);
  return side;
}

function listOf(side: Fields): string | undefined {
  return SELECTORS.fields[textOf(side.type)]?.[0];
}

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
  const list = listOf(side);
  return list ? valuesAt(side, list) : [];
}
