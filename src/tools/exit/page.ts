import { omit } from 'es-toolkit/object';
import { type Fields, fieldsIn, recordsIn, textOf } from '../../common/json.js';
import type { Pausable } from '../../common/async/pausable.js';
import { redact } from '../../common/redact.js';
import type { ListArgs } from '../args/base-args.js';
import { schemaOf } from '../args/input-schema.js';
import type { ToolDefinition } from '../catalogue/tool-definition.js';
import { ALL_CONTROLLERS } from '../invocation.js';
import type { Annotator } from './annotator.js';
import { cursorAfter, positionOf } from './cursor.js';
import { findRows, type FoundRows, type RowContext, viewOf } from './find-rows.js';
import type { ListQuery } from './list-query.js';
import { isPartial, limitEach, withCounts, withTotal } from './own-limit.js';
import { type Reply, replyOf } from './reply.js';
import { defaultFieldsOf, type List, select, splitList, withoutDefaults } from './rows.js';

/** About 15,000 tokens; Claude Code cuts a result at 25,000. */
const MAX_LIST_BYTES = 48_000;
/** Room for `total` and `next_cursor`. */
const PAGING_BYTES = 100;
/** So that a usual page is shaped without a pause. */
const SHAPED_AT_ONCE = 500;

/** For a result that is no list, and so must keep itself small. */
export function fitsReply(value: unknown): boolean {
  return fits(replyOf(value));
}

export function fits({ text }: Reply): boolean {
  return Buffer.byteLength(text) <= MAX_LIST_BYTES - PAGING_BYTES;
}

/** What a call brings to the shaping of a list, beside its arguments. */
export interface ListShaping {
  readonly query?: ListQuery;
  /** From `rowsFoundIn`, for a call that has a search or a query. */
  readonly found?: FoundRows;
  readonly annotator?: Annotator;
  /** For a client with little room. It holds whatever the call's `limit`. */
  readonly maxBytes?: number;
  readonly home?: string;
}

/** Searches, filters and sorts a list, which takes turns with other calls if the list is long. */
export function rowsFoundIn(
  tool: ToolDefinition,
  result: unknown,
  args: ListArgs,
  shaping: ListShaping,
): Promise<FoundRows> {
  const { rows } = splitList(tool, result);
  return findRows(rows, args.search?.trim() ?? '', shaping.query, contextOf(tool, args, shaping));
}

/** Selects, redacts and pages a list. Rows beyond the page are not kept. */
export function* pageOf(
  tool: ToolDefinition,
  result: unknown,
  args: ListArgs,
  wholeRecords: boolean,
  shaping: ListShaping = {},
): Pausable<Reply> {
  const { query, maxBytes } = shaping;
  const context = contextOf(tool, args, shaping);
  const list = splitList(tool, result);
  const shape = shaperOf(tool, args, wholeRecords, context, query?.fields);
  const search = args.search?.trim() ?? '';
  const { rows: found, sortedBy }: FoundRows = shaping.found ?? { rows: list.rows };

  if (list.envelope && 'next_cursor' in list.envelope) {
    // The tool has paged its own rows.
    const page = yield* shapeAll(found, shape);
    return replyOf(wrap(tool, page, envelopeOf(list, found, query, context)));
  }

  const ownLimit = schemaOf(tool.argsClass).properties?.limit?.default;
  const { limit = Infinity } = args;
  const perController = ownLimit !== undefined && args.controller === ALL_CONTROLLERS;
  const around = wholeRecords ? { ...context, annotator: undefined } : context;
  const matched = { rows: found, envelope: envelopeOf(list, found, query, around) };
  const { rows, envelope } = perController ? limitEach(matched, limit) : matched;

  const { where, sort, from, to } = args as Fields & ListArgs;
  const asked = query ? JSON.stringify([where, sort, from, to]) : '';
  const form = context.declared === tool.compactRows ? ' compact' : '';
  const identity = `${tool.name}${form} ${args.controller} ${search}${asked}`;
  const { offset = 0, total = rows.length } = list.range ?? {};
  const start = args.cursor ? positionOf(args.cursor, rows, identity, sortedBy, offset) : 0;
  const wanted = rows.slice(start, perController ? undefined : start + limit);
  const room = (maxBytes ?? MAX_LIST_BYTES) - PAGING_BYTES - (envelope ? byteLength(envelope) : 0);
  const capped = maxBytes !== undefined || (!wholeRecords && args.limit === ownLimit);
  const page = capped ? shapeWithin(wanted, shape, room) : yield* shapeAll(wanted, shape);

  const end = start + page.length;
  const more = offset + end < total || envelope?.total === null;
  const next_cursor = more ? cursorAfter(rows, end, identity, sortedBy, offset) : null;
  // The Python server cut at a tool's own limit without a word, and its clients expect no more.
  const isPlain = !search && !query && !args.cursor && page.length === wanted.length;
  const silent = wholeRecords && ownLimit !== undefined && isPlain;
  const paging = !silent && (offset + start > 0 || more) ? { total, next_cursor } : undefined;
  const rest = envelope && withCounts(envelope, page.length, more);
  const reply = replyOf(wrap(tool, page, silent ? withoutUnknownTotal(rest) : rest, paging));
  // To encode a long reply for its interface takes as long again as to serialise it.
  if (page.length >= SHAPED_AT_ONCE) yield;
  return reply;
}

function contextOf(
  tool: ToolDefinition,
  args: ListArgs,
  { annotator, home }: ListShaping,
): RowContext {
  const isOfOne = tool.module !== undefined && args.controller !== ALL_CONTROLLERS;
  return {
    redaction: { secrets: tool.secrets, reveal: true },
    annotator,
    controller: isOfOne ? args.controller : undefined,
    home,
    declared: defaultFieldsOf(tool, args),
  };
}

function envelopeOf(
  { rows, envelope }: List,
  found: readonly unknown[],
  query: ListQuery | undefined,
  context: RowContext,
): Fields | undefined {
  if (!envelope) return undefined;
  const viewed = (part: Fields): Fields => viewOf(part, part, context) as Fields;
  const { controllers } = envelope;
  const shown = {
    ...viewed(envelope),
    ...(Array.isArray(controllers) && { controllers: recordsIn(controllers).map(viewed) }),
  };
  if (!query) return shown;
  const isFiltered = query.conditions.length > 0 || found.length < rows.length;
  const counted: Fields = isFiltered ? withTotal(shown, found) : shown;
  // A tool that pages itself has filtered all that it read, and names its own gaps.
  const isCovered =
    'next_cursor' in envelope
      ? query.sort.length === 0
      : query.fields.length === 0 && envelope.total === null;
  if (isCovered || !isPartial(envelope)) return counted;
  const notice = `Only the ${rows.length} rows that were read are ${query.sort.length > 0 ? 'sorted' : 'covered'}, and there may be others.`;
  return { ...counted, complete: false, note: `${textOf(counted.note)} ${notice}`.trim() };
}

/** A bare array is always the complete list. */
function wrap(
  { rowsKey = 'result' }: ToolDefinition,
  page: unknown[],
  envelope?: Fields,
  paging?: Fields,
): unknown {
  // A summary says how to read the rows, so it comes before them.
  const lead = envelope?.summary !== undefined && { summary: envelope.summary };
  return envelope || paging ? { ...lead, [rowsKey]: page, ...paging, ...envelope } : page;
}

function withoutUnknownTotal(envelope?: Fields): Fields | undefined {
  if (envelope?.total !== null) return envelope;
  const { total: _, ...rest } = envelope;
  return Object.keys(rest).length > 0 ? rest : undefined;
}

/**
 * Shows the fields that were asked for, else the tool's default row with those that `where` and
 * `sort` name. Whole records get no additions.
 */
function shaperOf(
  { rowDefaults }: ToolDefinition,
  args: ListArgs,
  wholeRecords: boolean,
  context: RowContext,
  queried: readonly string[] = [],
): (row: unknown) => unknown {
  const rows = context.declared;
  const asked = args.fields?.map((field) => field.trim()).filter(Boolean) ?? [];
  const isDefault = asked.length === 0 && !wholeRecords;
  const withOrigins = (paths: readonly string[]): readonly string[] =>
    context.annotator?.vocabulary.withOrigins(paths) ?? paths;
  const named = isDefault ? [...rows, ...withOrigins(queried)] : withOrigins(asked);
  const fields = args.controller === ALL_CONTROLLERS ? ['controller', ...named] : named;
  const isWhole = (isDefault ? rows : named).length === 0 || named.includes('*');
  if (isWhole && !isDefault) return (row) => redact(row, context.redaction);
  // Who asks for `download_bytes` has no use for the `tx_bytes` that it is made from.
  const unasked = named.filter(
    (path) =>
      !(isDefault ? [...rows, ...queried] : asked).includes(path) &&
      context.annotator?.vocabulary.meaningOf(path, '').figureField,
  );
  return (row) => {
    const selected = isWhole ? row : select(row, fields);
    const narrowed = isDefault && rowDefaults ? withoutDefaults(selected, rowDefaults) : selected;
    const view = viewOf(row, narrowed, context);
    return isWhole || unasked.length === 0 ? view : omit(fieldsIn(view), unasked);
  };
}

function* shapeAll(
  rows: readonly unknown[],
  shape: (row: unknown) => unknown,
): Pausable<unknown[]> {
  const page: unknown[] = [];
  for (const row of rows) if (page.push(shape(row)) % SHAPED_AT_ONCE === 0) yield;
  return page;
}

/** As many rows as fit, and always the first, or a large row could never be read. */
function shapeWithin(
  rows: readonly unknown[],
  shape: (row: unknown) => unknown,
  room: number,
): unknown[] {
  const page: unknown[] = [];
  let used = 0;
  for (const row of rows) {
    const shaped = shape(row);
    used += byteLength(shaped) + 1;
    if (used > room && page.length > 0) break;
    page.push(shaped);
  }
  return page;
}

function byteLength(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value ?? null));
}
