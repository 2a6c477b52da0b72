import { ToolError } from '../../common/errors.js';
import { fieldsIn, textOf } from '../../common/json.js';
import { filterInTurns, sortInTurns } from '../../common/async/long-lists.js';
import { redact, type Redaction } from '../../common/redact.js';
import { nearest } from '../../common/text/suggest.js';
import type { RowArgs } from '../args/base-args.js';
import type { ToolDefinition } from '../catalogue/tool-definition.js';
import type { Annotator } from './annotator.js';
import type { SortedBy } from './cursor.js';
import type { ListQuery } from './list-query.js';
import { compareSortValues, hasField, type RowTest, sortValues, unknownField } from './query.js';
import { matcher, select } from './rows.js';

/** Enough to name the fields that a list has. */
const ROWS_FOR_HINT = 200;

export interface RowContext {
  readonly redaction: Redaction;
  readonly annotator?: Annotator;
  /** Undefined where each row names its own. */
  readonly controller?: string;
  /** Whose zone holds for what names no controller, such as a host tool's own period. */
  readonly home?: string;
  /** The fields of a default row. */
  readonly declared: readonly string[];
}

export interface FoundRows {
  readonly rows: readonly unknown[];
  readonly sortedBy?: SortedBy;
}

function controllerOf(
  row: unknown,
  { controller, home = '' }: Pick<RowContext, 'controller' | 'home'>,
): string {
  return controller ?? (textOf(fieldsIn(row).controller) || home);
}

/** These fields of a row as the caller may see them: redacted first, and then annotated. */
export function viewOf(row: unknown, selected: unknown, context: RowContext): unknown {
  const redacted = redact(selected, context.redaction);
  return (
    context.annotator?.annotate(redacted, controllerOf(row, context), fieldsIn(row)) ?? redacted
  );
}

/** The rows that a call's `where`, period and `search` leave, in the order of its `sort`. */
export async function findRows(
  all: readonly unknown[],
  search: string,
  query: ListQuery | undefined,
  context: RowContext,
): Promise<FoundRows> {
  const { rows, sortedBy }: FoundRows = query
    ? await queryRows(all, query, context)
    : { rows: all };
  return { rows: search ? await searchRows(rows, search, context) : rows, sortedBy };
}

/** Filters and sorts by redacted values, or a caller could find a passphrase by halving. */
async function queryRows(
  rows: readonly unknown[],
  query: ListQuery,
  context: RowContext,
): Promise<FoundRows> {
  const { annotator } = context;
  const named = annotator?.vocabulary.withOrigins(query.fields) ?? query.fields;
  // A condition on `ap_mac` needs no name, and so no lookup.
  const viewing =
    named.length > new Set(query.fields).size ? context : { ...context, annotator: undefined };
  const fields = [...named, ...query.timeFields];
  const unseen = new Set(query.fields);
  const sortedBy = new Map<unknown, unknown[]>();
  const found = await filterInTurns(rows, (row) => {
    const view = viewOf(row, select(row, fields), viewing);
    for (const field of unseen) if (hasField(view, field)) unseen.delete(field);
    if (!query.testFor(controllerOf(row, context))(view)) return false;
    if (query.sort.length > 0) sortedBy.set(row, sortValues(view, query.sort));
    return true;
  });
  for (const field of query.fields) {
    if (annotator?.unnamed.has(field.split('.').at(-1) ?? '')) throw namesUnavailable(field);
    if (unseen.has(field)) checkKnown(field, rows, context);
  }

  if (query.sort.length === 0) return { rows: found };
  const compare = (a: unknown, b: unknown): number =>
    compareSortValues(sortedBy.get(a) ?? [], sortedBy.get(b) ?? [], query.sort);
  return { rows: await sortInTurns(found, compare), sortedBy };
}

/** Searching before redaction would let a caller spell out a passphrase letter by letter. */
function searchRows(
  rows: readonly unknown[],
  search: string,
  context: RowContext,
): Promise<unknown[]> {
  const matches = matcher(search);
  // The names that a default row shows are searched as well as the record.
  const references = context.declared.filter(
    (path) => context.annotator?.vocabulary.sourcesOf([path]).length,
  );
  const isNamed = (row: unknown): boolean =>
    references.length > 0 && matches(viewOf(row, select(row, references), context));
  const redaction = { ...context.redaction, shares: true };
  return filterInTurns(rows, (row) => matches(redact(row, redaction)) || isNamed(row));
}

/** The same `search`, `where` and period, for a list that has to apply them before it pages itself. */
export function rowFilter(
  { secrets }: ToolDefinition,
  { search }: RowArgs,
  query?: ListQuery,
): RowTest {
  const isFound = search?.trim() ? matcher(search.trim()) : undefined;
  return (row) => {
    if (!isFound && !query) return true;
    const view = redact(row, { secrets, reveal: true });
    return (isFound?.(view) ?? true) && (query?.testFor(controllerOf(row, {}))(view) ?? true);
  };
}

/** A field of the default row is no mistake, even if no row has it just now. */
function checkKnown(field: string, rows: readonly unknown[], context: RowContext): void {
  const { declared, annotator, redaction } = context;
  const origins = annotator?.vocabulary.withOrigins([field]) ?? [field];
  if (origins.some((path) => declared.includes(path))) return;
  // Without rows, only a slip for a default field can be told from a field that others would have.
  if (rows.length === 0 && nearest(field, declared) === undefined) return;
  const sample = rows.slice(0, ROWS_FOR_HINT);
  const isWhole = declared.includes('*');
  const shown = sample.map((row) => viewOf(row, isWhole ? row : select(row, declared), context));
  const names = Object.fromEntries(isWhole ? [] : declared.map((name) => [name, null]));
  throw unknownField(field, [...shown, names, ...redact(sample, redaction)]);
}

function namesUnavailable(field: string): ToolError {
  const problem = `The names in '${field}' could not be read, or this client may not list them`;
  return new ToolError('unavailable', `${problem}. Use the id or MAC instead.`);
}
