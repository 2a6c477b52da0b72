import { type AccessChange, mapPausing, type Pausable } from '../../../../internal.js';
import { isOpening } from '../../model/difference/direction.js';
import { addressesAt, type Place } from '../../model/difference/places.js';
import {
  type Endpoint,
  intersection,
  IPV4,
  IPV6,
  overlap,
  range,
  reach,
  type SiteModel,
  sizeOf,
  TCP,
  UDP,
  union,
} from '../../model/index.js';
import { MANAGEMENT_PORTS } from '../management-ports.js';
import { portsOf, type Service } from '../words/words.js';
import type { AccessEntry } from './merge.js';
import { isHosts } from './places.js';
import { UPNP } from './upnp.js';

type Conditions = NonNullable<AccessChange['conditions']>;

/** Without DNS, DHCP or the web, a client is as good as offline. */
const VITAL_PORTS = { gateway: union([range(53), range(67)]), internet: range(443) };
const HALF_OF_ALL_PORTS = 32_768n;

const isFromInternet = ({ from }: AccessEntry): boolean => from[0]?.kind === 'internet';

/** Which values of MCP_UNIFI_APPROVAL_WHEN these entries meet. What is unknown counts. */
export function conditionsOf(before: SiteModel, entries: readonly AccessEntry[]): Conditions {
  const opened = entries.filter(({ direction }) => isOpening(direction));
  const closed = entries.filter(({ direction }) => !isOpening(direction));
  return [
    opened.some(isFromInternet) && ('opens-to-internet' as const),
    opened.some(joinsNetworks) && ('opens-between-networks' as const),
    closed.some((entry) => cutsOff(before, entry)) && ('cuts-off-clients' as const),
  ].filter((condition) => condition !== false);
}

/** A host that changes networks counts as coming from its old one. */
function joinsNetworks({ from, to }: AccessEntry): boolean {
  const networksOf = (places: readonly Place[]): (string | undefined)[] =>
    places
      .filter(({ kind }) => kind === 'network' || kind === 'hosts')
      .flatMap(({ before, after }) => [...before, ...after].map(({ network }) => network?.id));
  const [sources, targets] = [networksOf(from), networksOf(to)];
  return sources.length > 0 && targets.length > 0 && new Set([...sources, ...targets]).size > 1;
}

function cutsOff(before: SiteModel, { from, to, source, services }: AccessEntry): boolean {
  const kind = to[0]?.kind;
  const vital = kind === 'gateway' || kind === 'internet' ? VITAL_PORTS[kind] : [];
  const isSevere =
    hasMostPorts(services) || [TCP, UDP].some((each) => overlap(portsOf(services, each), vital));
  const hasClients = (place: Place): boolean => {
    if (isHosts(place)) return !place.isUnused;
    const id = place.kind === 'network' && place.before[0]?.network?.id;
    // The flows of a network that is renumbered have its new addresses.
    const isWhole = !overlap(source, addressesAt(place.before));
    return before.clients.some(
      ({ network, addresses }) => network?.id === id && (isWhole || overlap(addresses, source)),
    );
  };
  return isSevere && from.some(hasClients);
}

/**
 * Says so if these entries let the internet reach the gateway's management, or most of a network or
 * of a host's ports. What is already open counts too, so that small changes do not add up unseen.
 */
export function* exposureOf(
  after: SiteModel,
  entries: readonly AccessEntry[],
): Pausable<string | undefined> {
  // UPnP opens single ports, when a client asks.
  const opened = entries.filter(
    (entry) => isFromInternet(entry) && isOpening(entry.direction) && entry.doubt !== UPNP,
  );
  const reaches = yield* mapPausing(opened, (entry) => reachOf(after, entry));
  const found = ["the gateway's management", 'a whole network', 'all ports of a host'].find(
    (what) => reaches.includes(what),
  );
  return (
    found &&
    `This ${opened.some(({ direction }) => direction === 'opens') ? 'lets' : 'may let'} the internet reach ${found}.`
  );
}

function reachOf(
  site: SiteModel,
  { from, to, destination, services, forward }: AccessEntry,
): string | undefined {
  const targets = forward
    ? [forward.to]
    : to.flatMap((place) => (isHosts(place) && place.sort !== 'client' ? [] : place.after));
  const isManaged = overlap(portsOf(services, TCP), MANAGEMENT_PORTS);
  if (isManaged && targets.some(({ isGateway }) => isGateway)) return "the gateway's management";

  const open = (target: Endpoint): ReturnType<typeof reach>['outcomes'] =>
    reach(site, from[0]?.after ?? [], [target], { at: 'best' }).outcomes.filter(
      ({ verdict, redirect, through }) =>
        verdict !== 'blocked' && !redirect && !!through === !!forward,
    );
  const isWholeNetwork = (target: Endpoint): boolean => {
    if (forward || target.isGateway || target.macs) return false;
    const isOpened = ({ protocol, destinationPort }: Service): boolean =>
      services.some(
        (each) =>
          overlap(each.protocol, protocol) && overlap(each.destinationPort, destinationPort),
      );
    const reached = union([
      destination,
      ...open(target).flatMap(({ flows }) => (isOpened(flows) ? [flows.destination] : [])),
    ]);
    return [IPV4, IPV6].some((version) => {
      const hosts = intersection(target.addresses, version);
      return (
        overlap(hosts, destination) && sizeOf(intersection(hosts, reached)) * 2n > sizeOf(hosts)
      );
    });
  };
  if (targets.some(isWholeNetwork)) return 'a whole network';
  const already = (target: Endpoint): Service[] =>
    open({ ...target, addresses: intersection(target.addresses, destination) }).map(
      ({ flows }) => flows,
    );
  const isWide =
    hasMostPorts(services) ||
    targets.some((target) => hasMostPorts([...services, ...already(target)]));
  return isWide ? 'all ports of a host' : undefined;
}

function hasMostPorts(services: readonly Service[]): boolean {
  return [TCP, UDP].some((protocol) => sizeOf(portsOf(services, protocol)) >= HALF_OF_ALL_PORTS);
}
