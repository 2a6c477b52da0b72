import { ANY_ADDRESS } from './flows.js';
import { memoizeOn } from './memoize-on.js';
import { difference, intersection, overlap, type Ranges, union } from './ranges.js';
import type { Endpoint, Network, SiteModel } from './site-model.js';

/** Divides addresses by where they are: the gateway, each network, and the internet. */
export function locate(site: SiteModel, addresses: Ranges): Endpoint[] {
  return placesOf(site)
    .filter((place) => overlap(place.addresses, addresses))
    .map((place) => ({ ...place, addresses: intersection(place.addresses, addresses) }));
}

/** Every address, once. It is the same list for states of a site that have the same networks. */
export function placesOf({ networks, wanAddresses }: SiteModel): readonly Endpoint[] {
  return placesAmong(networks, wanAddresses);
}

const placesAmong = memoizeOn((networks: readonly Network[], wanAddresses: Ranges): Endpoint[] =>
  withoutOverlaps([
    { addresses: wanAddresses, isGateway: true, macs: [] },
    ...networks.flatMap((network) => [
      { addresses: network.gatewayAddresses, network, isGateway: true, macs: [] },
      { addresses: network.addresses, network },
    ]),
    { addresses: ANY_ADDRESS, macs: [] },
  ]),
);

/** An address stays with the first place that has it. Halving keeps this quick for many networks. */
function withoutOverlaps(places: Endpoint[]): Endpoint[] {
  if (places.length < 2) return places;
  const half = places.length >>> 1;
  const early = withoutOverlaps(places.slice(0, half));
  const taken = union(early.map(({ addresses }) => addresses));
  const late = withoutOverlaps(places.slice(half));
  return [...early, ...late.map((at) => ({ ...at, addresses: difference(at.addresses, taken) }))];
}
