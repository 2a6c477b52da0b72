import { memoizeWeakly } from '../../../common/memoize-weakly.js';
import { ANY_ADDRESS } from './flows.js';
import { difference, intersection, type Ranges, union } from './ranges.js';
import type { Endpoint, SiteModel } from './site-model.js';

/** Divides addresses by where they are: the gateway, each network, and the internet. */
export function locate(site: SiteModel, addresses: Ranges): Endpoint[] {
  return placesOf(site).flatMap((place) => {
    const here = intersection(place.addresses, addresses);
    return here.length > 0 ? [{ ...place, addresses: here }] : [];
  });
}

const placesOf = memoizeWeakly((site: SiteModel): Endpoint[] =>
  withoutOverlaps([
    { addresses: site.wanAddresses, isGateway: true, macs: [] },
    ...site.networks.flatMap((network) => [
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
