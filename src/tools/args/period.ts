import { IsOptional } from 'class-validator';
import { HOUR_MS } from '../../common/time/duration.js';
import { ToolError } from '../../common/errors.js';
import { memoizeWeakly } from '../../common/memoize-weakly.js';
import { parseTypedSpan } from '../../common/time/typed-period.js';
import { type TimeContext, typedDuration } from '../../common/time/typed-time.js';
import { Arg, type ArgsClass } from './arg.decorators.js';

const KEY = 'mcp-unifi:period';

interface PeriodOptions {
  /** For rows that last a while: the field that holds their end. They count if they overlap. */
  readonly end?: string;
  /** Which way `March` or `30d` points. Defaults to `past`. */
  readonly direction?: TimeContext['direction'];
}

export interface PeriodDeclaration extends PeriodOptions {
  readonly field: string | null;
}

/** What a caller gave as `from` and `to`, in milliseconds. Both ends belong to it. */
export interface AskedPeriod {
  readonly from?: number;
  readonly to?: number;
  /** Where the day or month that `to` names begins. */
  readonly toStart?: number;
}

/**
 * Gives an arguments class `from` and `to`. The host reads them in the site's zone, and keeps the
 * rows whose `field` lies between them. Give null where the rows have no time, as in a ranking.
 */
export function Period(field: string | null = 'time', options: PeriodOptions = {}): ClassDecorator {
  return (target) => {
    const descriptions = { from: 'yesterday, December, 2h or ISO', to: '' };
    for (const [name, description] of Object.entries(descriptions)) {
      Reflect.decorate([IsOptional(), Arg.text(description)], target.prototype as object, name);
    }
    Reflect.defineMetadata(KEY, { field, ...options }, target);
  };
}

export const declaredPeriod = memoizeWeakly(
  (argsClass: ArgsClass) =>
    (Reflect.getMetadata(KEY, argsClass) ?? null) as PeriodDeclaration | null,
);

/** The period to ask a console for: the caller's, or else the last `hours`. */
export function periodOf(
  { period = {}, now }: { readonly period?: AskedPeriod; readonly now: Date },
  hours: number,
): { from: number; to: number } {
  const to = Math.min(period.to ?? Infinity, now.getTime());
  const from =
    period.from ?? Math.min(to - hours * HOUR_MS + (period.to ? 1 : 0), period.toStart ?? to);
  if (from > now.getTime()) throw new ToolError('invalid', "'from' is in the future.");
  return { from, to };
}

export async function parsePeriod(
  typed: { readonly from?: string; readonly to?: string },
  context: Omit<TimeContext, 'name'>,
): Promise<AskedPeriod> {
  const from = typed.from
    ? (await parseTypedSpan(typed.from, { ...context, name: 'from' })).start
    : undefined;
  if (!typed.to) return { from };
  let to = await parseTypedSpan(typed.to, { ...context, name: 'to' });
  // At noon, "09:00 to 17:00" ends later today, not at the last 17:00.
  if (from !== undefined && to.end < from && recurs(typed.to)) {
    const later = { ...context, name: 'to', now: new Date(from), direction: 'future' } as const;
    to = await parseTypedSpan(typed.to, later);
  }
  if (to.end < (from ?? -Infinity)) throw new ToolError('invalid', "'to' is before 'from'.");
  return { from, to: to.end, toStart: to.start };
}

/** A clock time, weekday or month comes round again. `yesterday` and `2h` are counted from now. */
function recurs(typed: string): boolean {
  const fromNow = /now|today|yesterday|tomorrow|night|this|last|past|previous|next|ago|in |^\s*-/i;
  return typedDuration(typed) === undefined && !fromNow.test(typed);
}
