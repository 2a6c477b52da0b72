import { PRIVATE_ADDRESSES } from './flows.js';
import type { Outcome } from './outcome.js';
import { overlap } from './ranges.js';
import { type Endpoint, isOutside, isSwitched, type SiteModel } from './site-model.js';

/** What an outcome takes for granted, besides that the hosts themselves let the traffic through. */
export function assumptionsOf(
  site: SiteModel,
  from: Endpoint,
  to: Endpoint,
  { verdict, flows, stopsReply, through, redirect }: Outcome,
): string[] {
  const passes = verdict !== 'blocked';
  const isRouted = !isSwitched(from, to);
  const sentences = [
    !isRouted && 'Hosts of one network talk directly, so no firewall rule applies.',
    stopsReply &&
      !!from.network &&
      !to.isGateway &&
      'The reply goes through the gateway. A host with a port in both networks can answer directly.',
    passes &&
      isOutside(from) &&
      !through &&
      !redirect &&
      !!to.network &&
      overlap(flows.destination, PRIVATE_ADDRESSES) &&
      "The sender can get packets for a private address to the gateway's WAN port, as the provider's network can.",
    !!redirect &&
      !!from.network &&
      'The rules for the translated address and port decide, as they do for traffic from outside.',
    ...(passes && isRouted ? site.inspections : []),
  ];
  return sentences.filter((sentence) => typeof sentence === 'string');
}
