import { groupBy } from 'es-toolkit/array';
import {
  intersection,
  type Network,
  overlap,
  type Ranges,
  type Rule,
  sizeOf,
  TCP_AND_UDP,
  union,
} from '../../model/index.js';
import { type End, networkEnd } from '../../reachability/ends.js';
import { describeGroup, groupParts } from '../../reachability/part-groups.js';
import type { Part } from '../../reachability/parts.js';
import { describeDoubt } from '../../reachability/words/rule-words.js';
import { listToolOfNetwork, maySee } from '../../reachability/site/site-view.js';
import { capitalised } from '../../reachability/words/words.js';
import type { TrafficView } from './check.js';

// What the checks that follow traffic share.

/** A rule that opens this many ports is no pinhole. */
const MANY_PORTS = 1000n;
const FEW_HOSTS = 16n;
const MAX_EVIDENCE = 5;

/** Some of the connections between two ends. */
export interface Traffic {
  readonly from: End;
  readonly to: End;
  readonly parts: readonly Part[];
}

/** The networks that have hosts and that the caller may know of. */
export function innerNetworks(review: TrafficView): Network[] {
  return review.model.networks.filter(
    (network) => network.addresses.length > 0 && maySee(review, listToolOfNetwork(review, network)),
  );
}

/** What passes or may pass from an end to each of these networks, other than its own. */
export function openTo(review: TrafficView, from: End, networks: readonly Network[]): Traffic[] {
  return networks
    .filter((network) => from.endpoints.every((end) => end.network !== network))
    .map((network) => openBetween(review, from, networkEnd(review, network)))
    .filter(({ parts }) => parts.length > 0);
}

/** TCP and UDP only: a ping opens no service. */
export function openBetween(review: TrafficView, from: End, to: End): Traffic {
  const parts = review
    .between(from, to)
    .filter(
      ({ verdict, flows, isRedirected }) =>
        verdict !== 'blocked' && !isRedirected && overlap(flows.protocol, TCP_AND_UDP),
    );
  return { from, to, parts };
}

export function only(traffic: Traffic, keeps: (part: Part) => boolean): Traffic {
  return { ...traffic, parts: traffic.parts.filter(keeps) };
}

/** The part of the traffic that is for these ports. */
export function onPorts(traffic: Traffic, ports: Ranges, protocols = TCP_AND_UDP): Traffic {
  const parts = traffic.parts.flatMap((part) => {
    const destinationPort = intersection(part.flows.destinationPort, ports);
    const protocol = intersection(part.flows.protocol, protocols);
    const isEmpty = destinationPort.length === 0 || protocol.length === 0;
    return isEmpty ? [] : { ...part, flows: { ...part.flows, destinationPort, protocol } };
  });
  return { ...traffic, parts };
}

/** The firewall rule that lets a request in, or may. */
export function openerOf({ request, decidedBy }: Part): Rule | undefined {
  const allows = request.filter(
    ({ stage, rule }) => stage === 'firewall' && rule.action === 'allow',
  );
  return (allows.find(({ rule }) => !rule.isPredefined) ?? allows[0])?.rule ?? decidedBy;
}

export function isUserMade(part: Part): boolean {
  return openerOf(part)?.isPredefined === false;
}

export function byRule(
  traffic: readonly Traffic[],
  ruleOf: (part: Part) => Rule | undefined,
): [Rule, Traffic[]][] {
  const pieces = traffic.flatMap((each) =>
    Object.values(groupBy(each.parts, (part) => ruleOf(part)?.id ?? '')).flatMap((parts) => {
      const rule = parts[0] && ruleOf(parts[0]);
      return rule ? [{ rule, traffic: { ...each, parts } }] : [];
    }),
  );
  return Object.values(groupBy(pieces, ({ rule }) => rule.id)).flatMap((alike) =>
    alike
      .slice(0, 1)
      .map(({ rule }): [Rule, Traffic[]] => [rule, alike.map((piece) => piece.traffic)]),
  );
}

export function portsOf(traffic: readonly Traffic[]): Ranges {
  return union(traffic.flatMap(({ parts }) => parts.map(({ flows }) => flows.destinationPort)));
}

export function opensManyPorts(traffic: readonly Traffic[]): boolean {
  return sizeOf(portsOf(traffic)) >= MANY_PORTS;
}

/** A rule for one host is in doubt for a whole network where that host's IPv6 address is not known. */
export function opensManyHosts(review: TrafficView, traffic: readonly Traffic[]): boolean {
  const hosts = traffic.flatMap(({ parts }) =>
    parts
      .filter((part) => !namesFewHosts(review, openerOf(part)))
      .map(({ flows }) => flows.destination),
  );
  return sizeOf(union(hosts)) > FEW_HOSTS;
}

function namesFewHosts({ model }: TrafficView, met?: Rule): boolean {
  if (!met?.doubt) return false;
  const { flows, destination, doubt } =
    [model.policies, model.legacyRules].flat().find(({ id }) => id === met.id) ?? met;
  return (
    !!destination.macs ||
    sizeOf(flows.destination) <= FEW_HOSTS ||
    /IID|interface id/.test(doubt ?? '')
  );
}

/** A sentence for each group of flows, the first few in full. */
export function evidenceOf(review: TrafficView, traffic: readonly Traffic[]): string[] {
  const open = traffic.filter(({ parts }) => parts.length > 0);
  const sentences = open.slice(0, MAX_EVIDENCE).flatMap(({ from, to, parts }) => {
    const question = { from, to, service: {} };
    return groupParts(
      review,
      question,
      review.between(from, to),
      parts,
      ({ verdict }) => verdict,
    ).map((group) => {
      const [doubt] = group.parts[0]?.doubts ?? [];
      const flows = describeGroup(
        { ...question, from: { ...from, label: group.from }, to: { ...to, label: group.to } },
        group,
      );
      const sentence = `${capitalised(group.from)} ${doubt ? 'may' : 'can'} reach ${group.to} on ${flows}`;
      return doubt ? `${sentence}: ${describeDoubt(review, doubt)}.` : `${sentence}.`;
    });
  });
  const hasMore = sentences.length > MAX_EVIDENCE || open.length > MAX_EVIDENCE;
  return [
    ...sentences.slice(0, MAX_EVIDENCE),
    ...(hasMore ? ['There is more, which check_access shows.'] : []),
  ];
}
