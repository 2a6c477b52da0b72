import type { Reach } from '../model/index.js';

export interface Cell {
  readonly verdict: Reach['verdict'];
  /** For a mixed cell: what passes, what does not, or what is in doubt. */
  readonly detail?: string;
}

/** The whole matrix, for a program that draws it. */
export interface AccessGrid {
  /** `check_access` takes each `ref` as `from` or `to`. */
  readonly ends: readonly { readonly ref: string; readonly name: string }[];
  /** Each distinct cell, once. */
  readonly cells: readonly Cell[];
  /** For each source and target in the order of `ends`, a place in `cells`. Null for an end and itself. */
  readonly grid: readonly (readonly (number | null)[])[];
}

export function gridOf(
  ends: AccessGrid['ends'],
  rows: readonly (readonly (Cell | undefined)[])[],
): AccessGrid {
  const cells: Cell[] = [];
  const places = new Map<string, number>();
  const placeOf = (cell?: Cell): number | null => {
    if (!cell) return null;
    const key = `${cell.verdict} ${cell.detail}`;
    const place = places.get(key) ?? cells.push(cell) - 1;
    places.set(key, place);
    return place;
  };
  return { ends, cells, grid: rows.map((row) => row.map(placeOf)) };
}
