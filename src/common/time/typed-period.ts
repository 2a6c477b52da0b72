import type { DateTime, DateTimeUnit } from 'luxon';
import { ToolError } from '../errors.js';
import { inZone, type TimeContext, tryTypedTime, typedDuration, WEEKDAYS } from './typed-time.js';

/** In milliseconds, and both ends belong to it. A moment starts and ends at once. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

const MAX_LENGTH = 64;
const STEPS: Readonly<Record<string, number>> = { last: -1, previous: -1, this: 0, next: 1 };
const RELATIVE = /^(last|previous|this|next) (\w+)$/;
const UNITS = ['week', 'month', 'quarter', 'year'];
const LENGTH_BACK = /^(?:(?:in )?(?:the )?(?:last|past) |-)(.+)$|^(.+) ago$/;
const LENGTH_AHEAD = /^(?:(?:in )?(?:the )?next |in |\+)(\d.*)$/;
const PREPOSITION = /^(since|until|on|in(?! \d+ ?[a-z]| the)) /;
const NUMERIC_DATE = /^(\d\d?)[/.-](\d\d?)(?:[/.-](\d{4}|\d\d))?\.?$/;
const WITH_CLOCK = /^(.+?),? (?:at )?(\d\d?(?::\d\d){1,2}(?: ?[ap]m)?|\d\d? ?[ap]m)$/;
/** The hours at which each starts and ends, counted from today's midnight. */
const DAY_PARTS = new Map<string, readonly [number, number]>([
  ['today', [0, 24]],
  ['yesterday', [-24, 0]],
  ['tomorrow', [24, 48]],
  ['last night', [-6, 6]],
  ['overnight', [-6, 6]],
  ['this morning', [0, 12]],
  ['this afternoon', [12, 18]],
  ['this evening', [18, 24]],
  ['tonight', [18, 30]],
]);
const DATE_FORMATS = ['MMMM', 'MMM']
  .flatMap((month) => [month, `d ${month}`, `${month} d`])
  .flatMap((format) => [`${format} yyyy`, format])
  .concat('yyyy-M-d', 'yyyy/M/d', 'yyyy-MM', 'yyyy');

/**
 * The time that a person means by a day, week, month or year (`yesterday`, `last week`, `December`,
 * `24 Dec 2026`), on the zone's calendar, or by any moment that `parseTypedTime` takes. Weeks start
 * on Monday. A month or weekday alone is the nearest one in the context's direction, the current
 * one included.
 */
export async function parseTypedSpan(text: string, context: TimeContext): Promise<Span> {
  const typed = text.trim().toLowerCase().replaceAll(/\s+/g, ' ').replace(PREPOSITION, '');
  const span = typed.length > MAX_LENGTH ? undefined : await spanOf(typed, context);
  if (span && !Number.isNaN(new Date(span.start).getTime() + span.end)) return span;
  throw new ToolError(
    'invalid',
    `'${context.name}' must be a day or period (yesterday, last week, December, 2027-01-31), a duration (2h), a clock time (07:00) or an ISO time.`,
  );
}

async function spanOf(typed: string, context: TimeContext): Promise<Span | undefined> {
  // Seconds or milliseconds, as rows hold them.
  if (/^\d{10}(\d{3})?$/.test(typed)) return moment(Number(typed.padEnd(13, '0')));
  const back = lengthBack(typed);
  if (back !== undefined) return moment(context.now.getTime() - back);
  const ahead = typedDuration(LENGTH_AHEAD.exec(typed)?.[1] ?? '');
  if (ahead !== undefined) return moment(context.now.getTime() + ahead);
  const isDate = /^\d{4}-\d\d-\d\d$/.test(typed);
  const time = isDate ? undefined : await tryTypedTime(typed, context);
  if (time) return moment(time.getTime());

  const now = await inZone(context.now, await context.zone());
  const [, day = typed, clock] = WITH_CLOCK.exec(typed) ?? [];
  const span = dayPart(day, now) ?? weekday(day, now, context) ?? (await dated(day, now, context));
  if (!span || clock === undefined) return span;
  const midnight = { ...context, now: new Date(span.start) };
  const atClock = await tryTypedTime(`today ${clock}`, midnight);
  return atClock && moment(atClock.getTime());
}

/** `past week` counts back from now, while `last week` is the one before this on the calendar. */
function lengthBack(typed: string): number | undefined {
  const [, after, before] = LENGTH_BACK.exec(typed) ?? [];
  if (UNITS.includes(RELATIVE.exec(typed)?.[2] ?? '')) return undefined;
  const length = (after ?? before)?.replace(/^(?:an? |one )?(?=[a-z])/, '1 ');
  const inDays = length?.replace(/(\d+) ?months?/, (_, count: string) => `${Number(count) * 30}d`);
  return inDays === undefined ? undefined : typedDuration(inDays);
}

function dayPart(typed: string, now: DateTime): Span | undefined {
  const [start, end] = (DAY_PARTS.get(typed) ?? []).map((hours) =>
    now
      .plus({ days: Math.floor(hours / 24) })
      .startOf('day')
      .set({ hour: (hours + 24) % 24 })
      .toMillis(),
  );
  return start === undefined || end === undefined ? undefined : { start, end: end - 1 };
}

function weekday(typed: string, now: DateTime, { direction }: TimeContext): Span | undefined {
  const [, word = '', name = typed] = RELATIVE.exec(typed) ?? [];
  const step = STEPS[word];
  const isWeekend = name === 'weekend';
  const number = WEEKDAYS.findIndex((day) => name.length >= 3 && day.startsWith(name)) + 1;
  if (!isWeekend && number === 0) return undefined;
  const ahead = (isWeekend ? 6 : number) - now.weekday;
  const isCurrent = ahead === 0 || (isWeekend && ahead === -1);
  const way = step ?? (isCurrent ? 0 : direction === 'past' ? -1 : 1);
  const isThisWeek = way === 0 || (!isCurrent && Math.sign(ahead) === way);
  const first = now.plus({ days: isThisWeek ? ahead : ahead + 7 * way });
  return { ...whole(first, 'day'), end: whole(first.plus({ days: isWeekend ? 1 : 0 }), 'day').end };
}

async function dated(
  typed: string,
  now: DateTime,
  context: TimeContext,
): Promise<Span | undefined> {
  const [, word = '', rest = typed] = RELATIVE.exec(typed) ?? [];
  const step = STEPS[word];
  if (UNITS.includes(rest) && step !== undefined)
    return whole(now.plus({ [rest]: step }), rest as DateTimeUnit);

  const { DateTime } = await import('luxon');
  const date = withMonthName(rest, context.name)
    .replaceAll(/(?<=\d)(st|nd|rd|th)\b( of)?|[,.]/g, '')
    .replace(/\bsept\b/, 'sep');
  for (const format of DATE_FORMATS) {
    const hasYear = format.includes('y');
    const way = step ?? (context.direction === 'past' ? -1 : 1);
    const spans = (hasYear ? [''] : [0, way].map((years) => ` ${now.year + years}`))
      .map((year) =>
        DateTime.fromFormat(date + year, year ? `${format} yyyy` : format, {
          zone: now.zone,
          locale: 'en-US',
        }),
      )
      .filter((time) => time.isValid)
      .map((time) => whole(time, /d/.test(format) ? 'day' : /M/.test(format) ? 'month' : 'year'));
    // `December` may be the current month, and `last December` may not.
    const fits = ({ start, end }: Span): boolean =>
      way < 0 ? (step ? end : start) <= now.toMillis() : (step ? start : end) >= now.toMillis();
    const span = hasYear || way === 0 ? spans[0] : spans.find(fits);
    if (span) return span;
  }
  return undefined;
}

/** `25/12/2026` as `25 dec 2026`. Countries differ in the order, so only the numbers can tell it. */
function withMonthName(typed: string, name: string): string {
  const [, first, second, year] = NUMERIC_DATE.exec(typed) ?? [];
  if (first === undefined) return typed;
  const [month = 0, day = 0] = [Number(first), Number(second)].sort((a, b) => a - b);
  if (day <= 12 && day !== month) {
    const problem = `'${name}' is ambiguous: ${typed} may have the day or the month first`;
    throw new ToolError('invalid', `${problem}. Write the month's name, or year-month-day.`);
  }
  const monthName = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ')[month - 1];
  return [day, monthName, year?.padStart(4, '20')].join(' ').trim();
}

function whole(time: DateTime, unit: DateTimeUnit): Span {
  return { start: time.startOf(unit).toMillis(), end: time.endOf(unit).toMillis() };
}

function moment(time: number): Span {
  return { start: time, end: time };
}
