import { isEqual } from 'es-toolkit/predicate';
import { addressesAt, type BeforeAndAfter, type Group } from './places.js';
import { type Flows, flowsOverlap, IPV4, IPV6, split } from '../flows.js';
import type { Outcome, Verdict } from '../outcome.js';
import { intersection, overlap, rangesKey, union } from '../ranges.js';

/** Connections whose verdict differs. A side is undefined where they did not or do not exist. */
export interface ChangedFlows {
  readonly flows: Flows;
  readonly was?: Outcome;
  readonly now?: Outcome;
  /** The ids of the rules that both states have alike. Only given where both verdicts are unknown. */
  readonly steady?: ReadonlySet<string>;
}

export function without(flows: Flows, removed: readonly Flows[]): Flows[] {
  return removed
    .filter((each) => flowsOverlap(flows, each))
    .reduce((rest, each) => rest.flatMap((piece) => split(piece, each).outside), [flows]);
}

/** Connections that NAT sends elsewhere do not reach the host that they were meant for. */
export function direct(outcome: Outcome): Outcome {
  return outcome.redirect
    ? { ...outcome, verdict: 'blocked', doubts: [], redirect: undefined }
    : outcome;
}

/** Both sides must divide the same flows, unless one of them is empty. */
export function changedFlows({
  before,
  after,
}: BeforeAndAfter<readonly Outcome[]>): ChangedFlows[] {
  if (before.length === 0) return after.map((now) => ({ flows: now.flows, now }));
  if (after.length === 0) return before.map((was) => ({ flows: was.flows, was }));
  // Most pairs of places have one verdict throughout, and writing out the keys is slow.
  const [first, ...others] = [...before, ...after];
  if (first && others.every((other) => isSameVerdict(first, other))) return [];
  // Most pieces are the same on both sides, and need not be held against all the others.
  const [earlier, later] = [before, after].map(
    (side) => new Map(side.map((each) => [keyOf(each), each])),
  );
  const lost = [...(earlier ?? [])].flatMap(([key, was]) => (later?.has(key) ? [] : was));
  return [...(later ?? [])].flatMap(([key, now]) =>
    earlier?.has(key) ? [] : overlapsOf(lost, now),
  );
}

/**
 * For hosts that have new addresses: what they could do is compared, whichever address each had.
 * Where only some of them were let through and that still holds, nothing counts as changed.
 */
export function changedFlowsOfMoved(
  { before, after }: BeforeAndAfter<readonly Outcome[]>,
  from: Group,
  to: Group,
): ChangedFlows[] {
  const widened = (outcome: Outcome): Outcome => {
    const version = overlap(outcome.flows.source, IPV4) ? IPV4 : IPV6;
    const side = (group: Group, field: 'source' | 'destination'): Partial<Flows> =>
      group.isMoved ? { [field]: intersection(addressesAt(group.after), version) } : {};
    const flows = { ...outcome.flows, ...side(from, 'source'), ...side(to, 'destination') };
    return { ...outcome, flows };
  };
  const [earlier, later] = [before.map(widened), after.map(widened)];
  const flowsWith = (side: readonly Outcome[], verdict?: Verdict): Flows[] =>
    side.flatMap((each) => (each.verdict === verdict ? each.flows : []));
  const changed = after
    .flatMap((now) => overlapsOf(earlier, now))
    .flatMap(({ flows, was, now }) => {
      const asBefore = flowsWith(earlier, now?.verdict)
        .flatMap((each) => split(flows, each).inside ?? [])
        .flatMap((part) =>
          flowsWith(later, was?.verdict).flatMap((each) => split(part, each).inside ?? []),
        );
      return without(flows, asBefore).map((rest) => ({ flows: rest, was, now }));
    });
  // They may also have gained or lost an IP version.
  const onlyIn = (side: readonly Outcome[], other: readonly Outcome[]): Outcome[] => {
    const versions = [IPV4, IPV6].filter((version) =>
      other.some(({ flows }) => overlap(flows.source, version)),
    );
    return side.filter(({ flows }) => !overlap(flows.source, union(versions)));
  };
  return [
    ...changed,
    ...changedFlows({ before: [], after: onlyIn(after, before) }),
    ...changedFlows({ before: onlyIn(before, after), after: [] }),
  ];
}

/** What NAT delivers is compared target by target: a forward that moves closes one way and opens another. */
export function changedRedirects(outcomes: BeforeAndAfter<readonly Outcome[]>): ChangedFlows[] {
  const passing = (side: readonly Outcome[]): Outcome[] =>
    side.map(doubtedAtGateway).filter(({ redirect, verdict }) => redirect && verdict !== 'blocked');
  const [before, after] = [passing(outcomes.before), passing(outcomes.after)];
  const alike = (one: Outcome, side: readonly Outcome[]): Outcome[] =>
    side.filter(
      (other) =>
        flowsOverlap(one.flows, other.flows) &&
        isEqual(one.redirect?.rule.sendsTo, other.redirect?.rule.sendsTo),
    );
  const rest = (one: Outcome, side: readonly Outcome[]): Flows[] =>
    without(
      one.flows,
      alike(one, side).map(({ flows }) => flows),
    );
  return [
    ...after.flatMap((now) => overlapsOf(alike(now, before), now)),
    ...after.flatMap((now) => rest(now, before).map((flows) => ({ flows, now }))),
    ...before.flatMap((was) => rest(was, after).map((flows) => ({ flows, was }))),
  ];
}

/** A console admits what it forwards to a host, and may do the same for its own address. */
function doubtedAtGateway(outcome: Outcome): Outcome {
  const { redirect, verdict, decidedBy } = outcome;
  const isDefaultBlock =
    verdict === 'blocked' && (decidedBy?.isPredefined ?? decidedBy?.type === 'built_in');
  if (!redirect?.to.isGateway || !isDefaultBlock) return outcome;
  const doubt = 'it is not known whether the console lets in what it forwards to itself';
  return { ...outcome, verdict: 'unknown', doubts: [{ ...redirect.rule, action: 'allow', doubt }] };
}

function overlapsOf(before: readonly Outcome[], now: Outcome): ChangedFlows[] {
  return before.flatMap((was) => {
    const flows = !isSameVerdict(was, now) && split(now.flows, was.flows).inside;
    return flows ? [{ flows, was, now }] : [];
  });
}

/** Two unknowns differ if their reasons do, since one rule in doubt says nothing of another. */
function isSameVerdict(was: Outcome, now: Outcome): boolean {
  return was.verdict === now.verdict && doubtsOf(was) === doubtsOf(now);
}

function doubtsOf({ doubts }: Outcome): string {
  if (doubts.length === 0) return '';
  const keys = doubts.map(({ id, action, undecided = [] }) => [action, id, undecided.toSorted()]);
  return [...new Set(keys.map(String))].sort().join();
}

function keyOf(outcome: Outcome): string {
  const { protocol, destinationPort, destination, source, sourcePort } = outcome.flows;
  const sets = [protocol, destinationPort, destination, source, sourcePort];
  return `${outcome.verdict} ${doubtsOf(outcome)} ${sets.map(rangesKey).join(' ')}`;
}

/** Joins what differs at each moment, and says what does not at all of them. */
export function overTime(
  found: readonly ChangedFlows[][],
): (ChangedFlows & { isAtTimes: boolean })[] {
  const holdsIn = ({ flows, was, now }: ChangedFlows, others: readonly ChangedFlows[]): boolean => {
    const alike = others.filter(
      (other) => other.was?.verdict === was?.verdict && other.now?.verdict === now?.verdict,
    );
    return (
      without(
        flows,
        alike.map((other) => other.flows),
      ).length === 0
    );
  };
  return found.flatMap((changes, place) =>
    changes
      .filter((each) => !found.slice(0, place).some((others) => holdsIn(each, others)))
      .map((each) => ({
        ...each,
        isAtTimes: found.some((others) => others !== changes && !holdsIn(each, others)),
      })),
  );
}
