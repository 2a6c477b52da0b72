import { type Fields, findRecord, textOf, ToolError } from '../../index.js';

export interface Listing<Row = Fields> {
  readonly rows: Row[];
  /** Why rows may be missing, one sentence each. */
  readonly gaps: readonly string[];
}

/** What a list tool returns: a bare array only if nothing is missing. */
export type ListResult = Fields[] | Fields;

export function resultOf({ rows, gaps }: Listing): ListResult {
  return gaps.length === 0 ? rows : { result: rows, ...incompleteness(gaps) };
}

export function incompleteness(gaps: readonly string[]): Fields {
  return gaps.length === 0 ? {} : { complete: false, note: gaps.join(' ') };
}

export function findIn<Row extends Fields>(
  rows: readonly Row[],
  reference: string,
  noun: string,
): Row {
  return findRecord(rows, reference, { noun, ids: ['id'] });
}

/** In a part of a list no name is known to be unique, and no id to be absent. */
export function findInListing<Row extends Fields>(
  { rows, gaps }: Listing<Row>,
  reference: string,
  noun: string,
  nameOf: (row: Row) => string,
): Row {
  if (gaps.length === 0) return findRecord(rows, reference, { noun, ids: ['id'], nameOf });
  const match = rows.find(({ id }) => id === reference.trim().toLowerCase());
  if (match) return match;
  const missing = `No ${noun} that could be read has the id '${reference}'.`;
  throw new ToolError('not_found', `${missing} ${gaps.join(' ')}`);
}

export function idsOf(records: readonly Fields[]): string[] {
  return records.map(({ id }) => textOf(id));
}
