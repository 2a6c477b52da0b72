import { hash } from 'node:crypto';
import { ToolError } from '../../common/errors.js';

const FORM = /^(-?\d{1,14})\.(-?\d{1,14})\.(\d{1,9})\.([\w-]{6})$/;

/** What is left of a period. It is fixed by the first page, so "the last day" does not move on. */
export interface Position {
  readonly from: number;
  readonly to: number;
  /** How many events at the very time `to` have been shown. */
  readonly shown: number;
}

export function cursorAt({ from, to, shown }: Position, query: string): string {
  return `${from}.${to}.${shown}.${digest(query)}`;
}

export function positionAt(cursor: string, query: string): Position {
  const [, from, to, shown, queryDigest] = FORM.exec(cursor.trim()) ?? [];
  if (queryDigest === digest(query))
    return { from: Number(from), to: Number(to), shown: Number(shown) };
  const advice = 'Pass next_cursor as it came, with the same controller, search and where.';
  throw new ToolError('invalid', `The cursor does not belong to this timeline. ${advice}`);
}

function digest(query: string): string {
  return hash('sha256', query, 'base64url').slice(0, 6);
}
