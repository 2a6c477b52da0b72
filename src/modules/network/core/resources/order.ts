import { type Fields, numberOf, ToolError } from '../../../../index.js';
import { filterOf, trimmed } from '../values/formats.js';
import { nameOf, type Resource, type Site } from './resource.js';

/** The records that a caller wants first, in that order. */
export async function leadersOf(
  site: Site,
  resource: Resource,
  order: readonly string[],
): Promise<[Fields, ...Fields[]]> {
  const references = filterOf(trimmed)(order, 'order');
  const [first, ...rest] = await Promise.all(references.map((name) => site.get(resource, name)));
  if (!first) throw new ToolError('invalid', `Name at least one ${resource.noun} in order.`);
  return [first, ...rest];
}

/** The number that puts a new record behind the others. */
export function nextIndex(records: readonly Fields[], field: string, first: number): number {
  return records.reduce((next, record) => Math.max(next, Number(record[field] ?? -1) + 1), first);
}

/** An order's own fields are lists of ids, which tell an approver nothing. */
export function orderSummary(resource: Resource, leaders: readonly Fields[]): string {
  const names = leaders.map((record) => `'${nameOf(resource, record)}'`);
  return `Put ${resource.noun} ${names.join(', then ')} first`;
}

/** A copy with the highest value of a numeric field first. A row that lacks it counts as 0. */
export function highestFirst<Row extends Fields>(rows: readonly Row[], field: string): Row[] {
  const valued = rows.map((row) => ({ row, value: numberOf(row[field]) ?? 0 }));
  return valued.sort((a, b) => b.value - a.value).map(({ row }) => row);
}
