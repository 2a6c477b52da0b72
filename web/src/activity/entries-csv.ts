import { stringify } from 'csv-stringify/browser/esm/sync';
import type { AuditEntry } from '../api/types';
import { textOf } from '../format';

const COLUMNS = [
  'ts',
  'client_id',
  'subject',
  'tool',
  'controller',
  'outcome',
  'denied_by',
  'latency_ms',
  'error',
  'args',
  'change_id',
  'event_id',
  'hash',
];

/** A spreadsheet that splits on semicolons or tabs, or trims spaces, starts a cell here too. */
const INNER_FORMULA = /(?:^ |[;\t\r\n])(?=[ "]*[=+\-@])/g;

/** Each text that a spreadsheet would run gets an apostrophe in front. */
export function toCsv(entries: readonly AuditEntry[], first: boolean): string {
  const rows = entries.map((entry) =>
    COLUMNS.map((column) => textOf(entry[column]).replace(INNER_FORMULA, "$&'")),
  );
  return stringify(rows, {
    columns: COLUMNS,
    header: first,
    bom: first,
    quoted: true,
    record_delimiter: 'windows',
    escape_formulas: true,
  });
}
