import { type Fields, textOf } from '../../../index.js';
import { bareName, memoizeWeakly } from '../../../internal.js';
import type { Span } from '../addresses/ip.js';
import {
  addressesOf,
  ANY_ADDRESS,
  type Client,
  difference,
  type Endpoint,
  intersection,
  IPV4,
  isOutside,
  isSingle,
  locate,
  type Network,
  PRIVATE_ADDRESSES,
  type Ranges,
  type SiteModel,
  union,
} from '../model/index.js';
import { formatAddresses } from './words/address-text.js';
import {
  isDevice,
  listToolOfHost,
  listToolOfNetwork,
  maySee,
  type SiteView,
} from './site/site-view.js';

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

const internetOf = memoizeWeakly((model: SiteModel) =>
  locate(model, PUBLIC_ADDRESSES).filter(isOutside),
);

const gatewayOf = memoizeWeakly((model: SiteModel) =>
  locate(model, ANY_ADDRESS).filter(({ isGateway }) => isGateway),
);

/** The public addresses that are not the site's own. */
export function internetEnd({ model }: SiteView): End {
  const endpoints = internetOf(model);
  return { kind: 'internet', id: 'internet', label: 'the internet', endpoints, assumed: [] };
}

/** The gateway, at its address in each network and on each WAN. */
export function gatewayEnd({ model }: SiteView): End {
  const endpoints = gatewayOf(model);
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
    label: bareName(network.name),
    endpoints: hostsOf(network),
    assumed: [],
    listTool: listToolOfNetwork(view, network),
  };
}

export function ssidEnd(view: SiteView, record: Fields): End {
  const wlan = view.model.wlans.find(({ id }) => id === record._id);
  const label = labelOfSsid(textOf(record.name));
  const assumed = [
    record.enabled === false && `${label} is switched off. The answer holds once it is on.`,
    record.security === 'wpaeap' && `RADIUS puts no client of ${label} in another VLAN.`,
  ];
  return {
    kind: 'ssid',
    id: `ssid:${textOf(record._id)}`,
    label,
    endpoints: (wlan?.networks ?? []).flatMap(hostsOf).map((hosts) => ({ ...hosts, wlan })),
    assumed: assumed.filter((sentence) => sentence !== false),
    listTool: 'list_wlans',
  };
}

/** It always says what it is, since a network often has the same name. */
export function labelOfSsid(name: string): string {
  return `${/wi-?fi/i.test(name) ? 'SSID' : 'Wi-Fi'} ${bareName(name)}`;
}

export function zoneEnd(view: SiteView, record: Fields): End {
  const zone = view.model.zones.find(({ id }) => id === record._id);
  if (zone?.kind === 'external') return internetEnd(view);
  if (zone?.kind === 'gateway') return gatewayEnd(view);
  return {
    kind: 'zone',
    id: `zone:${textOf(record._id)}`,
    label: `zone ${bareName(textOf(record.name))}`,
    endpoints: view.model.networks.filter((each) => each.zone?.id === record._id).flatMap(hostsOf),
    assumed: [],
    listTool: 'list_firewall_zones',
  };
}

export function hostEnd(view: SiteView, host: Client): End {
  if (host.isGateway) return gatewayEnd(view);
  const kind = isDevice(view, host) ? 'device' : 'client';
  const endpoints = host.network
    ? [host].filter(({ addresses }) => addresses.length > 0)
    : placesOpenTo(view, host).map((place) => ({ ...place, macs: host.macs }));
  return {
    kind,
    id: `${kind}:${host.mac}`,
    label: labelOf(host),
    endpoints,
    assumed: assumedOf(host, endpoints),
    listTool: listToolOfHost(view, host),
  };
}

/** A client in no known network comes back on its Wi-Fi, or as a guest again. Any other may be anywhere. */
function placesOpenTo({ model, records }: SiteView, { mac, wlan, isWired }: Client): Endpoint[] {
  const wasGuest = !isWired && records.known?.some((each) => each.mac === mac && each.is_guest);
  const wlans = wlan ? [wlan] : model.wlans.filter(({ isGuest }) => wasGuest && isGuest);
  const onWifi = wlans.flatMap((each) =>
    each.networks.flatMap(hostsOf).map((place) => ({ ...place, wlan: each })),
  );
  if (onWifi.length > 0) return onWifi;
  const lans = model.networks.filter(({ kind }) => ['lan', 'guest'].includes(kind));
  return lans.flatMap(hostsOf).map((place) => ({ ...place, wlan }));
}

export function labelOf({ name, address }: Client): string {
  return address ? `${bareName(name)} (${formatAddresses(address).join()})` : bareName(name);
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
  const host = located[0]?.isGateway ? undefined : hostAt(view, addresses);
  if (!host) return end;
  const endpoints = [{ ...host, addresses: intersection(host.addresses, addresses) }];
  const listTool = listToolOfHost(view, host);
  return { ...end, endpoints, ...(maySee(view, listTool) && { label: labelOf(host), listTool }) };
}

/** The one that is connected comes first in its list, and so counts. */
const byAddress = memoizeWeakly(
  (hosts: readonly Client[]) =>
    new Map(
      hosts
        .filter(({ address, isConnected, isReserved }) => address && (isConnected || isReserved))
        .map((host) => [host.address?.[0]?.[0], host] as const)
        .reverse(),
    ),
);

/** The host that uses an address now, or for which it is reserved. */
export function hostAt({ model }: SiteView, address: Ranges): Client | undefined {
  if (!isSingle(address)) return undefined;
  const key = address[0]?.[0];
  return byAddress(model.devices).get(key) ?? byAddress(model.clients).get(key);
}

function hostsOf(network: Network): Endpoint[] {
  const addresses = difference(network.addresses, network.gatewayAddresses);
  return addresses.length > 0 ? [{ addresses, network }] : [];
}

function assumedOf(
  { name, address, network, isConnected, isReserved }: Client,
  places: readonly Endpoint[],
): string[] {
  if (!address) {
    const where = network
      ? 'its network'
      : places.length > 1
        ? 'any network that it can join'
        : 'the one network that it can join';
    return [`${bareName(name)} has no known address, so it may have any in ${where}.`];
  }
  if (isConnected) return [];
  return [
    `${bareName(name)} is offline, and comes back with its ${isReserved ? 'reserved' : 'last'} address.`,
  ];
}
