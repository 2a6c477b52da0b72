import { fieldsIn, textOf } from '../../../../common/json.js';
import { dayOf, MINUTES_A_DAY, SCHEDULE_DOUBT } from '../schedule.js';
import type { Schedule } from '../site-model.js';
import { textsIn } from './named-records.js';

const WEEKDAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'];

/** A schedule keeps the fields of its earlier modes, so only those of its mode are read. */
export function decodeSchedule(stored: unknown): { schedule?: Schedule; doubt?: string } {
  const { mode = 'ALWAYS', ...fields } = fieldsIn(stored);
  if (mode === 'ALWAYS') return {};
  const [start, end] = fields.time_all_day
    ? [0, MINUTES_A_DAY]
    : [minuteOf(fields.time_range_start), minuteOf(fields.time_range_end)];
  const weekdays = textsIn(fields.repeat_on_days).map((day) =>
    WEEKDAYS.indexOf(day.slice(0, 3).toLowerCase()),
  );
  const dates = (first: unknown, last: unknown): Partial<Schedule> => ({
    firstDay: dayOf(textOf(first)),
    lastDay: dayOf(textOf(last)),
  });
  const days = new Map<unknown, Partial<Schedule>>([
    ['EVERY_DAY', {}],
    ['EVERY_WEEK', { weekdays }],
    ['ONE_TIME_ONLY', dates(fields.date || fields.date_start, fields.date || fields.date_end)],
    ['CUSTOM', { weekdays, ...dates(fields.date_start, fields.date_end) }],
  ]).get(mode);
  // The console's form ends a whole day at 23:59.
  const schedule = { ...days, start, end: end === MINUTES_A_DAY - 1 ? MINUTES_A_DAY : end };
  const numbers = Object.values(schedule).flat();
  const isReadable =
    days && days.weekdays?.length !== 0 && start !== end && numbers.every((each) => each >= 0);
  return isReadable
    ? { schedule, doubt: SCHEDULE_DOUBT }
    : { doubt: 'its schedule cannot be read' };
}

function minuteOf(time: unknown): number {
  const [, hours, minutes] = /^(\d\d?):(\d\d)/.exec(textOf(time)) ?? [];
  return Number(hours) * 60 + Number(minutes);
}
