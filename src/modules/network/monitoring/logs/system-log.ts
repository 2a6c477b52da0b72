import { orderBy, uniqBy } from 'es-toolkit/array';
import { range } from 'es-toolkit/math';
import { type Fields, fieldsIn, numberOf, textOf } from '../../../../index.js';
import { hasStatus } from '../../../../internal.js';
import { rowsOf, type SiteApi } from '../../core/index.js';
import type { Window } from '../window.js';

const PAGE_SIZE = 100;
export const MAX_LOG_ROWS = 2000;

export interface Log {
  /** Latest first. */
  readonly rows: Fields[];
  /** How many rows the window holds, read or not. */
  readonly total: number;
  readonly complete: boolean;
}

interface Page extends Fields {
  readonly rows: Fields[];
}

export function timeOf(row: Fields): number | undefined {
  return numberOf(row.time) ?? numberOf(row.timestamp);
}

/** What fills one `{NAME}` slot of a row's sentence: a `name`, and often an `id`. */
export function slotOf({ parameters }: Fields, slot: string): Fields {
  return fieldsIn(fieldsIn(parameters)[slot]);
}

/** A row's sentence with its `{NAME}` slots filled. A name that looks like a slot stays as it is. */
export function messageIn(row: Fields): string {
  const template = textOf(row.message_raw ?? row.message ?? row.msg ?? row.title_raw);
  return template.replace(/\{(\w+)\}/g, (slot, name: string) => {
    const value = slotOf(row, name);
    return textOf(value.name) || textOf(value.id) || slot;
  });
}

export function isRouteMissing(error: unknown): boolean {
  return hasStatus(error, 404, 405);
}

/** The rows in a window, latest first: consoles promise neither the order nor the bounds. */
export function latestFirst(rows: readonly Fields[], { from }: Window): Fields[] {
  const inside = rows.filter((row) => (timeOf(row) ?? from) >= from);
  return orderBy(inside, [(row) => timeOf(row) ?? 0], ['desc']);
}

/** A paged v2 report, such as `system-log/all` or `traffic-flows`, up to about `maxRows`. */
export async function readLog(
  site: SiteApi,
  path: string,
  window: Window,
  { filter, maxRows = MAX_LOG_ROWS }: { filter?: Fields; maxRows?: number } = {},
): Promise<Log> {
  const bounds = { timestampFrom: window.from, timestampTo: window.to, pageSize: PAGE_SIZE };
  const read = async (pageNumber: number): Promise<Page> =>
    pageIn(await site.read('v2', path, { body: { ...filter, ...bounds, pageNumber } }), path);

  const first = await read(0);
  const maxPages = Math.ceil(maxRows / PAGE_SIZE);
  const pageCount = numberOf(first.total_page_count) || 1;
  // Where not all can be read and the oldest come first, the latest are on the last pages.
  const start = isOldestFirst(first.rows) ? Math.max(0, pageCount - maxPages) : 0;
  const numbers = range(start, Math.min(pageCount, start + maxPages));
  const pages = await Promise.all(numbers.map(async (number) => (number ? read(number) : first)));
  while (pages.at(-1)?.has_next === true && pages.length < maxPages) {
    pages.push(await read(pages.length));
  }

  const received = uniqBy(
    pages.flatMap((page) => page.rows),
    (row) => row.id ?? row,
  );
  const rows = latestFirst(received, window);
  const unread = Math.max(0, (numberOf(first.total_element_count) ?? 0) - received.length);
  const complete = unread === 0 && pages.length >= pageCount && pages.at(-1)?.has_next !== true;
  return { rows, total: rows.length + unread, complete };
}

function pageIn(reply: unknown, path: string): Page {
  return { ...fieldsIn(reply), rows: rowsOf(reply, path) };
}

function isOldestFirst(rows: readonly Fields[]): boolean {
  return (timeOf(rows[0] ?? {}) ?? 0) < (timeOf(rows.at(-1) ?? {}) ?? 0);
}
