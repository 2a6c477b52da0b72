import { groupBy, maxBy, uniq } from 'es-toolkit/array';
import type { Fields } from '../../../index.js';
import { type Hop, isSwitched, type Verdict } from '../model/index.js';
import { describeParts, groupParts, natOf } from './part-groups.js';
import {
  breadthOf,
  type Part,
  type Question,
  isMostlyBlocked,
  verdictOf,
  withoutDoubts,
} from './parts.js';
import {
  describeDoubt,
  describeRule,
  maySeeRule,
  referenceTo,
  type RuleReference,
  sinceOf,
} from './words/rule-words.js';
import { maySee, type SiteView } from './site/site-view.js';
import { capitalised, describeHosts, describeServices, type Service } from './words/words.js';

/** For each verdict, so many groups are listed and the rest are counted. */
const MAX_GROUPS = 20;
const LISTS = { allowed: 'passes', blocked: 'blocked', unknown: 'undecided' } as const;

type Asked = Question & { readonly service: Service };

/** The reply to a question, without what would change it. */
export function answerTo(view: SiteView, question: Asked, parts: readonly Part[]): Fields {
  const { from, to } = question;
  const verdict = verdictOf(parts);
  const telling = tellingPart(parts);
  const most = withoutDoubts(parts);
  const [ipv4, ipv6] = [false, true].map((version) =>
    parts.filter(({ isIpv6 }) => isIpv6 === version),
  );
  const byVersion = ipv4?.length &&
    ipv6?.length && { ipv4: verdictOf(ipv4), ipv6: verdictOf(ipv6) };
  return {
    summary: capitalised(
      telling ? summaryOf(view, question, parts, telling) : withoutParts(question),
    ),
    verdict,
    ...(most && { otherwise: verdictOf(most) }),
    decided_by: telling ? deciderOf(view, telling) : null,
    from: from.label,
    to: to.label,
    ...(byVersion && byVersion.ipv4 !== byVersion.ipv6 && { ip_versions: byVersion }),
    request: telling ? wayOf(view, telling, 'request') : [],
    reply: telling ? wayOf(view, telling, 'reply') : [],
    ...listsOf(view, question, parts),
  };
}

export function assumedIn({ from, to }: Question, parts: readonly Part[]): string[] {
  const passes = parts.some(({ verdict }) => verdict !== 'blocked');
  return uniq([
    ...from.assumed,
    ...to.assumed,
    ...[from, to]
      .filter(
        ({ kind }) => ['client', 'device'].includes(kind) && parts.some(({ isIpv6 }) => isIpv6),
      )
      .map(({ label }) => `${label} may have any IPv6 address of its network.`),
    ...parts.flatMap(({ assumptions }) => assumptions),
    'The source port is an ephemeral one, from 32768 to 65535.',
    ...(passes ? ["The hosts' own firewalls let the traffic through."] : []),
  ]);
}

/** The part that explains most: what is in doubt, or else the exception, by its broadest rule. */
function tellingPart(parts: readonly Part[]): Part | undefined {
  const { unknown, allowed, blocked }: Partial<Record<Verdict, Part[]>> = groupBy(
    parts,
    ({ verdict }) => verdict,
  );
  const exception = allowed && blocked && isMostlyBlocked(parts) ? allowed : blocked;
  const byRule = groupBy(
    unknown ?? exception ?? allowed ?? [],
    ({ decidedBy }) => decidedBy?.id ?? '',
  );
  return maxBy(maxBy(Object.values(byRule), breadthOf) ?? [], (part) => breadthOf([part]));
}

function summaryOf(view: SiteView, question: Asked, parts: readonly Part[], telling: Part): string {
  const { from, to, service } = question;
  const alike = parts.filter(({ verdict }) => verdict === telling.verdict);
  const hasOthers = uniq(alike.map(({ decidedBy }) => decidedBy?.id)).length > 1;
  const others = hasOthers ? ', with other rules for some of it' : '';
  if (telling.verdict !== 'unknown') {
    return `${claimOf(view, question, parts)}: ${reasonOf(view, telling)}${others}.`;
  }
  const isWhole = alike.length === parts.length;
  const doubted = (): string => describeParts(view, question, parts, 'unknown');
  const most = withoutDoubts(parts);
  if (!most || !telling.decidedBy) {
    const what = isWhole ? `on ${describeServices([service])}` : doubted();
    return `It is not known whether ${from.label} can reach ${to.label} ${what}: ${reasonOf(view, telling)}${others}.`;
  }
  const rule = `${describeRule(view, telling.decidedBy)}${hasOthers ? ' or another rule' : ''}`;
  const since = sinceOf(view, telling.decidedBy);
  const claim = claimOf(view, question, most);
  return verdictOf(most) === 'partial'
    ? `${claim}; ${rule} may block more${since}.`
    : `${claim}, unless ${rule} blocks it${isWhole ? '' : ` ${doubted()}`}: that is not known${since}.`;
}

/** What passes, of parts that are all sure. */
function claimOf(view: SiteView, question: Asked, parts: readonly Part[]): string {
  const { from, to, service } = question;
  const can = `${from.label} can reach ${to.label}`;
  const whole = `${can} on ${describeServices([service])}`;
  switch (verdictOf(parts)) {
    case 'allowed': {
      const [nat, ...others] = uniq(parts.map((part) => natOf(view, part)));
      return nat && others.length === 0 ? `${whole}, ${nat}` : whole;
    }
    case 'blocked':
      return `${from.label} cannot reach ${to.label} on ${anyOf(service)}`;
    default:
      return isMostlyBlocked(parts)
        ? `${can} only ${describeParts(view, question, parts, 'allowed')}`
        : `${whole}, but not ${describeParts(view, question, parts, 'blocked')}`;
  }
}

function anyOf(service: Service): string {
  return describeServices([service]).replace(/^all (.*)ports$/, 'any $1port');
}

function withoutParts({ from, to }: Question): string {
  const empty = [from, to].find(({ endpoints }) => endpoints.length === 0);
  const reason = empty
    ? `the console knows no address of ${empty.label}`
    : 'one has only IPv4 addresses, and the other only IPv6';
  return `It is not known whether ${from.label} can reach ${to.label}: ${reason}.`;
}

function reasonOf(view: SiteView, part: Part): string {
  const { verdict, decidedBy, stopsReply, from, to, redirect } = part;
  if (!decidedBy) {
    return isSwitched(from, to) ? 'they are in the same network' : 'no rule stands in the way';
  }
  if (verdict === 'unknown') return describeDoubt(view, decidedBy);
  const rule = describeRule(view, decidedBy);
  if (part.isDiverted && !maySeeRule(view, decidedBy)) return `${rule} sends it elsewhere`;
  if (redirect && part.isDiverted) {
    const answers = part.isAnsweredElsewhere ? ', which answers in its place' : '';
    return `${rule} sends it to ${describeHosts(view, redirect.to)}${answers}`;
  }
  if (verdict === 'allowed') return `${rule} allows it`;
  if (stopsLaterPackets(part)) return `${rule} blocks the packets that follow the first`;
  return stopsReply ? `the request arrives, but ${rule} blocks the reply` : `${rule} blocks it`;
}

/** The first packet got through, since its reply was followed. */
function stopsLaterPackets({ verdict, stopsReply, reply }: Part): boolean {
  return verdict === 'blocked' && !stopsReply && reply.length > 0;
}

function deciderOf(view: SiteView, { decidedBy, from, to }: Part): RuleReference {
  if (decidedBy) return referenceTo(view, decidedBy);
  const name = isSwitched(from, to) ? 'Same network' : 'No rule';
  return { type: 'built_in', id: name, name };
}

/** Where a packet starts, each list of rules that acts on it, and where it arrives, if it does. */
function wayOf(view: SiteView, part: Part, packet: 'request' | 'reply'): string[] {
  const isStopped = (hops: readonly Hop[]): boolean => hops.at(-1)?.verdict === 'blocked';
  const arrives = part.verdict !== 'blocked' || part.stopsReply || stopsLaterPackets(part);
  if (packet === 'reply' && !arrives) return [];
  const { flows, from, to, redirect } = part;
  const client = describeHosts(view, { ...from, addresses: flows.source });
  const target = redirect && maySeeRule(view, redirect.rule) ? redirect.to : undefined;
  const server = describeHosts(view, target ?? { ...to, addresses: flows.destination });
  const [start, end] = packet === 'request' ? [client, server] : [server, client];
  const forwards = packet === 'request' ? (part.through ?? []).slice(0, 1) : [];
  return [
    start,
    ...forwards.map(({ rule }) => `NAT: forwarded by ${describeRule(view, rule)}`),
    ...part[packet].map((hop) => describeHop(view, hop)),
    ...(isStopped(part[packet]) ? [] : [end]),
  ];
}

function describeHop(view: SiteView, { stage, name, verdict, rule }: Hop): string {
  const namesZones = stage === 'firewall' && view.model.zones.length > 0;
  const place = namesZones && !maySee(view, 'list_firewall_zones') ? 'firewall' : name;
  if (verdict === 'unknown') return `${place}: ${describeDoubt(view, rule)}`;
  const action = stage === 'nat' ? 'forwarded' : verdict;
  return `${place}: ${action} by ${describeRule(view, rule)}`;
}

/** Left out where one rule decides everything, which the summary then says. */
function listsOf(view: SiteView, question: Question, parts: readonly Part[]): Fields {
  const keyOf = ({ verdict, decidedBy, stopsReply }: Part): string =>
    [verdict, decidedBy?.id, stopsReply].join();
  if (uniq(parts.map(keyOf)).length < 2) return {};
  const byVerdict = groupBy(parts, ({ verdict }) => LISTS[verdict]);
  const entries = Object.entries(byVerdict).flatMap(([list, members]): [string, unknown][] => {
    const groups = groupParts(view, question, parts, members, keyOf);
    const rows = groups.slice(0, MAX_GROUPS).map(({ parts: [first], ...group }) => ({
      ...group,
      why: first && reasonOf(view, first),
    }));
    const more = groups.length - rows.length;
    return more > 0
      ? [
          [list, rows],
          [`${list}_not_shown`, more],
        ]
      : [[list, rows]];
  });
  return Object.fromEntries(entries);
}
