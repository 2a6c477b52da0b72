import { type Fields, fieldsIn, textOf } from '../../common/json.js';
import type { AuditEntriesTable } from '../../store/schema.js';
import { type AuditEntry, outcomeOf, timeOf } from '../entry/audit-entry.js';
import { type CallStatus, statusOf } from '../entry/call-status.js';
import { wordsOf } from './search-words.js';

// An entry as a row of the index. `rest` leaves out what the other columns hold and what has its
// usual value, which for a read is nearly everything.

export type EntryRow = Omit<AuditEntriesTable, 'id'>;
type Packed = Pick<EntryRow, 'at' | 'client' | 'tool' | 'controller' | 'ids' | 'rest'>;

/** Above this the index leaves out arguments and result, so that a page stays small. */
export const MAX_LINE_LENGTH = 16_384;
const MAX_FACET_LENGTH = 200;
const HASH_DIGITS = 64;
const MAY_BE_UNSTORABLE = /[^ -~]/;

/** As the database will hold it, since equal facets are summed first. An index takes no long values. */
export function facetOf(value: unknown): string {
  const text = textOf(value).slice(0, MAX_FACET_LENGTH);
  return MAY_BE_UNSTORABLE.test(text) ? text.replace(/[\0\p{Surrogate}]/gu, '\ufffd') : text;
}

/** Undefined for a line that is no entry. */
export function rowOf(entry: AuditEntry, lineLength = 0): EntryRow | undefined {
  const ts = timeOf(entry);
  const at = Date.parse(ts ?? '');
  if (ts === undefined || Number.isNaN(at) || typeof entry.tool !== 'string') return undefined;
  const status = statusOf(entry);
  const row: EntryRow = {
    at,
    client: facetOf(entry.client_id),
    tool: facetOf(entry.tool),
    controller: facetOf(entry.controller),
    outcome: outcomeOf(entry),
    status,
    change_id: facetOf(entry.change_id) || null,
    operation_id: isPartOfOperation(entry, status) ? facetOf(entry.operation_id) || null : null,
    words: wordsOf(entry),
    ids: '',
    rest: '',
  };
  const kept = lineLength > MAX_LINE_LENGTH ? abridge(entry) : entry;
  const ids = idsOf(entry);
  // Read back, so that an id that is not in lower-case hex differs from the usual and is kept.
  const rest = without(usualFields(row, ids.toString('hex'), ts), kept);
  // An entry of another form, such as schema 1, is kept whole.
  const isPacked = rest !== undefined && ids.length > 0;
  if (isPacked) row.ids = ids.toString('base64');
  row.rest = JSON.stringify(isPacked ? rest : kept);
  return row;
}

/** The entry that `rowOf` was given. */
export function entryOf(row: Packed): AuditEntry {
  const rest = JSON.parse(row.rest) as Fields;
  if (row.ids === '') return rest;
  const ids = Buffer.from(row.ids, 'base64').toString('hex');
  const usual = usualFields(row, ids, new Date(row.at).toISOString());
  const members = Object.entries({ ...usual, ...rest });
  return Object.fromEntries(members.sort(([one], [other]) => (one < other ? -1 : 1)));
}

/** A request that waits, and the calls that end the wait, have one `operation_id`. */
function isPartOfOperation(entry: AuditEntry, status: CallStatus): boolean {
  return status.startsWith('pending_') || entry.operation_id !== entry.event_id;
}

function idsOf({ hash, prev_hash, event_id }: AuditEntry): Buffer {
  return Buffer.from(textOf(hash) + textOf(prev_hash) + textOf(event_id), 'hex');
}

function usualFields(row: Packed, ids: string, ts: string): Fields {
  const event_id = ids.slice(2 * HASH_DIGITS);
  return {
    chain_start: null,
    client_id: row.client || null,
    controller: row.controller || null,
    denied_by: null,
    error: null,
    event_id,
    hash: ids.slice(0, HASH_DIGITS),
    operation_id: event_id,
    prev_hash: ids.slice(HASH_DIGITS, 2 * HASH_DIGITS),
    result: null,
    schema: '2',
    success: true,
    tool: row.tool,
    ts,
  };
}

/** The fields in which `entry` differs from `usual`. Undefined if it lacks one of those. */
function without(usual: Fields, entry: AuditEntry): Fields | undefined {
  for (const name in usual) if (entry[name] === undefined) return undefined;
  const differing: [string, unknown][] = [];
  for (const name in entry) if (entry[name] !== usual[name]) differing.push([name, entry[name]]);
  return Object.fromEntries(differing);
}

function abridge(entry: AuditEntry): AuditEntry {
  const cut = (text: unknown): string | undefined =>
    typeof text === 'string' ? text.slice(0, 2_000) : undefined;
  const summary = cut(fieldsIn(entry.result).summary);
  const error = cut(entry.error) ?? null;
  return { ...entry, args: {}, result: null, error, abridged: true, summary };
}
