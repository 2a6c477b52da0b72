import { parseDuration } from '../../common/duration.js';
import { ToolError } from '../../common/errors.js';

// A space stands for T as people type it, and for + once a query string is decoded.
const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[-+ ]\d\d:?\d\d))?$/i;

/** A date (in UTC), a time with its zone, or a duration such as `2h`, meaning that long ago. */
export function parseTime(name: string, text: string): Date {
  const ago = parseDuration(text);
  if (ago !== undefined) return new Date(Math.max(0, Date.now() - ago));
  const [, day, clock = '00:00', zone = 'Z'] = ISO_TIME.exec(text.trim()) ?? [];
  const time = new Date(`${day}T${clock}${zone.replace(' ', '+').toUpperCase()}`);
  // Date takes 30 February for a day in March.
  if (day !== undefined && new Date(day).toJSON()?.startsWith(day) && time.getTime() >= 0) {
    return time;
  }
  throw new ToolError(
    'invalid',
    `'${name}' must be a date (2027-01-31), a time with its zone (2027-01-31T09:00:00Z) or an age (2h).`,
  );
}
