import { hash } from 'node:crypto';
import { ToolError } from '../../common/errors.js';
import { isFields, textOf } from '../../common/json.js';

/** The values that each row was sorted by. */
export type SortedBy = ReadonlyMap<unknown, unknown[]>;

const FORM = /^(\d{1,9})\.([\w-]{6})\.([\w-]{8})?$/;

/**
 * A cursor holds a position, a digest of the query and a digest of the last row's id or time. That
 * finds the place again when rows have come or gone since the last page. `skipped` counts the rows
 * of the list that come before `rows`.
 */
export function cursorAfter(
  rows: readonly unknown[],
  end: number,
  query: string,
  sortedBy?: SortedBy,
  skipped = 0,
): string {
  return `${skipped + end}.${digest(query, 6)}.${anchorOf(rows[end - 1], sortedBy)}`;
}

/** How many rows came before the cursor's page when it was made. */
export function offsetOf(cursor = ''): number {
  return Number(FORM.exec(cursor.trim())?.[1] ?? 0);
}

export function positionOf(
  cursor: string,
  rows: readonly unknown[],
  query: string,
  sortedBy?: SortedBy,
  skipped = 0,
): number {
  const [, end, queryDigest, anchor] = FORM.exec(cursor.trim()) ?? [];
  if (queryDigest !== digest(query, 6)) {
    const advice =
      'Pass next_cursor as it came, with the same tool, controller, search, where, sort and period.';
    throw new ToolError('invalid', `The cursor does not belong to this list. ${advice}`);
  }
  const position = Number(end) - skipped;
  if (anchor === undefined || anchorOf(rows[position - 1], sortedBy) === anchor) return position;
  const moved = rows.findIndex((row) => anchorOf(row, sortedBy) === anchor);
  // The last row itself has gone, so the next one has moved up into its place.
  return moved === -1 ? Math.max(0, position - 1) : moved + 1;
}

/** A row whose sorted value has changed counts as gone: following it would skip the rows between. */
function anchorOf(row: unknown, sortedBy?: SortedBy): string {
  const id = isFields(row) ? textOf(row._id ?? row.id ?? row.timestamp) : '';
  return id && digest(id + (sortedBy?.get(row)?.join() ?? ''), 8);
}

function digest(text: string, length: number): string {
  return hash('sha256', text, 'base64url').slice(0, length);
}
