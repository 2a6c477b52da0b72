import { compact, groupBy, partition } from 'es-toolkit/array';
import { once } from 'es-toolkit/function';
import { isEqual } from 'es-toolkit/predicate';
import { bareName, memoizeWeakly, type Pausable } from '../../../../internal.js';
import { entryId } from '../../core/index.js';
import {
  type BeforeAndAfter,
  isMoved,
  type Place,
  placesFrom,
} from '../../model/difference/places.js';
import type { Difference, SiteDifference } from '../../model/difference/difference.js';
import { linksOf } from '../../model/hosts.js';
import {
  type Client,
  difference as minus,
  type Endpoint,
  includes,
  isSame,
  overlap,
  type Ranges,
  type SwitchPort,
  union,
} from '../../model/index.js';
import { anyEnd, hostEnd, networkEnd, ssidEnd } from '../ends.js';
import { listToolOfHost, maySee, type SiteView } from '../site/site-view.js';
import { listed } from '../words/words.js';
import { upnpOpenings } from './upnp.js';

export type Views = BeforeAndAfter<SiteView>;

/** An SSID, some switch ports or a client that a plan moves, cuts off or lets in. */
export interface Hosts extends Place {
  readonly kind: 'hosts';
  readonly label: string;
  readonly sort: 'ssid' | 'ports' | 'client';
  /** For a client in no known network: whether it is being unblocked or blocked. */
  readonly unplaced?: 'opens' | 'closes';
  /** No client is known to use it. */
  readonly isUnused?: boolean;
  /** It lacks addresses that other clients have taken. */
  readonly isNarrowed?: boolean;
}

type Question = readonly [from: readonly Place[], to: readonly Place[]];

export const isHosts = (place: Place): place is Hosts => place.kind === 'hosts';

const both = <T>(views: Views, get: (view: SiteView) => T): BeforeAndAfter<T> => ({
  before: get(views.before),
  after: get(views.after),
});

/** All that differs between the networks, the gateway, the internet and the hosts that move. */
export function* differencesOf(views: Views, difference: SiteDifference): Pausable<Difference[]> {
  const places = placesFrom(both(views, (view) => anyEnd(view).endpoints));
  const lasts = (place: Place): boolean =>
    place.before.length > 0 && place.after.length > 0 && !isMoved(place);
  // That the gateway gains or loses an address is news only to the network at that address.
  const common = places.filter((place) => place.kind !== 'gateway' || lasts(place));
  const gateways = common.filter(({ kind }) => kind === 'gateway');
  const senders = common.filter(({ kind }) => kind !== 'gateway');
  const ownGateways = places
    .filter((place) => !common.includes(place))
    .map((gateway): Question => {
      const id = gateway.id.replace('gateway', 'network');
      return [senders.filter((place) => place.id === id), [gateway]];
    });
  const internet = places.filter(({ kind }) => kind === 'internet');
  yield;
  const wlans = changedWlans(views);
  const ports = changedPorts(views);
  const moved = withoutTaken(views, [...wlans, ...ports, ...changedClients(views, wlans, ports)]);
  const questions: Question[] = [
    [senders, common],
    [gateways, senders.filter(lasts)],
    ...ownGateways,
    [moved, common],
    [senders, moved],
    ...wlans.map((wlan): Question => [[wlan], [wlan]]),
    ...isolatedPorts(views),
  ];
  yield;
  const found: Difference[][] = [];
  for (const place of internet) found.push(yield* difference.forwarded(place));
  found.push(upnpOpenings(views, internet, places));
  for (const [from, to] of questions) found.push(yield* difference.between(from, to));
  return found.flat();
}

/** A host may get any address of its network, but not one that another has reserved and is using. */
function withoutTaken(views: Views, places: readonly Hosts[]): Hosts[] {
  if (places.length === 0) return [];
  const moving = new Set(places.flatMap(({ id }) => id.split(',')));
  const taken = union(
    pairedClients(views).map(({ before, after }): Ranges => {
      if (!before.isConnected || !after.isReserved) return [];
      const ids = [
        hostEnd(views.after, after).id,
        `ssid:${before.wlan?.id}`,
        `port:${portIdOf(before)}`,
      ];
      return ids.some((id) => moving.has(id)) ? [] : (after.address ?? []);
    }),
  );
  const rest = (endpoints: readonly Endpoint[]): Endpoint[] =>
    endpoints.map((each) =>
      includes(taken, each.addresses) ? each : { ...each, addresses: minus(each.addresses, taken) },
    );
  return places.map((place) => ({
    ...place,
    before: rest(place.before),
    after: rest(place.after),
    isNarrowed: [...place.before, ...place.after].some(({ addresses }) =>
      overlap(addresses, taken),
    ),
  }));
}

function changedWlans(views: Views): Hosts[] {
  const records = both(
    views,
    ({ records: { wlans = [] } }) => new Map(wlans.map((each) => [each._id, each])),
  );
  return [...new Map([...records.before, ...records.after])].flatMap(([id, record]): Hosts[] => {
    const endpointsIn = (side: keyof Views): readonly Endpoint[] => {
      const wlan = records[side].get(id);
      return wlan && wlan.enabled !== false ? ssidEnd(views[side], wlan).endpoints : [];
    };
    const [before, after] = [endpointsIn('before'), endpointsIn('after')];
    const keyOf = (endpoints: readonly Endpoint[]): string =>
      endpoints
        .map(({ network, wlan }) => [network?.id, wlan?.isGuest, wlan?.isolatesClients])
        .join();
    const isHotspotChanged =
      after.some(({ wlan }) => wlan?.isGuest) &&
      String(Object.values(views.before.model.hotspot)) !==
        String(Object.values(views.after.model.hotspot));
    if (keyOf(before) === keyOf(after) && !isHotspotChanged) return [];
    const end = ssidEnd(views.after, record);
    const label = maySee(views.after, end.listTool) ? end.label : 'an SSID';
    const whole: Hosts = { id: end.id, kind: 'hosts', sort: 'ssid', label, before, after };
    // With private keys, the clients in a network that stays are not those that come or go.
    const among =
      (others: readonly Endpoint[]) =>
      (one: Endpoint): boolean =>
        others.some(({ network }) => network?.id === one.network?.id);
    const [[stayed, lost], [stay, gained]] = [
      partition(before, among(after)),
      partition(after, among(before)),
    ];
    if (stay.length === 0) return [whole];
    const parts = [
      { ...whole, before: stayed, after: stay },
      { ...whole, id: `${end.id},lost`, before: lost, after: [] },
      { ...whole, id: `${end.id},gained`, before: [], after: gained },
    ];
    return parts.filter((part) => part.before.length + part.after.length > 0);
  });
}

/** Ports that move between the same two networks are one place. */
function changedPorts(views: Views): Hosts[] {
  const earlier = new Map(views.before.model.ports.map((port) => [port.id, port]));
  const networkOf = (port?: SwitchPort): SwitchPort['network'] =>
    port?.isOff ? undefined : port?.network;
  const moveOf = (port: SwitchPort): (string | undefined)[] =>
    [earlier.get(port.id), port].map((each) => networkOf(each)?.id);
  const changed = views.after.model.ports.filter((port) => new Set(moveOf(port)).size > 1);
  const { clients, devices } = views.before.model;
  const used = new Set(changed.length > 0 ? [...clients, ...devices].map(portIdOf) : []);
  return Object.values(groupBy(changed, (port) => moveOf(port).join())).map((ports): Hosts => {
    const endpointsAt = (view: SiteView, port?: SwitchPort): readonly Endpoint[] => {
      const network = networkOf(port);
      return network ? networkEnd(view, network).endpoints : [];
    };
    const [first] = ports;
    const names =
      ports.length > 3
        ? `${ports.length} switch ports`
        : listed(ports.map(({ name }) => bareName(name)));
    return {
      id: ports.map(({ id }) => `port:${id}`).join(),
      kind: 'hosts',
      sort: 'ports',
      label: `a host on ${maySee(views.after, 'list_switch_ports') ? names : 'a switch port'}`,
      isUnused: !ports.some(({ id }) => used.has(id)),
      before: endpointsAt(views.before, first && earlier.get(first.id)),
      after: endpointsAt(views.after, first),
    };
  });
}

function portIdOf({ uplink }: Client): string {
  return entryId(uplink?.mac, uplink?.port);
}

/** A client that follows its SSID or port is told of by that. */
function changedClients(views: Views, wlans: readonly Hosts[], ports: readonly Hosts[]): Hosts[] {
  const told = new Set([...wlans, ...ports].flatMap(({ id }) => id.split(',')));
  const shut = both(views, ({ model }) =>
    model.ports.flatMap(({ id, isOff }) => (isOff ? id : [])),
  );
  const shutsOthers = !isEqual(shut.before, shut.after);
  const isShut = ({ model }: SiteView, client: Client): boolean =>
    shutsOthers && linksOf(model, client).some(({ port }) => port?.isOff);
  const isChanged = ({ before, after }: BeforeAndAfter<Client>): boolean =>
    before.network?.id !== after.network?.id ||
    (before.address !== after.address && !isSame(before.address ?? [], after.address ?? [])) ||
    !!before.isBlocked !== !!after.isBlocked ||
    isShut(views.before, before) !== isShut(views.after, after);
  return pairedClients(views)
    .filter(isChanged)
    .filter(
      ({ before, after }) =>
        !!before.isBlocked !== !!after.isBlocked ||
        !(told.has(`ssid:${before.wlan?.id}`) || told.has(`port:${portIdOf(before)}`)),
    )
    .map((client) => clientPlace(views, client));
}

/** Isolation acts between the clients of two isolated ports of one switch. */
function isolatedPorts(views: Views): Question[] {
  const isolated = both(
    views,
    ({ model }) => new Set(model.ports.filter((port) => port.isIsolated).map(({ id }) => id)),
  );
  const ever = [...isolated.before, ...isolated.after];
  const changed = ever.filter((id) => isolated.before.has(id) !== isolated.after.has(id));
  if (changed.length === 0) return [];
  const clientsAt = (ids: string[]): Hosts[] =>
    pairedClients(views).flatMap((client) =>
      ids.includes(portIdOf(client.before)) ? clientPlace(views, client) : [],
    );
  const [edited, others] = [
    clientsAt(changed),
    clientsAt(ever.filter((id) => !changed.includes(id))),
  ];
  return [
    [edited, [...edited, ...others]],
    [others, edited],
  ];
}

const pairedClients = memoizeWeakly(({ before, after }: Views): BeforeAndAfter<Client>[] => {
  const earlier = before.model.clients;
  const byMac = once(() => new Map(earlier.map((client) => [client.mac, client])));
  const pairs = after.model.clients.map((client, place) => {
    // Most plans leave each client at its place in the list.
    const was = earlier[place]?.mac === client.mac ? earlier[place] : byMac().get(client.mac);
    return was && { before: was, after: client };
  });
  return compact(pairs);
});

function clientPlace(views: Views, { before, after }: BeforeAndAfter<Client>): Hosts {
  const end = hostEnd(views.after, after);
  return {
    id: end.id,
    kind: 'hosts',
    sort: 'client',
    label: maySee(views.after, listToolOfHost(views.after, after)) ? end.label : 'a client',
    ...(!before.network &&
      !after.network &&
      end.endpoints.length > 1 &&
      !!before.isBlocked !== !!after.isBlocked && {
        unplaced: after.isBlocked ? 'closes' : 'opens',
      }),
    before: hostEnd(views.before, before).endpoints,
    after: end.endpoints,
  };
}
