import type { Fields } from '../../common/json.js';
import { redact, type Redaction } from '../../common/redact.js';
import type { ListArgs } from '../base-args.js';
import { schemaOf } from '../input-schema.js';
import { ALL_CONTROLLERS } from '../invocation.js';
import type { Reply } from '../reply.js';
import type { ToolDefinition } from '../tool-definition.js';
import { cursorAfter, positionOf } from './cursor.js';
import { matcher, select, splitList } from './rows.js';

/** About 15,000 tokens; Claude Code cuts a result at 25,000. */
const MAX_LIST_BYTES = 48_000;
/** Room for `total` and `next_cursor`. */
const PAGING_BYTES = 100;

/** For a result that is no list, and so must keep itself small. */
export function fitsReply(value: unknown): boolean {
  return byteLength(value) <= MAX_LIST_BYTES - PAGING_BYTES;
}

/** Searches, selects, redacts and pages a list. Rows beyond the page are never copied. */
export function pageOf(
  tool: ToolDefinition,
  result: unknown,
  args: ListArgs,
  wholeRecords: boolean,
): Reply {
  const redaction: Redaction = { secrets: tool.secrets, reveal: true };
  const { rows: all, envelope: rest } = splitList(tool, result);
  const envelope = rest && redact(rest, redaction);
  const search = args.search?.trim() ?? '';
  // Searching before redaction would let a caller spell out a passphrase letter by letter.
  const matches = matcher(search);
  const rows = search ? all.filter((row) => matches(redact(row, redaction))) : all;

  const query = `${tool.name} ${args.controller} ${search}`;
  const start = args.cursor ? positionOf(args.cursor, rows, query) : 0;
  const fields = fieldsOf(tool, args, wholeRecords);
  const { maxRows, capped } = boundsOf(tool, args, wholeRecords);
  const wanted = rows.slice(start, start + maxRows);
  const shape = (row: unknown): unknown => redact(fields ? select(row, fields) : row, redaction);
  const room = MAX_LIST_BYTES - PAGING_BYTES - (envelope ? byteLength(envelope) : 0);
  const page = capped ? shapeWithin(wanted, shape, room) : wanted.map(shape);

  const end = start + page.length;
  const next_cursor = end < rows.length ? cursorAfter(rows, end, query) : null;
  const paging =
    start > 0 || next_cursor !== null ? { total: rows.length, next_cursor } : undefined;
  const value = wrap(tool, page, envelope, paging);
  return { value, text: JSON.stringify(value) };
}

/** A bare array is always the complete list. */
function wrap(
  { rowsKey = 'result' }: ToolDefinition,
  page: unknown[],
  envelope?: Fields,
  paging?: Fields,
): unknown {
  if (!envelope && !paging) return page;
  const returned = envelope && 'returned' in envelope ? { returned: page.length } : undefined;
  const more = envelope?.more_available === false &&
    !!paging?.next_cursor && { more_available: true };
  return { [rowsKey]: page, ...paging, ...envelope, ...returned, ...more };
}

/** Undefined for whole records. */
function fieldsOf(
  tool: ToolDefinition,
  args: ListArgs,
  wholeRecords: boolean,
): readonly string[] | undefined {
  const asked = args.fields?.map((field) => field.trim()).filter(Boolean) ?? [];
  const standard = wholeRecords ? undefined : tool.rows;
  const fields = asked.length > 0 ? asked : standard;
  if (!fields || fields.includes('*')) return undefined;
  return args.controller === ALL_CONTROLLERS ? ['controller', ...fields] : fields;
}

function boundsOf(
  tool: ToolDefinition,
  { limit, search }: ListArgs,
  wholeRecords: boolean,
): { maxRows: number; capped: boolean } {
  // A `limit` with a default is the tool's own, such as the top ten, and the tool has applied it,
  // except that a search has to see every row first.
  const ownLimit = schemaOf(tool.argsClass).properties?.limit?.default;
  return {
    maxRows: ownLimit === undefined || search?.trim() ? (limit ?? Infinity) : Infinity,
    capped: !wholeRecords && limit === ownLimit,
  };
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
