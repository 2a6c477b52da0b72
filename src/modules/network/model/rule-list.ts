import { mapValues } from 'es-toolkit/object';
import { FlowIndex, type Span } from './flow-index.js';
import { type Flows, flowsOverlap, split } from './flows.js';
import { range } from './ranges.js';
import { type Extent, type RuleSpace, spacesOf } from './rule-space.js';
import type { Rule, SiteModel, State } from './site-model.js';

/** After this many pieces a search gives up, and the rule counts as in use. */
const MAX_PIECES = 20_000;

const SIDES = ['source', 'destination'] as const;

/** Some of a rule's packets: those in one state, between two MAC addresses if it names any. */
interface Packets {
  readonly state: State;
  readonly source?: string;
  readonly destination?: string;
}

interface Search {
  /** The rules ahead of this place come before the rule. */
  readonly place: number;
  /** Default: all of the rule's own. */
  readonly states?: readonly State[];
  /** Looks at this IP version alone. */
  readonly only?: RuleSpace;
  /** Which rules may be counted on. Default: all. */
  readonly counts?: (other: Rule) => boolean;
}

interface Version {
  readonly space: RuleSpace;
  readonly index: FlowIndex;
}

/** One list of rules, first match first, that can tell which of them take a rule's traffic. */
export class RuleList {
  private readonly indexes = new Map<RuleSpace, FlowIndex>();

  constructor(
    readonly site: SiteModel,
    readonly rules: readonly Rule[],
  ) {}

  /** The earlier rules that together are sure to match all that `rule` does, if they are. */
  hiders(rule: Rule, search: Search): Rule[] | undefined {
    return this.cover(rule, search, false);
  }

  /** The rules that would decide the traffic of the rule at a place just as it does, if it went. */
  substitutes(rule: Rule, search: Search): Rule[] | undefined {
    return this.cover(rule, search, true);
  }

  /** Takes one packet of what is left, and cuts away all that its rule matches. */
  private cover(rule: Rule, search: Search, looksAhead: boolean): Rule[] | undefined {
    const { place, states = rule.states, only, counts = () => true } = search;
    const spaces = only ? [only] : spacesOf(this.site);
    const found = new Set<number>();
    let budget = MAX_PIECES;
    for (const space of spaces.filter((each) => each(rule))) {
      const version = { space, index: this.indexOf(space) };
      for (const packets of packetsOf(rule, states)) {
        const first = (flows: Flows, span: Span, kind: keyof Extent): number | undefined =>
          this.first(version, flows, span, kind, (other) =>
            kind === 'sure'
              ? !other.doubt && counts(other) && matches(other, packets, false)
              : other.action !== rule.action && matches(other, packets, true),
          );
        const open = [space(rule)?.own];
        for (let piece = open.pop(); piece; piece = open.pop()) {
          const sample = sampleOf(piece);
          const taken =
            first(sample, [0, place], 'sure') ??
            (looksAhead ? first(sample, [place + 1, this.rules.length], 'sure') : undefined);
          const taker = taken === undefined ? undefined : this.extentAt(space, taken);
          if (taken === undefined || !taker || (budget -= 1) < 0) return undefined;
          const { inside = piece, outside } = split(piece, taker.sure);
          if (taken > place && first(inside, [place + 1, taken + 1], 'possible') !== undefined) {
            return undefined;
          }
          found.add(taken);
          open.push(...outside);
        }
      }
    }
    if (found.size === 0) return undefined;
    return [...found].sort((a, b) => a - b).flatMap((taken) => this.rules[taken] ?? []);
  }

  private first(
    { space, index }: Version,
    flows: Flows,
    span: Span,
    kind: keyof Extent,
    accepts: (other: Rule) => boolean,
  ): number | undefined {
    return index.first(flows, span, (place) => {
      const [other, extent] = [this.rules[place], this.extentAt(space, place)];
      return !!other && !!extent && accepts(other) && flowsOverlap(flows, extent[kind]);
    });
  }

  private extentAt(space: RuleSpace, place: number): Extent | undefined {
    const rule = this.rules[place];
    return rule && space(rule);
  }

  private indexOf(space: RuleSpace): FlowIndex {
    const index =
      this.indexes.get(space) ?? new FlowIndex(this.rules.map((rule) => space(rule)?.possible));
    this.indexes.set(space, index);
    return index;
  }
}

/** Whether some packet may match both rules, whatever their lists and states. */
export function mayOverlap(site: SiteModel, one: Rule, other: Rule): boolean {
  const shareMacs = SIDES.every((side) => {
    const [mine, theirs] = [one[side].macs, other[side].macs];
    return !mine || !theirs || mine.some((mac) => theirs.includes(mac));
  });
  return (
    shareMacs &&
    flowsOverlap(one.flows, other.flows) &&
    spacesOf(site).some((space) => {
      const [mine, theirs] = [space(one), space(other)];
      return !!mine && !!theirs && flowsOverlap(mine.own, theirs.possible);
    })
  );
}

function packetsOf({ source, destination }: Rule, states: readonly State[]): Packets[] {
  return states.flatMap((state) =>
    (source.macs ?? [undefined]).flatMap((from) =>
      (destination.macs ?? [undefined]).map((to) => ({ state, source: from, destination: to })),
    ),
  );
}

function matches(rule: Rule, packets: Packets, ifUnknown: boolean): boolean {
  return (
    rule.states.includes(packets.state) &&
    SIDES.every((side) => {
      if (rule[side].isUnauthorized && !ifUnknown) return false;
      const [macs, mac] = [rule[side].macs, packets[side]];
      return !macs || (mac === undefined ? ifUnknown : macs.includes(mac));
    })
  );
}

function sampleOf(flows: Flows): Flows {
  return mapValues(flows, (set) => range(set[0]?.[0] ?? 0n));
}
