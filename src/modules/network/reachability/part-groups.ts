import { groupBy, orderBy } from 'es-toolkit/array';
import { memoizeWeakly } from '../../../internal.js';
import {
  ANY_FLOW,
  difference,
  type Endpoint,
  EPHEMERAL_PORTS,
  includes,
  intersection,
  IPV4,
  IPV6,
  isOutside,
  type Ranges,
  union,
  type Verdict,
} from '../model/index.js';
import type { End } from './ends.js';
import { breadthOf, type Part, type Question } from './parts.js';
import { maySeeRule } from './words/rule-words.js';
import type { SiteView } from './site/site-view.js';
import {
  describeHosts,
  describeNumbers,
  describeServices,
  describeAddresses,
  listed,
} from './words/words.js';

/** Parts that one sentence can describe: the same hosts, and the same services in each IP version. */
export interface PartGroup {
  readonly parts: readonly Part[];
  readonly from: string;
  readonly to: string;
  readonly on: string;
  /** Set where the question has both IP versions and this group has one. */
  readonly ip_version?: 'IPv4' | 'IPv6';
  readonly source_ports?: string;
  /** What NAT does on the way, such as `through outside port 443`. */
  readonly nat?: string;
}

/** Many parts share one long set, such as the internet less its blocklists. */
const textOfSet = memoizeWeakly((set: Ranges) => set.join());

/** Groups the parts that have the same `key`, the broadest first. `all` is the question's whole. */
export function groupParts(
  view: SiteView,
  question: Question,
  all: readonly Part[],
  parts: readonly Part[],
  key: (part: Part) => unknown,
): PartGroup[] {
  const hasBothVersions = new Set(all.map(({ isIpv6 }) => isIpv6)).size > 1;
  const alike = groupBy(joined(joined(parts, 'destination'), 'source'), (part) => {
    const { source, destination, sourcePort } = part.flows;
    return [...[source, destination, sourcePort].map(textOfSet), key(part), natOf(view, part)].join(
      '|',
    );
  });
  const described = Object.values(alike).flatMap((members): PartGroup[] => {
    const [first] = members;
    if (!first) return [];
    const { source, destination, sourcePort } = first.flows;
    const version = first.isIpv6 ? IPV6 : IPV4;
    const isEverySourcePort = difference(EPHEMERAL_PORTS, sourcePort).length === 0;
    return [
      {
        parts: members,
        from:
          question.from.kind === 'gateway'
            ? question.from.label
            : nameOf(view, question.from, first.from, source, version),
        to: nameOf(view, question.to, first.to, destination, version),
        on: describeServices(members.map(({ flows }) => flows)),
        ip_version: hasBothVersions ? (first.isIpv6 ? 'IPv6' : 'IPv4') : undefined,
        source_ports: isEverySourcePort ? undefined : describeNumbers(sourcePort),
        nat: natOf(view, first),
      },
    ];
  });
  const inBothVersions = groupBy(described, ({ parts: [first], from, to, on, source_ports, nat }) =>
    JSON.stringify([first && key(first), from, to, on, source_ports, nat]),
  );
  const merged = Object.values(inBothVersions).flatMap(([first, ...rest]): PartGroup[] => {
    if (!first) return [];
    const isOneVersion = rest.every(({ ip_version }) => ip_version === first.ip_version);
    const members = [first, ...rest].flatMap((group) => group.parts);
    return [{ ...first, parts: members, ip_version: isOneVersion ? first.ip_version : undefined }];
  });
  return orderBy(merged, [(group) => breadthOf(group.parts)], ['desc']);
}

/** Such as `TCP 445 to NAS (192.168.1.20) over IPv4`. An end is left out where it is the question's. */
export function describeGroup({ from, to }: Question, group: PartGroup): string {
  return [
    group.on,
    group.from !== from.label && `from ${group.from}`,
    group.source_ports && `from source ports ${group.source_ports}`,
    group.to !== to.label && `to ${group.to}`,
    group.ip_version && `over ${group.ip_version}`,
    group.nat && `(${group.nat})`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Rules for other traffic cut flows into pieces. This joins those that differ only in one end. */
function joined(parts: readonly Part[], end: 'source' | 'destination'): Part[] {
  const placeOf = ({ isGateway, network }: Endpoint): unknown => isGateway ?? network?.id;
  const alike = groupBy(
    parts,
    ({ flows, from, to, isIpv6, decidedBy, stopsReply, isRedirected, through }) =>
      [
        ...[placeOf(from), placeOf(to), isIpv6, decidedBy?.id, stopsReply, isRedirected, !through],
        ...Object.values({ ...flows, [end]: [] }).map(textOfSet),
      ].join('|'),
  );
  return Object.values(alike).flatMap((members) =>
    members.slice(0, 1).map((first) => ({
      ...first,
      flows: {
        ...first.flows,
        [end]:
          members.length > 1 ? union(members.map(({ flows }) => flows[end])) : first.flows[end],
      },
    })),
  );
}

const addressesOfEnd = memoizeWeakly(({ endpoints }: End) =>
  union(endpoints.map(({ addresses }) => addresses)),
);

/** The end's own label if these are all its hosts of one IP version. */
function nameOf(
  view: SiteView,
  end: End,
  place: Endpoint,
  addresses: Ranges,
  version: Ranges,
): string {
  const all = intersection(addressesOfEnd(end), version);
  if (includes(addresses, all)) return end.label;
  // From outside, the gateway has only its WAN address.
  if (place.isGateway && (place.network || difference(addresses, place.addresses).length > 0)) {
    return `the gateway at ${describeAddresses(view, addresses)}`;
  }
  return describeHosts(view, { ...place, addresses });
}

export function natOf(view: SiteView, { redirect, through, from }: Part): string | undefined {
  const rules = [...(through ?? []), ...(redirect ? [redirect] : [])].map(({ rule }) => rule);
  if (!rules.every((rule) => maySeeRule(view, rule))) return 'through NAT';
  if (redirect) {
    const host = describeHosts(view, redirect.to);
    const port = redirect.rule.sendsTo?.port;
    return `forwarded to ${host}${port ? `, port ${describeNumbers(port)}` : ''}`;
  }
  if (!through || !isOutside(from)) return undefined;
  const ports = union(through.map(({ sent }) => sent.destinationPort));
  return `through outside port ${describeNumbers(ports)}`;
}

/** What limits the question to the parts with this verdict: `on TCP 22 and for traffic to NAS`. */
export function describeParts(
  view: SiteView,
  question: Question,
  parts: readonly Part[],
  wanted: Verdict,
  most = 3,
): string {
  const some = parts.filter(({ verdict }) => verdict === wanted);
  const groups = groupParts(view, question, parts, some, () => '');
  const asked = describeServices([{ ...ANY_FLOW, ...question.service }]);
  const shown = groups.slice(0, most).map((group) => {
    const hosts = describeGroup(question, { ...group, on: '' });
    if (group.on === asked && hosts) return `for traffic ${hosts}`;
    // After "except TCP 53", a destination would read as part of the exception.
    return group.on.includes(' except ') && group.to !== question.to.label
      ? `for traffic ${hosts} (on ${group.on})`
      : `on ${describeGroup(question, group)}`;
  });
  return listed(groups.length > most ? [...shown, `${groups.length - most} more`] : shown);
}
