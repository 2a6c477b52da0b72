import { uniq } from 'es-toolkit/array';
import { isEqual } from 'es-toolkit/predicate';
import { type Fields, fieldsIn, itemsIn, textOf } from '../../../index.js';
import { formats, formatted, refuse } from '../core/index.js';
import { DAYS, parseDays } from '../wifi/wlans/parse-days.js';

const WHOLE_DAY = { time_range_start: '00:00', time_range_end: '23:59' };

const days = formats.format('a day such as mon', (value) => parseDays(textOf(value)));

const weekdays: formats.Format = (value, field) =>
  uniq(formats.listOf(days)(value, field).flat()).map((day) => DAYS[day]);

const time = formats.format('a time such as 08:00', (value) =>
  /^(([01]?\d|2[0-3]):[0-5]\d|24:00)$/.exec(textOf(value).trim())?.[0].padStart(5, '0'),
);

const FORMATS = {
  mode: formats.oneOf('ALWAYS', 'EVERY_DAY', 'EVERY_WEEK', 'ONE_TIME_ONLY', 'CUSTOM'),
  repeat_on_days: weekdays,
  time_range_start: time,
  time_range_end: time,
};

export const ALWAYS = { mode: 'ALWAYS' };

/** When a rule is in force, in the console's spelling and with all that its mode needs. */
export function completeSchedule(name: string, asked: Fields, stored: unknown): Fields {
  if (isEqual(asked, stored)) return asked;
  const schedule = formatted({ formats: FORMATS }, asked);
  const { mode } = schedule;
  // The console keeps times under ALWAYS and does not read them.
  if (!mode || (mode === 'ALWAYS' && fieldsIn(stored).mode === 'ALWAYS')) {
    if (isEqual(schedule, stored)) return schedule;
    refuse(`Give ${name}.mode, such as EVERY_DAY or EVERY_WEEK, or the times have no effect.`);
  }
  if (mode === 'ALWAYS') return schedule;

  const whole = { ...(!!schedule.time_all_day && WHOLE_DAY), ...schedule };
  const lacking = [
    !(whole.time_range_start && whole.time_range_end) &&
      'time_range_start and time_range_end, or time_all_day',
    mode === 'EVERY_WEEK' && itemsIn(schedule.repeat_on_days).length === 0 && 'repeat_on_days',
    mode === 'ONE_TIME_ONLY' &&
      !schedule.date &&
      !(schedule.date_start && schedule.date_end) &&
      'date, or date_start and date_end',
  ].find(Boolean);
  return lacking ? refuse(`With mode ${textOf(mode)}, ${name} needs ${lacking}.`) : whole;
}
