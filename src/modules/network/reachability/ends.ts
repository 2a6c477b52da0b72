import { type Fields, textOf } from '../../../index.js';
import type { Span } from '../addresses/ip.js';
import { ANY_ADDRESS, IPV4, PRIVATE_ADDRESSES } from '../model/flows.js';
import { addressesOf, type Endpoint, locate, type Network, union } from '../model/index.js';
import { difference, intersection, overlap } from '../model/ranges.js';
import {
  type Host,
  hostsIn,
  listToolOfNetwork,
  maySee,
  networksOfWlan,
  networkWithId,
  type SiteView,
} from './site-view.js';

/** One end of a connection, as a person would name it. */
export interface End {
  readonly kind:
    'client' | 'device' | 'network' | 'ssid' | 'zone' | 'address' | 'internet' | 'gateway' | 'any';
  /** Such as `network:ID` or `client:MAC`. `findEnd` takes it, also after a rename. */
  readonly id: string;
  /** For a sentence: `NAS (192.168.1.20)`, `IoT`, `the internet`. */
  readonly label: string;
  /** Empty if the site gives it no address, as for a network that another router serves. */
  readonly endpoints: readonly Endpoint[];
  /** Sentences that say what was taken for granted to place it. */
  readonly assumed: readonly string[];
  /** The tool that lists the record which the label names. */
  readonly listTool?: string;
}

/** This host, shared by a provider, loopback, link-local, and multicast with what lies above it. */
const UNROUTED = ['0.0.0.0/8', '100.64.0.0/10', '127.0.0.0/8', '169.254.0.0/16', '224.0.0.0/3'];
export const PUBLIC_ADDRESSES = union([
  difference(IPV4, union([PRIVATE_ADDRESSES, ...UNROUTED.map(addressesOf)])),
  addressesOf('2000::/3'),
]);

const isOutside = ({ network, isGateway }: Endpoint): boolean => !network && !isGateway;

/** The public addresses that are not the site's own. */
export function internetEnd({ model }: SiteView): End {
  const endpoints = locate(model, PUBLIC_ADDRESSES).filter(isOutside);
  return { kind: 'internet', id: 'internet', label: 'the internet', endpoints, assumed: [] };
}

/** The gateway, at its address in each network and on each WAN. */
export function gatewayEnd({ model }: SiteView): End {
  const endpoints = locate(model, ANY_ADDRESS).filter(({ isGateway }) => isGateway);
  return { kind: 'gateway', id: 'gateway', label: 'the gateway', endpoints, assumed: [] };
}

export function anyEnd(view: SiteView): End {
  const inside = locate(view.model, ANY_ADDRESS).filter((place) => !isOutside(place));
  const endpoints = [...inside, ...internetEnd(view).endpoints];
  return { kind: 'any', id: 'any', label: 'any host', endpoints, assumed: [] };
}

/** The hosts of a network. Its gateway is not one of them. */
export function networkEnd(view: SiteView, network: Network): End {
  if (network.kind === 'wan') return internetEnd(view);
  return {
    kind: 'network',
    id: `network:${network.id}`,
    label: network.name,
    endpoints: hostsOf(network),
    assumed: [],
    listTool: listToolOfNetwork(view, network),
  };
}

export function ssidEnd(view: SiteView, record: Fields): End {
  const wlan = view.model.wlans.find(({ id }) => id === record._id);
  const label = `Wi-Fi ${textOf(record.name)}`;
  const assumed = [
    record.enabled === false && `${label} is switched off. The answer holds once it is on.`,
    record.security === 'wpaeap' && `RADIUS puts no client of ${label} in another VLAN.`,
  ];
  return {
    kind: 'ssid',
    id: `ssid:${textOf(record._id)}`,
    label,
    endpoints: networksOfWlan(view, record)
      .flatMap(hostsOf)
      .map((hosts) => ({ ...hosts, wlan })),
    assumed: assumed.filter((sentence) => sentence !== false),
    listTool: 'list_wlans',
  };
}

export function zoneEnd(view: SiteView, record: Fields): End {
  const zone = view.model.zones.find(({ id }) => id === record._id);
  if (zone?.kind === 'external') return internetEnd(view);
  if (zone?.kind === 'gateway') return gatewayEnd(view);
  return {
    kind: 'zone',
    id: `zone:${textOf(record._id)}`,
    label: `zone ${textOf(record.name)}`,
    endpoints: view.model.networks.filter((each) => each.zone?.id === record._id).flatMap(hostsOf),
    assumed: [],
    listTool: 'list_firewall_zones',
  };
}

/** A client whose address is not in its network, or is not known, may have any address there. */
export function hostEnd(view: SiteView, host: Host): End {
  const { model } = view;
  const { kind, mac, name, record, listTool } = host;
  const located = locate(model, union(host.addresses.map(addressesOf)));
  if (kind === 'device' && located.some(({ isGateway }) => isGateway)) return gatewayEnd(view);

  const home = networkWithId(
    view,
    (record.virtual_network_override_enabled && record.virtual_network_override_id) ||
      record.network_id ||
      record.last_connection_network_id,
  );
  const placed = located.filter(
    ({ network, isGateway }) => network && !isGateway && (network === home || !home),
  );
  const lans = model.networks.filter(({ kind: sort }) => sort === 'lan' || sort === 'guest');
  const places = placed.length > 0 ? placed : (home ? [home] : lans).flatMap(hostsOf);
  const wlan = record.is_wired
    ? undefined
    : model.wlans.find(({ id, name: ssid }) => id === record.wlanconf_id || ssid === record.essid);
  const shown = host.addresses.filter((address) =>
    placed.some(({ addresses }) => overlap(addresses, addressesOf(address))),
  );
  return {
    kind,
    id: `${kind}:${mac}`,
    label: shown.length > 0 ? `${name} (${shown.join(', ')})` : name,
    endpoints: places.map((place) => ({ ...place, macs: [mac], wlan })),
    assumed: assumedOf(host, placed.length > 0, !!home),
    listTool,
  };
}

/** One address stands for the host that has it, so that rules on its MAC and its Wi-Fi count. */
export function addressEnd(view: SiteView, { text, form }: Span): End {
  const addresses = addressesOf(text);
  const located = locate(view.model, addresses);
  const end: End = { kind: 'address', id: text, label: text, endpoints: located, assumed: [] };
  if (form !== 'address') {
    // A subnet means its hosts, as the name of its network does.
    const hosts = located.filter(({ isGateway }) => !isGateway);
    return hosts.length > 0 ? { ...end, endpoints: hosts } : end;
  }
  const host = located[0]?.isGateway ? undefined : hostAt(view, text);
  const held =
    host && hostEnd(view, host).endpoints.find((each) => overlap(each.addresses, addresses));
  if (!host || !held) return end;
  const endpoints = [{ ...held, addresses: intersection(held.addresses, addresses) }];
  if (!maySee(view, host.listTool)) return { ...end, endpoints };
  return { ...end, endpoints, label: `${host.name} (${text})`, listTool: host.listTool };
}

/** The host that uses an address now, or for which it is reserved. */
export function hostAt(view: SiteView, address: string): Host | undefined {
  return hostsIn(view).find(
    ({ addresses, isOnline, record }) =>
      (isOnline || record.use_fixedip) && addresses.includes(address),
  );
}

function hostsOf(network: Network): Endpoint[] {
  const addresses = difference(network.addresses, network.gatewayAddresses);
  return addresses.length > 0 ? [{ addresses, network }] : [];
}

function assumedOf(
  { name, isOnline, record }: Host,
  isPlaced: boolean,
  hasHome: boolean,
): string[] {
  if (!isPlaced) {
    const where = hasHome ? 'its network' : 'any network';
    return [`${name} has no known address, so it may have any in ${where}.`];
  }
  if (isOnline) return [];
  return [
    `${name} is offline, and comes back with its ${record.use_fixedip ? 'reserved' : 'last'} address.`,
  ];
}
