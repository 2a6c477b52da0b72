import { groupBy, minBy } from 'es-toolkit/array';
import { isEqual } from 'es-toolkit/predicate';
import { contains, FIELDS, type Flows, flowsOverlap, split } from './flows.js';
import { cutAt, union } from './ranges.js';
import type { Rule } from './site-model.js';

export interface Match {
  readonly flows: Flows;
  /** The first rule that is sure to match. Without one the flows pass. */
  readonly rule?: Rule;
  /** The earlier rules that may match too, and would then do the opposite. */
  readonly doubts: readonly Rule[];
}

/** Some of the flows of the set at `place` in the question. */
interface Part {
  readonly place: number;
  readonly flows: Flows;
}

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
  const candidates = rules.filter(({ flows }) => flowsOverlap(flows, all));
  return firstMatches(candidates, [all]).flat();
}

/** As `firstMatch` for each of many sets, without holding each against every rule. */
export function firstMatches(rules: readonly Rule[], sets: readonly Flows[]): Match[][] {
  const matches = sets.map((): Match[] => []);
  const parts = sets.map((flows, place) => ({ place, flows }));
  for (const { place, ...match } of divide(rules, parts)) matches[place]?.push(match);
  return matches;
}

/** Halves the flows where that also halves the rules, as a k-d tree does. */
function divide(rules: readonly Rule[], parts: readonly Part[]): (Part & Match)[] {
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
function rejoined(
  low: (Part & Match)[],
  high: (Part & Match)[],
  field: keyof Flows,
): (Part & Match)[] {
  const others = FIELDS.filter((each) => each !== field);
  const keyOf = ({ place, rule, flows }: Part & Match): string =>
    `${place} ${rule?.id} ${others.map((each) => flows[each].length).join()}`;
  const waiting = groupBy(high, keyOf);
  const joined = low.map((match) => {
    const alike = waiting[keyOf(match)] ?? [];
    const found = alike.findIndex(
      ({ rule, doubts, flows }) =>
        rule === match.rule &&
        others.every((each) => isEqual(flows[each], match.flows[each])) &&
        isEqual(doubts, match.doubts),
    );
    const [twin] = found === -1 ? [] : alike.splice(found, 1);
    if (!twin) return match;
    const both = union([match.flows[field], twin.flows[field]]);
    return { ...match, flows: { ...match.flows, [field]: both } };
  });
  return [...joined, ...Object.values(waiting).flat()];
}

function walk(rules: readonly Rule[], { place, flows: all }: Part): (Part & Match)[] {
  const matches: (Part & Match)[] = [];
  const open = [{ flows: all, candidates: rules, doubts: [] as Rule[] }];
  for (let piece = open.pop(); piece; piece = open.pop()) {
    const { flows, doubts } = piece;
    const [rule, ...candidates] = contenders(piece.candidates, flows);
    const { inside = flows, outside = [] } = rule ? split(flows, rule.flows) : {};
    open.push(...outside.map((rest) => ({ flows: rest, candidates, doubts })));
    if (rule?.doubt) {
      open.push({ flows: inside, candidates, doubts: [...doubts, rule] });
    } else {
      const opposed = doubts.filter(({ action }) => action !== (rule?.action ?? 'allow'));
      matches.push({ place, flows: inside, rule, doubts: opposed });
    }
  }
  return matches;
}

/** The rules that match some of the flows, up to the first that is sure to take them all. */
function contenders(rules: readonly Rule[], flows: Flows): Rule[] {
  const found: Rule[] = [];
  for (const rule of rules) {
    if (!flowsOverlap(flows, rule.flows)) continue;
    found.push(rule);
    if (!rule.doubt && contains(rule.flows, flows)) break;
  }
  return found;
}
