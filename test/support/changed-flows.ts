import {
  addressesOf,
  flowsOverlap,
  locate,
  reach,
  type SiteModel,
  union,
} from '../../src/modules/network/model/index.js';
import type { Place } from './random-rules.js';
import { WAN_ADDRESS } from './random-site.js';

/** The whole of a place, with the gateway's addresses there. */
export const everyAddress = ({ network, ipv4, ipv6 }: Place) =>
  union([`${ipv4}0/24`, ipv6 && `${ipv6}/64`, !network && WAN_ADDRESS].map(addressesOf));

/** Compares every connection between the places in two models, the slow and obvious way. */
export function changedFlows(before: SiteModel, after: SiteModel, places: readonly Place[]) {
  return places.flatMap((from) =>
    places.flatMap((to) => {
      const [was, is] = [before, after].map(
        (model) =>
          reach(model, locate(model, everyAddress(from)), locate(model, everyAddress(to))).outcomes,
      );
      return was!.flatMap((old) =>
        is!
          .filter((now) => now.verdict !== old.verdict && flowsOverlap(now.flows, old.flows))
          .map(
            (now) =>
              `${from.name} to ${to.name}: ${old.verdict} by ${old.decidedBy?.name}, now ${now.verdict} by ${now.decidedBy?.name}`,
          ),
      );
    }),
  );
}
