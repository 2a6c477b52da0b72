import {
  type Fields,
  fieldsIn,
  itemsIn,
  numberOf,
  recordsIn,
  textOf,
} from '../../../../common/json.js';
import { memoizeWeakly } from '../../../../common/memoize-weakly.js';
import { gatewayOf } from '../../addresses/ip.js';
import { parsePorts } from '../../addresses/ports.js';
import { addressesOf, PRIVATE_ADDRESSES, UNKNOWN_WAN_ADDRESS } from '../flows.js';
import { memoizeOn } from '../memoize-on.js';
import { range, type Ranges, union } from '../ranges.js';
import type { Network, SiteModel, Zone } from '../site-model.js';

interface Group {
  readonly holdsPorts: boolean;
  /** Undefined if one of them is neither an address nor a port. */
  readonly members?: Ranges;
}

export interface Lookup<T> {
  get(id: string): T | undefined;
  /** Each once for each of its ids. */
  values(): Iterable<T>;
}

/** The records that rules name, each under all its ids in every API. The same record gives the same object. */
export interface NamedRecords {
  readonly zones: Lookup<Zone>;
  readonly networks: Lookup<Network>;
  readonly groups: Lookup<Group>;
  readonly wanAddresses: Ranges;
  readonly hotspot: SiteModel['hotspot'];
}

type List = readonly Fields[];
type Lists = Partial<Record<'zones' | 'networks' | 'groups' | 'devices' | 'settings', List>>;

/** Some consoles call the first two `lan` and `wan`. */
const ZONE_KINDS = new Map<unknown, Zone['kind']>([
  ['lan', 'internal'],
  ['wan', 'external'],
  ...(['internal', 'external', 'gateway', 'vpn', 'hotspot', 'dmz'] as const).map(
    (kind) => [kind, kind] as const,
  ),
]);

const NETWORK_KINDS = new Map<unknown, Network['kind']>([
  ['guest', 'guest'],
  ['wan', 'wan'],
  ['vpn-client', 'wan'],
  ['remote-user-vpn', 'vpn'],
  ['site-vpn', 'vpn'],
]);

const USUAL_ZONES = { lan: 'internal', guest: 'hotspot', vpn: 'vpn', wan: 'external' };

export function decodeNamedRecords(lists: Lists): NamedRecords {
  const portal = lists.settings?.find(({ key }) => key === 'guest_access');
  return decodeLists(
    lists.zones,
    lists.networks,
    lists.groups,
    portal,
    ...(lists.devices?.filter(isGateway) ?? []),
  );
}

const decodeLists = memoizeOn(
  (
    zoneList?: List,
    networkList?: List,
    groups?: List,
    portal?: Fields,
    ...gateways: Fields[]
  ): NamedRecords => {
    const zones = byEveryId(zoneList, decodeZone);
    const zoneOf = (network: Fields): Zone | undefined => {
      const ids = idsOf(network);
      const holder = zoneList?.find((zone) =>
        textsIn(zone.network_ids).some((id) => ids.includes(id)),
      );
      // The network's own field goes first, because that is what a planned move changes.
      return (
        zones.get(textOf(network.firewall_zone_id)) ??
        zones.get(textOf(holder?._id)) ??
        [...zones.values()].find((zone) => zone.kind === USUAL_ZONES[kindOf(network)])
      );
    };
    return {
      zones,
      networks: byEveryId(networkList, (each) => networkOf(each, zoneOf(each), gateways[0])),
      groups: byEveryId(groups, decodeGroup),
      wanAddresses: wanAddressesOf(...gateways),
      hotspot: hotspotOf(portal),
    };
  },
);

/** One section of the site's settings. It has no record until it is first written. */
export function sectionOf(settings: List, name: string): Fields {
  return settings.find(({ key }) => key === name) ?? {};
}

const hotspotOf = memoizeOn((portal: Fields = {}): SiteModel['hotspot'] => {
  const subnets = (prefix: string): Ranges[] =>
    Object.keys(portal).flatMap((field) =>
      field.startsWith(prefix) ? [addressesOf(portal[field])] : [],
    );
  const restricted = subnets('restricted_subnet_');
  return {
    allowed: union(subnets('allowed_subnet_')),
    restricted: restricted.length > 0 ? union(restricted) : PRIVATE_ADDRESSES,
  };
});

const wanAddressesOf = memoizeOn((...devices: Fields[]): Ranges => {
  const known = union(devices.flatMap(wanPortsOf).map(({ ip }) => addressesOf(ip)));
  return known.length > 0 ? known : UNKNOWN_WAN_ADDRESS;
});

/** The non-empty texts of a list. */
export function textsIn(list: unknown): string[] {
  return itemsIn(list).map(textOf).filter(Boolean);
}

/** Undefined if an entry cannot be read. */
export function addressesIn(entries: readonly unknown[]): Ranges | undefined {
  const sets = entries.map(addressesOf);
  return sets.every((set) => set.length > 0) ? union(sets) : undefined;
}

/** Undefined if an entry cannot be read. */
export function portsIn(entries: readonly unknown[]): Ranges | undefined {
  if (entries.length === 0) return [];
  const ports = parsePorts(entries.map(textOf).join());
  return ports && union(ports.map(({ start, stop }) => range(start, stop)));
}

export function wanPortsOf(device: Fields): Fields[] {
  const keys = Object.keys(device).filter((key) => /^wan\d$/.test(key));
  return keys.map((key) => fieldsIn(device[key]));
}

export const isGateway = memoizeWeakly((device: Fields) => wanPortsOf(device).length > 0);

function idsOf({ _id, external_id, legacy_id }: Fields): string[] {
  return textsIn([_id, external_id, legacy_id]);
}

function byEveryId<T>(
  records: readonly Fields[] = [],
  decode: (record: Fields) => T,
): Map<string, T> {
  return new Map(
    records.flatMap((record) => {
      const decoded = decode(record);
      return idsOf(record).map((id) => [id, decoded] as const);
    }),
  );
}

const decodeZone = memoizeWeakly(({ _id, name, zone_key }: Fields): Zone => ({
  id: textOf(_id),
  name: textOf(name),
  kind: ZONE_KINDS.get(zone_key) ?? 'custom',
}));

function kindOf({ purpose }: Fields): Network['kind'] {
  return NETWORK_KINDS.get(purpose) ?? 'lan';
}

const networkOf = memoizeOn(decodeNetwork);

function decodeNetwork(record: Fields, zone?: Zone, gateway: Fields = {}): Network {
  const kind = kindOf(record);
  const hasHosts = record.enabled !== false && kind !== 'wan';
  const isDelegated =
    hasHosts && ['pd', 'single_network'].includes(textOf(record.ipv6_interface_type));
  const delegated = isDelegated ? standInPrefix(textOf(record._id)) : undefined;
  const ipv6 = record.ipv6_interface_type === 'static' ? record.ipv6_subnet : delegated;
  const subnets = hasHosts ? [record.ip_subnet, ipv6] : [];
  const remote = hasHosts ? textsIn(record.remote_vpn_subnets) : [];
  const isRoutedByGateway = record.purpose !== 'vlan-only' && record.gateway_type !== 'switch';
  // The gateway has another MAC address in each network.
  const port = recordsIn(gateway.network_table).find(({ _id }) => _id === record._id);
  return {
    id: textOf(record._id),
    name: textOf(record.name),
    kind,
    addresses: union([...subnets, ...remote].map(addressesOf)),
    gatewayAddresses: isRoutedByGateway ? union(subnets.map(gatewayOf).map(addressesOf)) : [],
    gatewayMac: textOf(port?.mac ?? gateway.mac).toLowerCase() || undefined,
    delegatedPrefix: delegated === undefined ? undefined : addressesOf(delegated),
    vlan: record.vlan_enabled === false ? undefined : numberOf(record.vlan),
    isDefault: record.attr_hidden_id === 'LAN',
    routingSwitch: (record.gateway_type === 'switch' && textOf(record.gateway_device)) || undefined,
    isRoutedByGateway,
    isIsolated: record.network_isolation_enabled === true,
    hasInternet: record.internet_access_enabled !== false,
    zone,
  };
}

/** A prefix from the range for documentation, the same for a network before and after a plan. */
function standInPrefix(id: string): string {
  const hash = id
    .split('')
    .reduce((sum, letter) => BigInt.asUintN(44, sum * 131n + BigInt(letter.charCodeAt(0))), 0n);
  const digits = hash.toString(16).padStart(11, '0');
  return `3fff:${digits.slice(0, 3)}:${digits.slice(3, 7)}:${digits.slice(7, 11)}::1/64`;
}

const decodeGroup = memoizeWeakly(({ group_type, group_members }: Fields): Group => {
  const holdsPorts = group_type === 'port-group';
  return { holdsPorts, members: (holdsPorts ? portsIn : addressesIn)(textsIn(group_members)) };
});
