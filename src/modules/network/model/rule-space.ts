import { groupBy } from 'es-toolkit/array';
import { memoizeWeakly } from '../../../common/memoize-weakly.js';
import { type Flows, IPV4, IPV6 } from './flows.js';
import { locate } from './locate.js';
import { difference, intersection, overlap, type Ranges, union } from './ranges.js';
import {
  type HostFilter,
  isOutside,
  type Network,
  type Rule,
  type SiteModel,
} from './site-model.js';

// Rules name hosts by address or by network. To compare them, each network becomes its addresses.
// A delegated IPv6 prefix is not known, so a rule by address may or may not match its hosts.

/** What a rule matches in one IP version. */
export interface Extent<T = Flows> {
  /** Each packet that it matches has a place in here. */
  readonly own: T;
  /** What it is sure to match, of another rule's `own`. */
  readonly sure: T;
  /** What it may match, of another rule's `own`. */
  readonly possible: T;
}

/** Undefined for a rule that matches nothing in this version. */
export type RuleSpace = (rule: Rule) => Extent | undefined;

/** A site's two spaces: IPv4, then IPv6. */
export const spacesOf = memoizeWeakly((site: SiteModel): RuleSpace[] =>
  [IPV4, IPV6].map((version) => {
    const sideOf = sidesIn(site, version);
    return memoizeWeakly((rule: Rule): Extent | undefined => {
      const source = sideOf(rule.flows.source, rule.source);
      const destination = sideOf(rule.flows.destination, rule.destination);
      const flows = (kind: keyof Extent): Flows => ({
        ...rule.flows,
        source: source[kind],
        destination: destination[kind],
      });
      const own = flows('own');
      if (isEmpty(own)) return undefined;
      return { own, sure: flows('sure'), possible: flows('possible') };
    });
  }),
);

export function isEmpty(flows: Flows): boolean {
  return Object.values(flows).some((set: Ranges) => set.length === 0);
}

function sidesIn(
  site: SiteModel,
  version: Ranges,
): (addresses: Ranges, filter: HostFilter) => Extent<Ranges> {
  const places = locate(site, version);
  const byNetwork = groupBy(places, ({ network }) => network?.id ?? '');
  const unplaced = union(places.filter(isOutside).map(({ addresses }) => addresses));
  const standIns = new Map(
    site.networks.flatMap(({ id, delegatedPrefix }) =>
      delegatedPrefix && version === IPV6 ? [[id, delegatedPrefix] as const] : [],
    ),
  );
  const allStandIns = union([...standIns.values()]);
  const knownIn = (networks: readonly Network[]): Ranges =>
    union(networks.flatMap(({ id }) => byNetwork[id] ?? []).map(({ addresses }) => addresses));
  const standInsOf = (networks: readonly Network[]): Ranges =>
    union(networks.map(({ id }) => standIns.get(id) ?? []));
  /** Whether one of them may have hosts at addresses that the site does not show. */
  const areOpen = (networks: readonly Network[]): boolean =>
    networks.some(({ id }) => standIns.has(id) || (version === IPV4 && !byNetwork[id]));

  return (listed, { networks, exceptNetworks = [] }) => {
    const addresses = difference(intersection(listed, version), allStandIns);
    const outside = intersection(addresses, unplaced);
    const admitted = difference(addresses, knownIn(exceptNetworks));
    const known = networks ? intersection(admitted, knownIn(networks)) : admitted;
    const prefixes =
      outside.length > 0
        ? difference(networks ? standInsOf(networks) : allStandIns, standInsOf(exceptNetworks))
        : [];
    const hasEveryPrefix = !overlap(difference(version, listed), unplaced);
    const possible = union([known, prefixes, networks && areOpen(networks) ? outside : []]);
    const ownOfNetworks = version === IPV4 ? possible : union([known, prefixes]);
    return {
      own: networks ? ownOfNetworks : known,
      sure: union([
        areOpen(exceptNetworks) ? difference(known, unplaced) : known,
        hasEveryPrefix ? prefixes : [],
      ]),
      possible,
    };
  };
}
