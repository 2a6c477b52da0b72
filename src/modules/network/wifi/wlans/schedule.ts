import { groupBy } from 'es-toolkit/array';
import { range } from 'es-toolkit/math';
import { type Fields, itemsIn, numberOf, recordsIn } from '../../../../index.js';
import { refuse, valuesAt } from '../../core/index.js';
import { DAYS } from './parse-days.js';
import { DAY_MINUTES, parseHours, type Span } from './parse-hours.js';

const WEEK_MINUTES = 7 * DAY_MINUTES;

/** The same hours on each of these days. */
interface Window {
  readonly days: readonly number[];
  readonly start: number;
  readonly length: number;
}

/** People say when a WLAN is on. The console's `schedule_with_duration` lists when it is off. */
export function offWindowsFor(onHours: unknown): Fields[] {
  const spans =
    parseHours(onHours) ??
    refuse("A schedule is 'always', or days and hours such as mon-fri|0800-1800.");
  return uncovered(spans).map(({ days, start, length }) => ({
    start_days_of_week: days.map((day) => DAYS[day]),
    start_hour: Math.floor(start / 60),
    start_minute: start % 60,
    duration_minutes: length,
  }));
}

/** When a WLAN with this `schedule_with_duration` is on, in the form that `offWindowsFor` takes. */
export function onHoursOf(offWindows: unknown): string[] {
  const spans = recordsIn(offWindows).flatMap((window) =>
    DAYS.flatMap((name, day) => {
      if (!valuesAt(window, 'start_days_of_week').includes(name)) return [];
      const time = (numberOf(window.start_hour) ?? 0) * 60 + (numberOf(window.start_minute) ?? 0);
      return [{ start: day * DAY_MINUTES + time, length: numberOf(window.duration_minutes) ?? 0 }];
    }),
  );
  const hours = uncovered(spans).flatMap(({ days, start, length }) =>
    runsOf(DAYS.map((_, day) => days.includes(day))).map(
      (run) => `${dayRange(run)}|${clock(start)}-${clock(start + length)}`,
    ),
  );
  return hours.length > 0 ? hours : ['never'];
}

/** Turns a patch's `on_hours` or `schedule_enabled` into the windows and the switch, which agree. */
export function withSchedule({ on_hours, ...patch }: Fields, current: Fields = {}): Fields {
  const windows = windowsAskedFor(on_hours, patch, current);
  if (!windows) return patch;
  if (windows.length === 0 && patch.schedule_enabled && !current.schedule_enabled) {
    refuse('A schedule needs on_hours, such as mon-fri|0800-1800.');
  }
  return { ...patch, schedule_enabled: windows.length > 0, schedule_with_duration: windows };
}

function windowsAskedFor(onHours: unknown, patch: Fields, current: Fields): unknown[] | undefined {
  // From Network 10.4 on, windows are obeyed whatever the switch says.
  if (patch.schedule_enabled === false && !('schedule_with_duration' in patch)) return [];
  if (onHours !== undefined && !isEmptyList(onHours)) return offWindowsFor(onHours);
  const { schedule_with_duration: windows, schedule_enabled } = patch;
  if (windows === undefined) {
    if (onHours !== undefined) return [];
    return schedule_enabled === undefined ? undefined : recordsIn(current.schedule_with_duration);
  }
  if (windows === null || schedule_enabled === false) return [];
  return Array.isArray(windows)
    ? itemsIn(windows)
    : refuse('schedule_with_duration must be a list.');
}

function isEmptyList(value: unknown): boolean {
  return Array.isArray(value) && value.length === 0;
}

/** The rest of the week, cut at each midnight. */
function uncovered(spans: readonly Span[]): Window[] {
  const isFree = Array.from({ length: WEEK_MINUTES }, () => true);
  for (const { start, length } of spans) {
    isFree.fill(false, start, start + length);
    isFree.fill(false, 0, Math.max(start + length - WEEK_MINUTES, 0));
  }
  const gaps = range(DAYS.length).flatMap((day) =>
    runsOf(isFree.slice(day * DAY_MINUTES, (day + 1) * DAY_MINUTES)).map((gap) => ({
      day,
      ...gap,
    })),
  );
  return Object.values(groupBy(gaps, ({ start, length }) => `${start}+${length}`)).flatMap(
    (alike) =>
      alike
        .slice(0, 1)
        .map(({ start, length }) => ({ days: alike.map(({ day }) => day), start, length })),
  );
}

/** Each stretch of consecutive true entries. */
function runsOf(flags: readonly boolean[]): Span[] {
  const runs: Span[] = [];
  for (let start = flags.indexOf(true); start !== -1;) {
    const stop = flags.indexOf(false, start);
    const end = stop === -1 ? flags.length : stop;
    runs.push({ start, length: end - start });
    start = flags.indexOf(true, end);
  }
  return runs;
}

function dayRange({ start, length }: Span): string {
  return [...new Set([DAYS[start], DAYS[start + length - 1]])].join('-');
}

function clock(minutes: number): string {
  return String(Math.floor(minutes / 60) * 100 + (minutes % 60)).padStart(4, '0');
}
