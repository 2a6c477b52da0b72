import { memoizeWeakly } from '../../../common/memoize-weakly.js';

/** The first and the last of some consecutive numbers. */
type Range = readonly [first: bigint, last: bigint];

/** A set of numbers, as ascending ranges with a gap between each two. */
export type Ranges = readonly Range[];

export function range(first: bigint | number, last = first): Ranges {
  return [[BigInt(first), BigInt(last)]];
}

export function sizeOf(set: Ranges): bigint {
  return set.reduce((size, [first, last]) => size + last - first + 1n, 0n);
}

export function isSingle(set: Ranges): boolean {
  return set.length === 1 && set.every(([first, last]) => first === last);
}

/** The one range from the lowest number of these sets to the highest. */
export function span(sets: readonly Ranges[]): Ranges {
  let low: bigint | undefined;
  let high = 0n;
  for (const set of sets) {
    const first = set[0]?.[0];
    const last = set.at(-1)?.[1] ?? 0n;
    if (first !== undefined && (low === undefined || first < low)) low = first;
    if (last > high) high = last;
  }
  return low === undefined ? [] : [[low, high]];
}

export function union(sets: readonly Ranges[]): Ranges {
  const all: Range[] = [];
  // `flat` is several times slower, and this is the model's most used function.
  for (const set of sets) for (const each of set) all.push(each);
  const merged: [bigint, bigint][] = [];
  for (const [first, last] of all.sort((a, b) => Number(a[0] > b[0]) - Number(a[0] < b[0]))) {
    const previous = merged.at(-1);
    if (!previous || first > previous[1] + 1n) merged.push([first, last]);
    else if (last > previous[1]) previous[1] = last;
  }
  return merged;
}

export function intersection(one: Ranges, other: Ranges): Ranges {
  if (one.length > other.length) return intersection(other, one);
  const shared: Range[] = [];
  for (const [first, last] of one) {
    for (let place = firstReaching(other, first); ; place += 1) {
      const next = other[place];
      if (!next || next[0] > last) break;
      shared.push([next[0] > first ? next[0] : first, next[1] < last ? next[1] : last]);
    }
  }
  return shared;
}

export function difference(set: Ranges, removed: Ranges): Ranges {
  // Only the ranges that `removed` spans are looked at, since it is often one of thousands.
  const from = firstReaching(set, removed[0]?.[0] ?? 0n);
  const to = firstReaching(set, removed.at(-1)?.[1] ?? 0n) + 1;
  const left: Range[] = [];
  for (const [first, last] of set.slice(from, to)) {
    let start = first;
    for (const gap of intersection([[first, last]], removed)) {
      if (gap[0] > start) left.push([start, gap[0] - 1n]);
      start = gap[1] + 1n;
    }
    if (start <= last) left.push([start, last]);
  }
  return set.slice(0, from).concat(left, set.slice(to));
}

export function includes(set: Ranges, part: Ranges): boolean {
  const [only] = set;
  if (only && set.length === 1)
    return only[0] <= (part[0]?.[0] ?? only[0]) && (part.at(-1)?.[1] ?? only[1]) <= only[1];
  return part.every(([first, last]) => {
    const around = set[firstReaching(set, first)];
    return around !== undefined && around[0] <= first && last <= around[1];
  });
}

export function isSame(one: Ranges, other: Ranges): boolean {
  return includes(one, other) && includes(other, one);
}

/** Writing out large numbers is slow, and most flows share their ranges. */
export const rangesKey = memoizeWeakly((ranges: Ranges) => ranges.join());

/** The numbers below `pivot`, and the rest. */
export function cutAt(set: Ranges, pivot: bigint): [Ranges, Ranges] {
  const place = firstReaching(set, pivot);
  const across = set[place];
  if (!across) return [set, []];
  if (across[0] >= pivot) return [set.slice(0, place), place === 0 ? set : set.slice(place)];
  return [
    [...set.slice(0, place), [across[0], pivot - 1n]],
    [[pivot, across[1]], ...set.slice(place + 1)],
  ];
}

export function overlap(one: Ranges, other: Ranges): boolean {
  if (one.length > other.length) return overlap(other, one);
  for (const each of one) {
    const next = other[firstReaching(other, each[0])];
    if (next && next[0] <= each[1]) return true;
  }
  return false;
}

/** The place of the first range that ends at or after `value`. A group can hold thousands. */
function firstReaching(set: Ranges, value: bigint): number {
  let [low, high] = [0, set.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((set[middle]?.[1] ?? value) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
