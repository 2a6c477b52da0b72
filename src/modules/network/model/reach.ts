import { uniqBy } from 'es-toolkit/array';
import { assumptionsOf } from './assumptions.js';
import { oneSidedStages, shortcutDoubt } from './asymmetry.js';
import { firstMatches, type Match } from './first-match.js';
import { ANY_FLOW, EPHEMERAL_PORTS, type Flows, inVersion, IPV4, IPV6, reversed } from './flows.js';
import { gatewayStages, redirectsBetween } from './stages/gateway-stages.js';
import { receiverStages, senderStages } from './stages/link-stages.js';
import type { Hop, Outcome, Translation, Verdict } from './outcome.js';
import { narrowed, translate, waysIn, withWaysIn } from './stages/redirects.js';
import { inChain, mayOpenFrom } from './rules-between.js';
import { inForceAt, type When } from './schedule.js';
import {
  type Endpoint,
  isOutside,
  type Rule,
  type SiteModel,
  type State,
  WAN_CHAIN,
} from './site-model.js';
import type { Leg, Stage } from './stages/stage.js';

export interface Reach {
  readonly verdict: Verdict | 'partial';
  /** Each connection is in exactly one of these. */
  readonly outcomes: readonly Outcome[];
}

/** Without a protocol or port, all are meant. */
export interface Service extends Partial<
  Pick<Flows, 'protocol' | 'destinationPort' | 'sourcePort'>
> {
  /** Without it, a rule with a schedule is in doubt. */
  readonly at?: When;
}

/** Which connections work, of those that hosts in `from` can open to hosts in `to`. */
export function reach(
  site: SiteModel,
  from: readonly Endpoint[],
  to: readonly Endpoint[],
  { at, ...service }: Service = {},
): Reach {
  const inForce = inForceAt(site, at);
  const asked = { ...ANY_FLOW, sourcePort: EPHEMERAL_PORTS, ...service };
  const outcomes = from.flatMap((client) =>
    to.flatMap((server) => {
      const between = { ...asked, source: client.addresses, destination: server.addresses };
      return [IPV4, IPV6].flatMap((version) => {
        const flows = inVersion(between, version);
        const leg = { from: client, to: server, version };
        return flows ? outcomesOf({ site, inForce }, leg, flows) : [];
      });
    }),
  );
  const verdicts = new Set(outcomes.map(({ verdict }) => verdict));
  const [only = 'unknown'] = verdicts;
  if (verdicts.has('unknown')) return { verdict: 'unknown', outcomes };
  return { verdict: verdicts.size > 1 ? 'partial' : only, outcomes };
}

interface Question {
  readonly site: SiteModel;
  readonly inForce: (rules: readonly Rule[]) => readonly Rule[];
}

/** A stage as one packet of the connection meets it. Its rules describe the request's flows. */
interface Check extends Stage {
  readonly packet: 'first' | 'reply' | 'later';
}

function outcomesOf(question: Question, leg: Leg, flows: Flows): Outcome[] {
  const { site, inForce } = question;
  const { from, to } = leg;
  const start: Outcome = {
    from,
    to,
    flows,
    verdict: 'allowed',
    decidedBy: undefined,
    doubts: [],
    stopsReply: undefined,
    request: [],
    reply: [],
    assumptions: [],
  };
  const nat: Check = {
    stage: 'nat',
    name: 'NAT',
    packet: 'first',
    rules: inForce(redirectsBetween(site, leg)),
  };
  const sent = afterStages(question, [start], senderStages(site, leg), 'first');
  const direct: Outcome[] = [];
  const others = divided(sent, nat, (outcome, matches) =>
    matches.flatMap((match) => {
      const { rule, doubts } = match;
      if (doubts.length > 0) return { ...afterMatch(outcome, nat, match), isRedirected: true };
      const translation = rule && translate(site, rule, match.flows);
      if (translation) return followed(question, leg, outcome, translation);
      direct.push({ ...outcome, flows: match.flows });
      return [];
    }),
  );
  const ways = isOutside(from)
    ? waysIn(
        site,
        inForce(inChain(site.redirects, WAN_CHAIN).filter((rule) => mayOpenFrom(rule, from))),
        from,
        to,
      )
    : [];
  const delivered = afterNat(question, leg, direct);
  return [...delivered.flatMap((outcome) => withWaysIn(outcome, ways)), ...others].map(
    (outcome) => ({ ...outcome, assumptions: assumptionsOf(site, outcome) }),
  );
}

/** The firewall sees the translated address and port. */
function followed(question: Question, leg: Leg, sent: Outcome, whole: Translation): Outcome[] {
  const hop: Hop = { stage: 'nat', name: 'NAT', verdict: 'allowed', rule: whole.rule };
  const start = { ...sent, flows: whole.delivered, request: [...sent.request, hop] };
  // An IPv6 rule may also act outside its addresses, where a prefix is not known.
  const only = leg.version === IPV4 ? whole.delivered : undefined;
  return afterNat(question, { ...leg, to: whole.to, redirect: whole.rule, only }, [start]).map(
    (outcome) => {
      const redirect = narrowed(whole, outcome.flows);
      return { ...outcome, flows: redirect.sent, isRedirected: true, redirect };
    },
  );
}

/** Nothing accepts established packets by itself, so the reply and later packets are checked too. */
function afterNat(question: Question, leg: Leg, outcomes: Outcome[]): Outcome[] {
  if (outcomes.length === 0) return [];
  const { site } = question;
  const atGateway = gatewayStages(site, leg);
  const out = [...atGateway, ...receiverStages(site, leg)];
  const arrived = afterStages(question, outcomes, out, 'first');
  if (arrived.every(({ verdict }) => verdict === 'blocked')) return arrived;

  const back = { ...leg, from: leg.to, to: leg.from, only: leg.only && reversed(leg.only) };
  const doubt = shortcutDoubt(site, leg);
  const returning = [
    ...senderStages(site, back),
    ...gatewayStages(site, back),
    ...receiverStages(site, back),
  ].map((stage) => (stage.doubt || !doubt ? stage : { ...stage, doubt }));
  const tellsStatesApart = ({ rules }: Stage): boolean =>
    rules.some(({ action }) => action === 'block') &&
    rules.some(({ states }) => states.includes('new') !== states.includes('established'));
  const later = [...out.filter(tellsStatesApart), ...oneSidedStages(atGateway, leg)];
  return afterStages(question, afterStages(question, arrived, returning, 'reply'), later, 'later');
}

function afterStages(
  question: Question,
  sent: Outcome[],
  stages: readonly Stage[],
  packet: Check['packet'],
): Outcome[] {
  return stages
    .filter(({ rules }) => rules.length > 0)
    .reduce((rest, stage) => afterCheck(rest, checkOf(question, stage, packet)), sent);
}

function checkOf({ inForce }: Question, stage: Stage, packet: Check['packet']): Check {
  const state: State = packet === 'first' ? 'new' : 'established';
  const rules = inForce(stage.rules.filter(({ states }) => states.includes(state)));
  const turned = (rule: Rule): Rule => ({ ...rule, flows: reversed(rule.flows) });
  // Each field is named, since spreading stages of many shapes is slow.
  const { stage: kind, name, doubt } = stage;
  return {
    stage: kind,
    name,
    doubt,
    packet,
    rules: packet === 'reply' ? rules.map(turned) : rules,
  };
}

/** Replaces each outcome by what `next` makes of its matches. One that is blocked does not get that far. */
function divided(
  outcomes: readonly Outcome[],
  { rules }: Check,
  next: (outcome: Outcome, matches: Match[]) => readonly Outcome[],
): Outcome[] {
  const open = outcomes.filter(({ verdict }) => verdict !== 'blocked');
  const found = firstMatches(
    rules,
    open.map(({ flows }) => flows),
  ).values();
  const pieces: Outcome[] = [];
  for (const outcome of outcomes) {
    if (outcome.verdict === 'blocked') pieces.push(outcome);
    else for (const piece of next(outcome, found.next().value ?? [])) pieces.push(piece);
  }
  return pieces;
}

function afterCheck(outcomes: Outcome[], check: Check): Outcome[] {
  if (check.rules.length === 0) return outcomes;
  const isIdle = ({ rule, doubts }: Match): boolean =>
    check.packet === 'later' && rule?.action !== 'block' && doubts.length === 0;
  return divided(outcomes, check, (outcome, matches) =>
    matches.every(isIdle) ? [outcome] : matches.map((match) => afterMatch(outcome, check, match)),
  );
}

function afterMatch(outcome: Outcome, check: Check, { flows, rule, doubts }: Match): Outcome {
  const { stage, name, packet } = check;
  const blocks = doubts.length === 0 && rule?.action === 'block';
  const found = blocks && check.doubt ? [{ ...rule, doubt: check.doubt }] : doubts;
  const verdict = found.length > 0 ? 'unknown' : blocks ? 'blocked' : 'allowed';
  const decider = found[0] ?? rule;
  if (!decider || (packet === 'later' && verdict === 'allowed')) return { ...outcome, flows };

  const way = packet === 'reply' ? 'reply' : 'request';
  const hop: Hop = { stage, name, verdict, rule: decider };
  const isRepeated = outcome[way].some(
    (met) => met.name === name && met.verdict === verdict && met.rule.id === decider.id,
  );
  const hops = isRepeated ? outcome[way] : [...outcome[way], hop];
  // Copying an outcome is the dearest part of a question, so it is done once.
  const next = { ...outcome };
  next.flows = flows;
  next[way] = hops;
  if (verdict === 'blocked') {
    next.verdict = verdict;
    next.decidedBy = decider;
    next.doubts = [];
    next.stopsReply = packet === 'reply';
  } else if (outcome.doubts.length + found.length > 0) {
    next.verdict = 'unknown';
    next.doubts = uniqBy([...outcome.doubts, ...found], ({ id, name: label }) => id || label);
    next.decidedBy = next.doubts[0];
  } else if (packet === 'first' && !outcome.request.some((met) => met.stage === 'firewall')) {
    // Of the lists that let a request in, the first of the firewall's says most.
    next.decidedBy = decider;
  }
  return next;
}
