import type { Flows } from './flows.js';

const FIELDS = ['destination', 'destinationPort', 'source', 'protocol'] as const;

/** For each field its lowest and its highest value. Rounding them only makes bounds meet sooner. */
type Bounds = readonly (readonly [low: number, high: number])[];

interface Node {
  readonly bounds: Bounds;
  readonly firstPlace: number;
  readonly lastPlace: number;
  readonly children: readonly Node[];
}

/** The places from `start` up to, and without, `end`. */
export type Span = readonly [start: number, end: number];

/** A tree of bounding boxes, so that a search in a list of thousands of rules looks at few. */
export class FlowIndex {
  private readonly root: Node | undefined;

  constructor(list: readonly (Flows | undefined)[]) {
    const leaves = list.flatMap((flows, place) =>
      flows ? [{ bounds: boundsOf(flows), firstPlace: place, lastPlace: place, children: [] }] : [],
    );
    this.root = treeOf(leaves, 0);
  }

  /** The first place in the span that `accepts` takes. It is asked only of those near `flows`. */
  first(flows: Flows, [start, end]: Span, accepts: (place: number) => boolean): number | undefined {
    const wanted = boundsOf(flows);
    let best = end;
    const visit = ({ bounds, firstPlace, lastPlace, children }: Node): void => {
      if (firstPlace >= best || lastPlace < start || !meet(bounds, wanted)) return;
      if (children.length > 0) children.forEach(visit);
      else if (accepts(firstPlace)) best = firstPlace;
    };
    if (this.root) visit(this.root);
    return best < end ? best : undefined;
  }
}

function boundsOf(flows: Flows): Bounds {
  return FIELDS.map((field) => [Number(flows[field][0]?.[0]), Number(flows[field].at(-1)?.[1])]);
}

function meet(one: Bounds, other: Bounds): boolean {
  return one.every(([low, high], field) => {
    const [otherLow, otherHigh] = other[field] ?? [low, high];
    return low <= otherHigh && otherLow <= high;
  });
}

/** Halves the leaves by each field in turn. Those that are alike in it stay in their order. */
function treeOf(leaves: readonly Node[], depth: number): Node | undefined {
  if (leaves.length < 2) return leaves[0];
  const lowOf = ({ bounds }: Node): number => bounds[depth % FIELDS.length]?.[0] ?? 0;
  const sorted = leaves.toSorted((a, b) => lowOf(a) - lowOf(b));
  const half = sorted.length >>> 1;
  const [left, right] = [sorted.slice(0, half), sorted.slice(half)].map((part) =>
    treeOf(part, depth + 1),
  );
  if (!left || !right) return left ?? right;
  return {
    bounds: left.bounds.map(([low, high], field) => {
      const [otherLow, otherHigh] = right.bounds[field] ?? [low, high];
      return [Math.min(low, otherLow), Math.max(high, otherHigh)];
    }),
    firstPlace: Math.min(left.firstPlace, right.firstPlace),
    lastPlace: Math.max(left.lastPlace, right.lastPlace),
    children: left.firstPlace < right.firstPlace ? [left, right] : [right, left],
  };
}
