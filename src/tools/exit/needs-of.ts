import type { Fields } from '../../common/json.js';
import type { RowArgs } from '../args/base-args.js';
import type { ToolDefinition } from '../catalogue/tool-definition.js';
import { offsetOf } from './cursor.js';
import type { ListQuery } from './list-query.js';
import { type Range, type RowNeeds, WHOLE_LIST } from './row-needs.js';
import { defaultFieldsOf } from './rows.js';

/** About as many short rows as one reply holds. */
const ROWS_IN_A_REPLY = 200;
/** Read on both sides of a later page, so that its cursor finds a row that has moved. */
const MARGIN = 20;

export function needsOf(
  tool: ToolDefinition,
  args: Fields & RowArgs,
  query: ListQuery | undefined,
  { wholeRecords, fannedOut }: { wholeRecords: boolean; fannedOut: boolean },
): RowNeeds {
  const isSearch = Boolean(args.search?.trim());
  const shown = args.fields?.map((field) => field.trim()).filter(Boolean) ?? [];
  // A cursor finds its place by a row's id, which a list of fewer fields may lack.
  const isPaged = (args.cursor ?? args.limit) !== undefined;
  const needsAny = isSearch || isPaged || shown.length === 0 || shown.includes('*');
  return {
    fields: needsAny
      ? undefined
      : [...shown, ...(query?.fields ?? []), ...(query?.timeFields ?? [])],
    values: query ? valuesIn(query, defaultFieldsOf(tool, args)) : WHOLE_LIST.values,
    range: isSearch || query || fannedOut ? undefined : rangeOf(args, wholeRecords),
  };
}

function valuesIn(query: ListQuery, declared: readonly string[]): RowNeeds['values'] {
  // Only the whole list can tell a misspelt field from one that these few rows lack.
  if (!query.fields.every((field) => declared.includes(field))) return WHOLE_LIST.values;
  const equalities = query.conditions.filter(({ operator }) => operator === '=');
  return new Map(equalities.map(({ field, values }) => [field, values]));
}

function rangeOf({ cursor, limit }: RowArgs, wholeRecords: boolean): Range {
  const count = limit ?? (wholeRecords ? Infinity : ROWS_IN_A_REPLY);
  if (!cursor) return { offset: 0, count };
  return { offset: Math.max(0, offsetOf(cursor) - MARGIN), count: count + 2 * MARGIN };
}
