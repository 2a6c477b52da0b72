import { partition } from 'es-toolkit/array';
import { memoizeWeakly } from '../../../../internal.js';
import {
  type Endpoint,
  type HostFilter,
  IPV4,
  IPV6,
  intersection,
  overlap,
  rulesOf,
  type SiteModel,
  union,
} from '../../model/index.js';
import { memoizeOn } from '../../model/memoize-on.js';

// The gateway has an address in each network. These choose the ones that a question is about.

/** It sends from its address in the target's network, or else from the WAN's. */
export function gatewayToward(places: readonly Endpoint[], target: Endpoint): Endpoint[] {
  const near = places.filter(({ network }) => network === target.network);
  const lacking = union(
    [IPV4, IPV6].filter((version) => !near.some(({ addresses }) => overlap(addresses, version))),
  );
  if (!overlap(lacking, target.addresses)) return near;
  const others = places.map((place) => ({
    ...place,
    addresses: intersection(place.addresses, lacking),
  }));
  return [...near, ...others.filter(({ addresses }) => addresses.length > 0)];
}

/** The addresses that no rule tells apart by their network are one place, which saves much work. */
export const gatewayAsTarget = memoizeOn((model: SiteModel, places: readonly Endpoint[]) => {
  const named = namedNetworks(model);
  const [alike, apart] = partition(
    places,
    ({ network }) =>
      !!network?.isRoutedByGateway && !network.delegatedPrefix && !named.has(network.id),
  );
  const addresses = union(alike.map((place) => place.addresses));
  return [...apart, ...alike.slice(0, 1).map((first) => ({ ...first, addresses }))];
});

/** The ids of the networks that a rule may name on the gateway's side of a connection. */
const namedNetworks = memoizeWeakly((model: SiteModel): Set<string> => {
  const gateway = model.zones.find(({ kind }) => kind === 'gateway')?.id ?? 'gateway';
  const filters: HostFilter[] = [
    ...model.policies.filter(({ chain }) => chain.startsWith(gateway)).map(({ source }) => source),
    ...[
      ...model.policies.filter(({ chain }) => chain.endsWith(gateway)),
      ...model.legacyRules.filter(({ chain }) => chain.endsWith('_LOCAL')),
    ].map(({ destination }) => destination),
    ...rulesOf({ ...model, policies: [], legacyRules: [] }).flatMap((rule) => [
      rule.source,
      rule.destination,
    ]),
  ];
  return new Set(
    filters
      .flatMap(({ networks = [], exceptNetworks = [] }) => [...networks, ...exceptNetworks])
      .map(({ id }) => id),
  );
});
