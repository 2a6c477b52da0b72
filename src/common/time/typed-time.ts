import { range } from 'es-toolkit/math';
import type { DateTime } from 'luxon';
import { parseDuration } from './duration.js';
import { ToolError } from '../errors.js';

export interface TimeContext {
  /** The argument's name, for errors. */
  readonly name: string;
  readonly now: Date;
  /** Which way from now a duration or a clock time points. Defaults to `future`. */
  readonly direction?: 'future' | 'past';
  /** An IANA name. Asked for only if the text has no offset of its own. */
  readonly zone: () => string | Promise<string>;
}

const MAX_LENGTH = 64;
const DURATION_PART = /\d+(?:\.\d+)? ?[a-z]+/g;
const NAMED_DAY = /^([a-z]{3,9}),? (?:at )?(.+)$/;
export const WEEKDAYS = [
  'monday',
  'tuesday',
  'wednesday',
  'thursday',
  'friday',
  'saturday',
  'sunday',
];
const DAYS_FROM_TODAY = new Map<string | undefined, number>([
  ['yesterday', -1],
  ['today', 0],
  ['tomorrow', 1],
]);
const CLOCK = /^(\d\d?)(?::(\d\d)(?::(\d\d))?)? ?(?:([ap])\.?m\.?)?$/;
const BARE_DATE = /^\s*\d{4}-\d\d-\d\d\s*$/;
// A space stands for T as people type it, and for + once a query string is decoded.
const ISO_TIME =
  /^(\d{4}-\d\d-\d\d)(?:[t ](\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?)( ?z| ?utc|(?: ?[-+]| )\d\d(?::?\d\d)?)?)?$/;

/**
 * The moment that a person means by a duration (`2h`, `1h 30m`), a clock time (`07:00`, `tomorrow
 * 7pm`, `sat 22:00`) or an ISO date or time. A duration is elapsed time, so `1d` is 24 hours on any
 * day. A clock time is its next, or last, occurrence. A local time that daylight saving skips is
 * taken as late as the clocks jumped, and of a dated one that it repeats, the first is taken.
 */
export async function parseTypedTime(text: string, context: TimeContext): Promise<Date> {
  const typed = text.trim().toLowerCase().replaceAll(/\s+/g, ' ');
  const time = typed.length > MAX_LENGTH ? undefined : await tryTypedTime(typed, context);
  if (time) return time;
  throw new ToolError(
    'invalid',
    `'${context.name}' must be a duration (2h), a clock time (07:00) or an ISO time (2027-01-31T07:00, with or without an offset).`,
  );
}

/**
 * A time in the server's own records, which belong to no site and so to no time zone. A bare date
 * is therefore in UTC, a time needs its offset, and a duration means that long ago.
 */
export async function parseRecordTime(name: string, text: string): Promise<Date> {
  const refuse = (): never => {
    const forms = 'a date (2027-01-31), a time with its zone (2027-01-31T09:00:00Z) or an age (2h)';
    throw new ToolError('invalid', `'${name}' must be ${forms}.`);
  };
  const zone = (): string => (BARE_DATE.test(text) ? 'UTC' : refuse());
  const context = { name, now: new Date(), direction: 'past', zone } as const;
  const time = await parseTypedTime(text, context).catch(refuse);
  return new Date(Math.max(0, time.getTime()));
}

/** For a text in lower case with single spaces. Undefined if it names no moment. */
export async function tryTypedTime(typed: string, context: TimeContext): Promise<Date | undefined> {
  const time =
    afterDuration(typed, context) ??
    (await atClockTime(typed, context)) ??
    (await atIsoTime(typed, context));
  return time && !Number.isNaN(time.getTime()) ? time : undefined;
}

/** The milliseconds of `2h`, `in 90 minutes` or `1h 30m`. Undefined for any other text. */
export function typedDuration(text: string): number | undefined {
  const typed = text
    .trim()
    .toLowerCase()
    .replace(/^(?:in |\+)/, '');
  if (typed === '' || typed.replaceAll(DURATION_PART, '').trim() !== '') return undefined;
  const parts = (typed.match(DURATION_PART) ?? []).map((part) => parseDuration(part) ?? Number.NaN);
  const total = parts.reduce((sum, part) => sum + part, 0);
  return Number.isNaN(total) ? undefined : Math.round(total);
}

/** The moment on the zone's clocks, with the offset that they have then. */
export async function inZone(time: Date, zone: string): Promise<DateTime> {
  const { DateTime } = await import('luxon');
  return DateTime.fromJSDate(time, { zone });
}

function afterDuration(typed: string, { now, direction }: TimeContext): Date | undefined {
  const length = typed === 'now' ? 0 : typedDuration(typed);
  if (length === undefined) return undefined;
  return new Date(now.getTime() + (direction === 'past' ? -length : length));
}

async function atClockTime(typed: string, context: TimeContext): Promise<Date | undefined> {
  const [, day, rest = typed] = NAMED_DAY.exec(typed) ?? [];
  const clock = clockOf(rest);
  if (!clock) return undefined;
  const { DateTime } = await import('luxon');
  const zone = await context.zone();
  const today = await inZone(context.now, zone);
  const fixed = DAYS_FROM_TODAY.get(day);
  const times = (fixed === undefined ? range(-7, 8) : [fixed])
    .map((days) => DateTime.utc(today.year, today.month, today.day).plus({ days }))
    .filter(({ weekday }) => fixed !== undefined || WEEKDAYS[weekday - 1]?.startsWith(day ?? ''))
    .map(({ year, month, day }) => DateTime.fromObject({ year, month, day, ...clock }, { zone }))
    .flatMap((time) => time.getPossibleOffsets().map((each) => each.toJSDate()))
    .sort((one, other) => one.getTime() - other.getTime());
  if (fixed !== undefined) return times[0];
  return context.direction === 'past'
    ? times.findLast((time) => time <= context.now)
    : times.find((time) => time > context.now);
}

function clockOf(typed: string): { hour: number; minute: number; second: number } | undefined {
  const [, hours, minutes, seconds, half] = CLOCK.exec(typed) ?? [];
  // A bare number could be an hour of the day or a duration.
  if (minutes === undefined && half === undefined) return undefined;
  const [hour, minute, second] = [Number(hours), Number(minutes ?? 0), Number(seconds ?? 0)];
  if (minute > 59 || second > 59) return undefined;
  if (half === undefined) {
    return hour < 24 || hour + minute + second === 24
      ? { hour: hour % 24, minute, second }
      : undefined;
  }
  if (hour < 1 || hour > 12) return undefined;
  return { hour: (hour % 12) + (half === 'p' ? 12 : 0), minute, second };
}

async function atIsoTime(typed: string, context: TimeContext): Promise<Date | undefined> {
  const [, day, clock = '00:00', offset] = ISO_TIME.exec(typed) ?? [];
  if (day === undefined) return undefined;
  const { DateTime } = await import('luxon');
  const local = `${day}T${clock.replace(/^\d:/, '0$&')}`;
  if (offset !== undefined) {
    const signed = offset.trim().replace(/z|utc/, 'Z').replace(/^\d/, '+$&');
    return DateTime.fromISO(local + signed).toJSDate();
  }
  const time = DateTime.fromISO(local, { zone: await context.zone() });
  return new Date(Math.min(...time.getPossibleOffsets().map((each) => each.toMillis())));
}
