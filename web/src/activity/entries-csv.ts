import { stringify } from 'csv-stringify/browser/esm/sync';
import type { FoundEntry } from '../api/audit';
import { textOf } from '../format';
import { refusalOf, summaryOf } from './entry-words';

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
  'summary',
  'refusal',
];

/** A spreadsheet that splits on semicolons or tabs, or trims spaces, starts a cell here too. */
const INNER_FORMULA = /(?:^ |[;\t\r\n])(?=[ "]*[=+\-@])/g;

/** Each text that a spreadsheet would run gets an apostrophe in front. */
export function toCsv(entries: readonly FoundEntry[], first: boolean): string {
  const rows = entries
    .map(cellsOf)
    .map((cells) => COLUMNS.map((column) => textOf(cells[column]).replace(INNER_FORMULA, "$&'")));
  return stringify(rows, {
    columns: COLUMNS,
    header: first,
    bom: first,
    quoted: true,
    record_delimiter: 'windows',
    escape_formulas: true,
  });
}

/** As the view shows the entry: its outcome is what became of the call. */
function cellsOf(entry: FoundEntry): Record<string, unknown> {
  return {
    ...entry,
    outcome: entry.status,
    change_id: entry.change ?? entry.change_id,
    summary: summaryOf(entry),
    refusal: refusalOf(entry),
  };
}
