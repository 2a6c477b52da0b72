import ms from 'ms';
import type { Consequences } from '../plan/consequences.js';

/**
 * When a change is to be undone by itself. A duration counts from when the change is applied, so
 * waiting for approval uses none of it.
 */
export type Ending = { readonly at: string } | { readonly afterMs: number };

/** `retrying` waits for the console, and `blocked` for a person. Both go on trying. */
export const PENDING_STATES = ['scheduled', 'retrying', 'blocked'] as const;
export const ENDING_STATES = [...PENDING_STATES, 'ended', 'kept'] as const;
export type EndingState = (typeof ENDING_STATES)[number];

/** A change that is this late is overdue, even if no server has said why. */
export const GRACE_MS = 60_000;

const CUT_OFF = 'A server that is cut off from the console cannot end the change.';

/** The columns of a journal entry that say how its end stands. */
export interface EndingColumns {
  readonly undo_at: string | null;
  readonly ending: EndingState | null;
}

export interface EndingView {
  readonly undo_at?: string;
  /** Such as `1 hour 30 minutes`. */
  readonly undo_after?: string;
  readonly undo_note?: string;
}

export function momentOf(ending: Ending, appliedAt: Date): Date {
  return new Date('at' in ending ? ending.at : appliedAt.getTime() + ending.afterMs);
}

export function hasYetToEnd({ ending }: Partial<Pick<EndingColumns, 'ending'>>): boolean {
  return PENDING_STATES.some((state) => state === ending);
}

export function isDue(entry: EndingColumns, byMs = 0): boolean {
  return hasYetToEnd(entry) && Date.parse(entry.undo_at ?? '') + byMs <= Date.now();
}

/** Edits that do not make a timed record worth keeping: its labels, its switches and its place. */
export function isIncidental(field: string): boolean {
  return /^(name|description|note|enabled|log|logging|(rule_)?index)$/.test(field);
}

export function viewEnding(ending: Ending | undefined, impact: Consequences): EndingView {
  if (!ending) return {};
  const when =
    'at' in ending ? { undo_at: ending.at } : { undo_after: describeDuration(ending.afterMs) };
  return impact.cuts_off_server === undefined ? when : { ...when, undo_note: CUT_OFF };
}

export function describeEnding(ending: Ending | undefined): string {
  if (!ending) return 'with no end';
  return 'at' in ending ? `until ${ending.at}` : `for ${describeDuration(ending.afterMs)}`;
}

/** `ms` alone would round 90 minutes to 2 hours, which is not what an approver would be granting. */
function describeDuration(milliseconds: number): string {
  const parts: string[] = [];
  let rest = milliseconds;
  for (const unit of [ms('1d'), ms('1h'), ms('1m'), ms('1s'), 1]) {
    if (rest >= unit) parts.push(ms(rest - (rest % unit), { long: true }));
    rest %= unit;
  }
  return parts.join(' ');
}
