import { type Fields, itemsIn, recordsIn, textOf, valueAt } from '../../../../common/json.js';
import { gatewayOf } from '../../addresses/ip.js';
import { parsePorts } from '../../addresses/ports.js';
import { addressesOf, UNKNOWN_WAN_ADDRESS } from '../flows.js';
import { range, type Ranges, union } from '../ranges.js';
import type { Network, Zone } from '../site-model.js';

interface Group {
  readonly holdsPorts: boolean;
  /** Undefined if one of them is neither an address nor a port. */
  readonly members?: Ranges;
}

/** The records that rules name, each under all its ids in every API. */
export interface NamedRecords {
  readonly zones: ReadonlyMap<string, Zone>;
  readonly networks: ReadonlyMap<string, Network>;
  readonly groups: ReadonlyMap<string, Group>;
}

type Lists = Partial<Record<'zones' | 'networks' | 'groups' | 'devices', readonly Fields[]>>;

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
  const zones = byEveryId(lists.zones, (zone): Zone => {
    const kind = ZONE_KINDS.get(zone.zone_key) ?? 'custom';
    return { id: textOf(zone._id), name: textOf(zone.name), kind };
  });
  const zoneOf = (network: Fields, kind: Network['kind']): Zone | undefined => {
    const ids = idsOf(network);
    const holder = lists.zones?.find((zone) =>
      textsIn(zone.network_ids).some((id) => ids.includes(id)),
    );
    // The network's own field goes first, because that is what a planned move changes.
    return (
      zones.get(textOf(network.firewall_zone_id)) ??
      zones.get(textOf(holder?._id)) ??
      [...zones.values()].find((zone) => zone.kind === USUAL_ZONES[kind])
    );
  };
  const gateway = lists.devices?.find(isGateway);
  const networks = byEveryId(lists.networks, (record) => {
    const network = decodeNetwork(record, gateway);
    return { ...network, zone: zoneOf(record, network.kind) };
  });
  return { zones, networks, groups: byEveryId(lists.groups, decodeGroup) };
}

export function wanAddressesOf(devices: readonly Fields[] = []): Ranges {
  const uplinks = devices.flatMap((device) => uplinksOf(device));
  const known = union(uplinks.map((uplink) => addressesOf(valueAt(uplink, 'ip'))));
  return known.length > 0 ? known : UNKNOWN_WAN_ADDRESS;
}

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

function uplinksOf(device: Fields): unknown[] {
  return Object.keys(device).flatMap((field) => (/^wan\d$/.test(field) ? [device[field]] : []));
}

function isGateway(device: Fields): boolean {
  return uplinksOf(device).length > 0;
}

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

function decodeNetwork(record: Fields, gateway: Fields = {}): Network {
  const kind = NETWORK_KINDS.get(record.purpose) ?? 'lan';
  const hasHosts = record.enabled !== false && kind !== 'wan';
  const ipv6 = record.ipv6_interface_type === 'static' ? record.ipv6_subnet : undefined;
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
    isRoutedByGateway,
    isIsolated: record.network_isolation_enabled === true,
    hasInternet: record.internet_access_enabled !== false,
  };
}

function decodeGroup({ group_type, group_members }: Fields): Group {
  const holdsPorts = group_type === 'port-group';
  return { holdsPorts, members: (holdsPorts ? portsIn : addressesIn)(textsIn(group_members)) };
}
