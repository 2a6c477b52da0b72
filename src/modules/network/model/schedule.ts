import { uniqBy } from 'es-toolkit/array';
import { memoize } from 'es-toolkit/function';
import type { Rule, Schedule, SiteModel } from './site-model.js';

/** A time on the site's own clock. */
export interface Moment {
  readonly day: number;
  readonly minute: number;
}

/**
 * An instant, or a time on the site's clock. `best` has every scheduled allow in force and no
 * scheduled block, so all that passes at some time passes then. `worst` is the opposite, so what
 * passes then passes at all times.
 */
export type When = Date | Moment | 'best' | 'worst';

export const SCHEDULE_DOUBT = 'it has a schedule';
export const MINUTES_A_DAY = 24 * 60;
const MS_A_DAY = MINUTES_A_DAY * 60_000;

/** The day of a date such as 2027-01-31. NaN if it is none. */
export function dayOf(date: string): number {
  return Date.parse(`${date}T00:00Z`) / MS_A_DAY;
}

/** Gives the rules that are in force at that time. Without a time, scheduled rules stay in doubt. */
export function inForceAt(
  site: SiteModel,
  when?: When,
): (rules: readonly Rule[]) => readonly Rule[] {
  if (!when) return (rules) => rules;
  const time = when instanceof Date ? momentOf(when, site.timeZone) : when;
  const resolved = (rule: Rule, schedule: Schedule): Rule[] => {
    const withDoubt = (doubt?: string): Rule[] => [
      rule.doubt === SCHEDULE_DOUBT ? { ...rule, doubt } : rule,
    ];
    if (!time) return withDoubt("it has a schedule, and the site's time zone is not known");
    const isOn =
      typeof time === 'string'
        ? (time === 'best') === (rule.action === 'allow')
        : isInForce(schedule, time);
    if (isOn === undefined) return withDoubt('its schedule passes midnight into another day');
    return isOn ? withDoubt() : [];
  };
  return (rules) =>
    rules.some(({ schedule }) => schedule)
      ? rules.flatMap((rule) => (rule.schedule ? resolved(rule, rule.schedule) : rule))
      : rules;
}

/**
 * One moment for each way in which these rules' schedules can combine, past dates included. What
 * holds at all of them holds at all times. Without schedules there is one.
 */
export function distinctMoments(rules: readonly Rule[]): Moment[] {
  if (rules.length === 0) return [{ day: 0, minute: 0 }];
  const schedules = uniqBy(
    rules.flatMap(({ schedule }) => schedule ?? []),
    (schedule) => JSON.stringify(schedule),
  );
  const minutes = new Set([0, ...schedules.flatMap(({ start, end }) => [start, end])]);
  minutes.delete(MINUTES_A_DAY);
  const edges = schedules
    .flatMap(({ firstDay, lastDay }) => [firstDay ?? [], lastDay ?? []])
    .flat();
  // A week on both sides of each date meets every weekday, and the morning after the last night.
  const days = new Set(
    (edges.length > 0 ? edges : [0]).flatMap((edge) =>
      Array.from({ length: 16 }, (_, place) => edge - 7 + place),
    ),
  );
  const kindOf = (day: number): string =>
    schedules.map((each) => [isListed(each, day), isListed(each, day - 1)]).join();
  const moments = uniqBy([...days], kindOf).flatMap((day) =>
    [...minutes].map((minute) => ({ day, minute })),
  );
  return uniqBy(moments, (moment) => schedules.map((each) => isInForce(each, moment)).join());
}

/** Undefined where it matters whether the hours after midnight belong to the day before. */
function isInForce(schedule: Schedule, { day, minute }: Moment): boolean | undefined {
  const { start, end } = schedule;
  const today = isListed(schedule, day);
  if (minute >= start) return (end <= start || minute < end) && today;
  if (end > start || minute >= end) return false;
  return today === isListed(schedule, day - 1) ? today : undefined;
}

function isListed(
  { weekdays, firstDay = -Infinity, lastDay = Infinity }: Schedule,
  day: number,
): boolean {
  return day >= firstDay && day <= lastDay && (weekdays?.includes(weekdayOf(day)) ?? true);
}

function weekdayOf(day: number): number {
  return new Date(day * MS_A_DAY).getUTCDay();
}

/** Swedish dates read 2027-01-31 08:00. Undefined for a zone that does not exist. */
const clockIn = memoize((timeZone: string): Intl.DateTimeFormat | undefined => {
  try {
    return new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' });
  } catch {
    return undefined;
  }
});

function momentOf(instant: Date, timeZone?: string): Moment | undefined {
  const shown = timeZone && clockIn(timeZone)?.format(instant);
  if (!shown) return undefined;
  const time = Date.parse(`${shown.replace(' ', 'T')}Z`);
  return { day: Math.floor(time / MS_A_DAY), minute: (time % MS_A_DAY) / 60_000 };
}
