import { chunk } from 'es-toolkit/array';
import { once } from 'es-toolkit/function';
import { type Fields, fieldsIn, numberOf, recordsIn, textOf } from '../../../../common/json.js';
import { memoizeWeakly } from '../../../../common/memoize-weakly.js';
import { addressesOf, IPV4, IPV6 } from '../flows.js';
import { difference, intersection, overlap, type Ranges, union } from '../ranges.js';
import type { Client, Network, SwitchPort, Wlan } from '../site-model.js';
import { isGateway, type NamedRecords, textsIn } from './named-records.js';

export function decodeWlan(wlan: Fields, named: NamedRecords): Wlan {
  const keys = wlan.private_preshared_keys_enabled ? recordsIn(wlan.private_preshared_keys) : [];
  const networks = (keys.length > 0 ? keys : [wlan]).flatMap(
    ({ networkconf_id }) => named.networks.get(textOf(networkconf_id)) ?? [],
  );
  return {
    id: textOf(wlan._id),
    name: textOf(wlan.name),
    networks: [...new Set(networks)],
    isGuest: wlan.is_guest === true,
    isolatesClients: wlan.l2_isolation === true,
  };
}

/** A port has its profile's settings, if it names one, and is in the default network unless they say otherwise. */
export function decodePorts(
  named: NamedRecords,
  devices: readonly Fields[] = [],
  profiles: readonly Fields[] = [],
): SwitchPort[] {
  const usual = [...named.networks.values()].find(({ isDefault }) => isDefault);
  const profileWith = new Map(
    profiles.flatMap((each) => textsIn([each._id, each.legacy_id]).map((id) => [id, each])),
  );
  return devices.flatMap((device) => {
    const overrides = new Map(
      [
        ...recordsIn(device.port_table).map(({ port_idx }): Fields => ({ port_idx })),
        ...recordsIn(device.port_overrides),
      ]
        .filter(({ port_idx }) => port_idx)
        .map((port) => [textOf(port.port_idx), port]),
    );
    return [...overrides].map(([index, own]) => {
      const profile = profileWith.get(textOf(own.portconf_id));
      const isOff = [own, profile].some((settings) => settings && admitsNobody(settings));
      const network = named.networks.get(textOf((profile ?? own).native_networkconf_id)) ?? usual;
      return {
        id: `${macOf(device)}/${index}`,
        name: `${textOf(device.name) || macOf(device)} port ${index}`,
        network: isOff ? undefined : network,
        isOff,
        isIsolated: (profile?.isolation ?? own.isolation) === true,
      };
    });
  });
}

export function decodeDevice(device: Fields, named: NamedRecords): Client {
  const { uplink_mac, uplink_remote_port } = fieldsIn(device.uplink);
  const isSwitch = device.type === 'usw';
  // A switch that reports no capabilities may have any.
  const isUntold = !device.type || (isSwitch && !device.switch_caps);
  const capacity = numberOf(fieldsIn(device.switch_caps).max_custom_mac_acls) ?? 0;
  return {
    ...placed(named, [device.ip]),
    mac: macOf(device),
    macs: [macOf(device)],
    name: textOf(device.name) || macOf(device),
    isConnected: true,
    isWired: true,
    uplink: uplinkOf(uplink_mac, uplink_remote_port),
    isGateway: isGateway(device),
    isSwitch,
    hasAcls: isUntold && !isGateway(device) ? undefined : isSwitch && capacity > 0,
  };
}

/** So many are decoded in a few milliseconds. */
const CLIENTS_IN_A_PART = 1_000;

/**
 * The clients in parts, each decoded on its first call. The connected ones come first. An offline one
 * is taken to come back where it last was.
 */
export function decodeClients(
  named: NamedRecords,
  wlans: readonly Wlan[],
  connected: readonly Fields[] = [],
  known: readonly Fields[] = [],
): (() => Client[])[] {
  const stored = new Map(known.map((record) => [macOf(record), record]));
  const online = new Map(connected.map((record) => [macOf(record), record]));
  const inUse = new Set(connected.map(({ ip }) => ip));
  const wlanWith = new Map(wlans.flatMap((wlan) => [wlan.id, wlan.name].map((key) => [key, wlan])));
  const decode = (mac: string): Client => {
    const connection = online.get(mac);
    const record = stored.get(mac) ?? {};
    // To merge the two records instead would take most of the time on a large site.
    const holderOf = (field: string): Fields => (field in record ? record : (connection ?? record));
    const read = (field: string): unknown => holderOf(field)[field];
    const now = connection ?? record;
    const reserved = read('use_fixedip') ? read('fixed_ip') : undefined;
    const last = connection || inUse.has(record.last_ip) ? undefined : record.last_ip;
    const home =
      connection?.network_id ||
      overrideOf(holderOf('virtual_network_override_enabled')) ||
      read('last_connection_network_id') ||
      record.network_id;
    const place = placed(
      named,
      [connection?.ip, reserved, last],
      named.networks.get(textOf(home)),
      !connection?.ip,
    );
    return {
      addresses: place.addresses,
      address: place.address,
      network: place.network,
      mac,
      macs: [mac],
      name: textOf(read('name')) || textOf(read('hostname')) || mac,
      wlan: now.is_wired
        ? undefined
        : (wlanWith.get(textOf(now.wlanconf_id)) ?? wlanWith.get(textOf(now.essid))),
      hostname: textOf(read('hostname')) || undefined,
      isConnected: !!connection,
      isWired: now.is_wired === true,
      isReserved: !!place.address && overlap(place.address, addressesOf(reserved)),
      isBlocked: read('blocked') === true,
      isUnauthorized: connection?.is_guest === true && connection.authorized === false,
      uplink: now.is_wired ? uplinkOf(now.sw_mac, now.sw_port) : uplinkOf(now.ap_mac),
    };
  };
  const macs = [...online.keys(), ...[...stored.keys()].filter((mac) => !online.has(mac))];
  return chunk(macs, CLIENTS_IN_A_PART).map((part) => once(() => part.map(decode)));
}

/** The network that a client is put in wherever it connects. */
export function overrideOf(client: Fields = {}): string {
  return client.virtual_network_override_enabled ? textOf(client.virtual_network_override_id) : '';
}

/** An address in use outranks `home`, because consoles misreport a client's network. */
function placed(
  named: NamedRecords,
  candidates: readonly unknown[],
  home?: Network,
  staysHome = false,
): Pick<Client, 'addresses' | 'address' | 'network'> {
  for (const address of candidates.filter(Boolean).map(addressesOf)) {
    const holds = ({ addresses }: Network): boolean => overlap(addresses, address);
    const network =
      home && (staysHome || holds(home)) ? home : [...named.networks.values()].find(holds);
    if (!network || !holds(network)) continue;
    const others = overlap(address, IPV4) ? intersection(hostsIn(network), IPV6) : [];
    return { address, addresses: union([address, others]), network };
  }
  return { addresses: home ? hostsIn(home) : [], network: home };
}

const hostsIn = memoizeWeakly(({ addresses, gatewayAddresses }: Network): Ranges =>
  difference(addresses, gatewayAddresses),
);

function uplinkOf(mac: unknown, port?: unknown): Client['uplink'] {
  return mac ? { mac: macOf({ mac }), port: numberOf(port) } : undefined;
}

function macOf({ mac }: Fields): string {
  return textOf(mac).toLowerCase();
}

/** The console ignores `forward: disabled` by itself. */
function admitsNobody(settings: Fields): boolean {
  return (
    settings.port_security_enabled === true &&
    textsIn(settings.port_security_mac_address).length === 0
  );
}
