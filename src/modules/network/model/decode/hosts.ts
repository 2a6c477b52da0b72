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
    ...placed(named, [addressesOf(device.ip)]),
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

/** An address in use outranks `home`, because consoles misreport a client's network. */
export function placed(
  named: NamedRecords,
  candidates: readonly Ranges[],
  home?: Network,
  staysHome = false,
): Pick<Client, 'addresses' | 'address' | 'network'> {
  for (const address of candidates) {
    if (address.length === 0) continue;
    const holds = ({ addresses }: Network): boolean => overlap(addresses, address);
    const network =
      home && (staysHome || holds(home)) ? home : [...named.networks.values()].find(holds);
    if (!network || !holds(network)) continue;
    const others = overlap(address, IPV4) ? ipv6HostsIn(network) : [];
    return { address, addresses: others.length > 0 ? union([address, others]) : address, network };
  }
  return { addresses: home ? hostsIn(home) : [], network: home };
}

const hostsIn = memoizeWeakly(({ addresses, gatewayAddresses }: Network): Ranges =>
  difference(addresses, gatewayAddresses),
);

const ipv6HostsIn = memoizeWeakly((network: Network) => intersection(hostsIn(network), IPV6));

export function uplinkOf(mac: unknown, port?: unknown): Client['uplink'] {
  return mac ? { mac: macOf({ mac }), port: numberOf(port) } : undefined;
}

export function macOf({ mac }: Fields): string {
  return textOf(mac).toLowerCase();
}

/** The console ignores `forward: disabled` by itself. */
export function admitsNobody(settings: Fields): boolean {
  return (
    settings.port_security_enabled === true &&
    textsIn(settings.port_security_mac_address).length === 0
  );
}
