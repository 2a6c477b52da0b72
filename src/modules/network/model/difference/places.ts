import { groupBy, partition } from 'es-toolkit/array';
import { memoizeWeakly } from '../../../../common/memoize-weakly.js';
import { FIREWALL_LISTS, macsIn, ruleLists } from './rules.js';
import { hostWithMac } from '../hosts.js';
import { placesOf } from '../locate.js';
import { memoizeOn } from '../memoize-on.js';
import { difference, intersection, isSame, type Ranges, union } from '../ranges.js';
import type { Endpoint, HostFilter, Network, Rule, SiteModel } from '../site-model.js';

// Networks that differ only in their addresses are asked about together. So the work grows with the
// number of zones, and not with the number of pairs of networks.

export interface BeforeAndAfter<T> {
  readonly before: T;
  readonly after: T;
}

/** The same hosts in two states of a site. They have no endpoints where they do not exist. */
export interface Place extends BeforeAndAfter<readonly Endpoint[]> {
  readonly id: string;
  /** `hosts` are the clients of an SSID or a port, or one client or device. */
  readonly kind: 'internet' | 'gateway' | 'network' | 'hosts';
}

/** Places that the rules can tell apart only by address. */
export interface Group extends BeforeAndAfter<readonly Endpoint[]> {
  readonly places: readonly Place[];
  /** The same rules may now treat it in another way. Single hosts always count as changed. */
  readonly isChanged: boolean;
  /** It has other addresses than before. */
  readonly isMoved: boolean;
}

export const addressesAt = memoizeWeakly((endpoints: readonly Endpoint[]): Ranges => {
  const [only] = endpoints;
  return only && endpoints.length === 1
    ? only.addresses
    : union(endpoints.map(({ addresses }) => addresses));
});

/** Pairs the endpoints that `locate` gives for each state, by network. */
export function placesFrom({ before, after }: BeforeAndAfter<readonly Endpoint[]>): Place[] {
  const kindOf = ({ isGateway, network }: Endpoint): Place['kind'] =>
    isGateway ? 'gateway' : network ? 'network' : 'internet';
  const idOf = (endpoint: Endpoint): string => `${kindOf(endpoint)}:${endpoint.network?.id ?? ''}`;
  const [was, is] = [groupBy(before, idOf), groupBy(after, idOf)];
  return Object.entries({ ...was, ...is }).map(([id, [first]]): Place => {
    const kind = first ? kindOf(first) : 'internet';
    const place = { id, kind, before: was[id] ?? [], after: is[id] ?? [] };
    if (kind !== 'internet' || !was[id] || !is[id]) return place;
    // A network that takes some public addresses does not move the internet.
    const addresses = intersection(addressesAt(place.before), addressesAt(place.after));
    const endpoints = [{ ...first, addresses }];
    return { ...place, before: endpoints, after: endpoints };
  });
}

export function isMoved({ before, after }: Place): boolean {
  const [was, is] = [addressesAt(before), addressesAt(after)];
  return was.length > 0 && is.length > 0 && !isSame(was, is);
}

export function grouped(sites: BeforeAndAfter<SiteModel>, places: readonly Place[]): Group[] {
  const named = [namedNetworks(sites.before), namedNetworks(sites.after)];
  const keyOf = (place: Place): string => {
    const id = (place.after[0] ?? place.before[0])?.network?.id;
    const standsAlone =
      place.kind === 'hosts' || !id || isMoved(place) || named.some((ids) => ids.has(id));
    return standsAlone
      ? place.id
      : [place.kind, ...[place.before, place.after].map(traitsOf)].join();
  };
  return Object.values(groupBy(places, keyOf)).map(groupOf);
}

/** Every pair of a source and a target. Hosts of one network are apart, as no router is between. */
export function pairsOf(from: Group, to: Group): [Group, Group][] {
  const networksOf = ({ kind, before, after }: Place): string[] =>
    kind === 'gateway' ? [] : [...before, ...after].flatMap(({ network }) => network?.id ?? []);
  const around = (one: Place, many: Group): Group[] => {
    const own = networksOf(one);
    const [near, far] = partition(many.places, (each) =>
      networksOf(each).some((id) => own.includes(id)),
    );
    if (near.length === 0) return [many];
    return [...near.map((place) => [place]), far].filter(({ length }) => length > 0).map(groupOf);
  };
  const [[source, ...otherSources], [target, ...otherTargets]] = [from.places, to.places];
  if (!source || !target) return [];
  if (otherSources.length === 0) return around(source, to).map((each) => [from, each]);
  if (otherTargets.length === 0) return around(target, from).map((each) => [each, to]);
  const targets = new Map(to.places.map((place) => [place.id, place]));
  const selves = from.places.flatMap((place): [Group, Group][] => {
    const same = targets.get(place.id);
    return same ? [[groupOf([place]), groupOf([same])]] : [];
  });
  // The two groups may start with the same network, and still have a router between them.
  const apart = (endpoints: readonly Endpoint[]): Endpoint[] =>
    endpoints.map((each) => ({
      ...each,
      network: each.network && { ...each.network, id: 'targets' },
    }));
  return [[from, { ...to, before: apart(to.before), after: apart(to.after) }], ...selves];
}

function groupOf(places: readonly Place[]): Group {
  const [first] = places;
  const joined = (side: 'before' | 'after'): readonly Endpoint[] => {
    const [sample] = first?.[side] ?? [];
    if (places.length === 1 || !sample?.network) return first?.[side] ?? [];
    const addresses = addressesAt(places.flatMap((place) => place[side]));
    // It must not pass for the network of one of its members.
    const network = { ...sample.network, id: `group of ${sample.network.id}`, addresses };
    return [{ ...sample, addresses, network }];
  };
  const moved = places.length === 1 && !!first && isMoved(first);
  const isAlike = ({ kind, before, after }: Place): boolean =>
    kind !== 'hosts' && traitsOf(before) === traitsOf(after);
  const isChanged = moved || (!!first && !isAlike(first));
  return { places, before: joined('before'), after: joined('after'), isChanged, isMoved: moved };
}

const OWN_FIELDS = new Set([
  'id',
  'name',
  'addresses',
  'gatewayAddresses',
  'gatewayMac',
  'vlan',
  'isDefault',
]);

/** All that decides how the hosts of a network are treated, apart from the rules that name it. */
function traitsOf([endpoint]: readonly Endpoint[]): string {
  return endpoint?.network ? networkTraits(endpoint.network) : String(!!endpoint);
}

const networkTraits = memoizeWeakly((network: Network): string =>
  JSON.stringify(
    Object.entries({ ...network, zone: network.zone?.id }).filter(
      ([field]) => !OWN_FIELDS.has(field),
    ),
    (_, value: unknown) => (typeof value === 'bigint' ? String(value) : value),
  ),
);

/** No list gives a delegated prefix, so a rule that names such a network has no addresses to use. */
function canUseAddresses({ networks }: SiteModel): boolean {
  return networks.every(({ delegatedPrefix }) => !delegatedPrefix);
}

/** The networks that need their own identity: `byAddress` does not rewrite what names them. */
const namedNetworks = memoizeWeakly((site: SiteModel): Set<string | undefined> => {
  const lists = canUseAddresses(site) ? FIREWALL_LISTS : [];
  const byName = ({ chain, source, destination }: Rule): string[] => [
    chain,
    ...[source, destination]
      .flatMap(({ networks = [], exceptNetworks = [] }) => [...networks, ...exceptNetworks])
      .map(({ id }) => id),
  ];
  const named = [...ruleLists(site)].flatMap(([list, rules]) => [
    ...(lists.includes(list) ? [] : rules.flatMap(byName)),
    ...rules.flatMap(macsIn).map((mac) => hostWithMac(site, mac)?.network?.id),
  ]);
  // The reason for a doubt names these.
  const special = site.networks.filter(
    ({ isRoutedByGateway, isIsolated, hasInternet, zone, delegatedPrefix }) =>
      !isRoutedByGateway || delegatedPrefix || (!zone && (isIsolated || !hasInternet)),
  );
  return new Set([...named, ...special.map(({ id }) => id)]);
});

/** The same site, with firewall rules that give addresses where they named networks. */
export const byAddress = memoizeWeakly((site: SiteModel): SiteModel => {
  if (!canUseAddresses(site)) return site;
  const rewrite = (rule: Rule): Rule => withAddresses(site, rule);
  return {
    ...site,
    policies: site.policies.map(rewrite),
    legacyRules: site.legacyRules.map(rewrite),
  };
});

export function withAddresses(site: SiteModel, rule: Rule): Rule {
  const namesNetworks = (filter: HostFilter): boolean =>
    !!(filter.networks ?? filter.exceptNetworks);
  if (!namesNetworks(rule.source) && !namesNetworks(rule.destination)) return rule;
  return rewritten(addressesByNetwork(placesOf(site)), rule);
}

const rewritten = memoizeOn((held: Map<string, Ranges>, rule: Rule): Rule => {
  const addressesOf = (networks: readonly Network[]): Ranges =>
    union(networks.map(({ id }) => held.get(id) ?? []));
  const side = (name: 'source' | 'destination'): [HostFilter, Ranges] => {
    const { networks, exceptNetworks, ...filter } = rule[name];
    const within = networks
      ? intersection(rule.flows[name], addressesOf(networks))
      : rule.flows[name];
    return [filter, exceptNetworks ? difference(within, addressesOf(exceptNetworks)) : within];
  };
  const [[source, from], [destination, to]] = [side('source'), side('destination')];
  return { ...rule, source, destination, flows: { ...rule.flows, source: from, destination: to } };
});

const addressesByNetwork = memoizeWeakly((all: readonly Endpoint[]): Map<string, Ranges> => {
  const places = groupBy(all, ({ network }) => network?.id ?? '');
  return new Map(Object.entries(places).map(([id, endpoints]) => [id, addressesAt(endpoints)]));
});
