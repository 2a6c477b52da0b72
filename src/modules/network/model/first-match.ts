import { groupBy, minBy } from 'es-toolkit/array';
import { mapValues } from 'es-toolkit/object';
import { isEqual } from 'es-toolkit/predicate';
import { ANY_FLOW, FIELDS, type Flows, flowsOverlap, split } from './flows.js';
import { cutAt, span, union } from './ranges.js';
import type { Rule } from './site-model.js';

export interface Match {
  readonly flows: Flows;
  /** The first rule that is sure to match. Without one the flows pass. */
  readonly rule?: Rule;
  /** The earlier rules that may match too, and would then do something else. */
  readonly doubts: readonly Rule[];
}

/** Some of the flows of the set at `place` in the question. */
interface Part {
  readonly place: number;
  readonly flows: Flows;
}

type Found = Part & Match;

/** A value of one field, with the rules that reach below it and those that reach it or above. */
interface Cut {
  readonly field: keyof Flows;
  readonly pivot: bigint;
  readonly low: Rule[];
  readonly high: Rule[];
}

/** So few rules are quicker to walk than to divide. */
const SHORT_LIST = 16;
const SAMPLE_SIZE = 15;
/** A cut is worth it while no more than this share of the rules lies on both sides. */
const MAX_SHARED = 0.34;

/** Divides the flows among the rules that decide them. Each flow is in exactly one match. */
export function firstMatch(rules: readonly Rule[], all: Flows): Match[] {
  return firstMatches(rules, [all]).flat();
}

/** As `firstMatch` for each of many sets, without holding each against every rule. */
export function firstMatches(rules: readonly Rule[], sets: readonly Flows[]): Match[][] {
  const parts = sets.map((flows, place) => ({ place, flows }));
  if (rules.length <= SHORT_LIST) return parts.map((part) => walk(rules, part));
  const matches = sets.map((): Match[] => []);
  const around = spanOf(sets);
  const near = rules.filter(({ flows }) => flowsOverlap(around, flows));
  for (const found of divide(near, parts)) matches[found.place]?.push(found);
  return matches;
}

/** In each field, the one range from the lowest value to the highest. */
function spanOf(sets: readonly Flows[]): Flows {
  const [only = ANY_FLOW] = sets;
  if (sets.length < 2) return only;
  return mapValues(only, (_, field) => span(sets.map((flows) => flows[field])));
}

/** Halves the flows where that also halves the rules, as a k-d tree does. */
function divide(rules: readonly Rule[], parts: readonly Part[]): Found[] {
  const cut = parts.length > 0 && rules.length > SHORT_LIST ? bestCut(rules) : undefined;
  if (!cut) return parts.flatMap((part) => walk(rules, part));
  const { field, pivot } = cut;
  const [low, high]: [Part[], Part[]] = [[], []];
  const parted = new Set<number>();
  for (const part of parts) {
    const [below, above] = cutAt(part.flows[field], pivot);
    if (below.length > 0) low.push({ ...part, flows: { ...part.flows, [field]: below } });
    if (above.length > 0) high.push({ ...part, flows: { ...part.flows, [field]: above } });
    if (below.length > 0 && above.length > 0) parted.add(part.place);
  }
  const [early, late] = [divide(cut.low, low), divide(cut.high, high)];
  return parted.size > 0 ? rejoined(early, late, field) : [...early, ...late];
}

function bestCut(rules: readonly Rule[]): Cut | undefined {
  const step = Math.ceil(rules.length / SAMPLE_SIZE);
  const sample = rules.filter((_, place) => place % step === 0);
  const cuts = FIELDS.flatMap((field): Cut[] => {
    const starts = new Set(sample.map(({ flows }) => flows[field][0]?.[0] ?? 0n));
    const pivot = [...starts].sort((a, b) => Number(a - b))[starts.size >>> 1];
    if (pivot === undefined || starts.size < 2) return [];
    const low = rules.filter(({ flows }) => (flows[field][0]?.[0] ?? pivot) < pivot);
    const high = rules.filter(({ flows }) => (flows[field].at(-1)?.[1] ?? 0n) >= pivot);
    const isUseful =
      Math.max(low.length, high.length) < rules.length &&
      low.length + high.length <= rules.length * (1 + MAX_SHARED);
    return isUseful ? [{ field, pivot, low, high }] : [];
  });
  return minBy(cuts, ({ low, high }) => low.length ** 2 + high.length ** 2);
}

/** Puts together again what a cut parted, where both sides met the same rules. */
function rejoined(low: Found[], high: Found[], field: keyof Flows): Found[] {
  const others = FIELDS.filter((each) => each !== field);
  // A field that neither side divided further is still the very same set.
  const keyOf = ({ place, rule, doubts, flows }: Found): string =>
    [place, ...[rule, ...others.map((each) => flows[each]), ...doubts].map(numberOf)].join();
  const numbers = new Map<unknown, number>();
  const numberOf = (thing: unknown): number =>
    numbers.get(thing) ?? numbers.set(thing, numbers.size).size - 1;
  return Object.values(groupBy([...low, ...high], keyOf)).flatMap((alike) => {
    const [first] = alike;
    if (!first || alike.length === 1) return alike;
    const joined = union(alike.map(({ flows }) => flows[field]));
    return { ...first, flows: { ...first.flows, [field]: joined } };
  });
}

function walk(rules: readonly Rule[], { place, flows: all }: Part): Found[] {
  const matches: Found[] = [];
  const open = [{ flows: all, list: rules, next: 0, doubts: [] as Rule[] }];
  for (let piece = open.pop(); piece; piece = open.pop()) {
    const { flows, doubts } = piece;
    let { list, next } = piece;
    let rule = list[next++];
    while (rule && !flowsOverlap(flows, rule.flows)) rule = list[next++];
    const { inside = flows, outside = [] } = rule ? split(flows, rule.flows) : {};
    // Where the flows branch, each branch is spared the rules that miss them all.
    if (outside.length > 1) {
      [list, next] = [list.slice(next).filter((later) => flowsOverlap(flows, later.flows)), 0];
    }
    open.push(...outside.map((rest) => ({ flows: rest, list, next, doubts })));
    if (rule?.doubt) {
      open.push({ flows: inside, list, next, doubts: [...doubts, rule] });
    } else {
      const opposed = doubts.filter(
        ({ action, sendsTo }) =>
          action !== (rule?.action ?? 'allow') || !isEqual(sendsTo, rule?.sendsTo),
      );
      matches.push({ place, flows: inside, rule, doubts: opposed });
    }
  }
  return matches;
}
