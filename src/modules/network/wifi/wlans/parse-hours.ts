import { parseDays, withPlainRanges } from './parse-days.js';

export const DAY_MINUTES = 1440;

/** A stretch of a week, in minutes from Monday midnight. It may run on into the next week. */
export interface Span {
  readonly start: number;
  readonly length: number;
}

const TIME = String.raw`\d{1,4}(?::\d\d)?(?: ?[ap]m)?`;
const ENTRY = new RegExp(String.raw`(\D+)(${TIME})-(${TIME})`, 'gy');

/** Reads text such as `mon-fri|0800-1800` or `Weekends 9am to 1am`, or a list of such. */
export function parseHours(typed: unknown): Span[] | undefined {
  const parts: unknown[] = [typed ?? ''].flat();
  if (!parts.every((part) => typeof part === 'string')) return undefined;
  const text = withPlainRanges(parts.join(';'));
  if (text === 'never') return [];
  if (text === '' || text === 'always') return [{ start: 0, length: 7 * DAY_MINUTES }];
  if (/[^ ,;]/.test(text.replace(ENTRY, ''))) return undefined;
  const spans = [...text.matchAll(ENTRY)].map(([, days = '', from = '', to = '']) =>
    spansOf(days, from, to),
  );
  return spans.length > 0 && spans.every((each) => each !== undefined) ? spans.flat() : undefined;
}

/** Hours that end before they start run past midnight. */
function spansOf(dayText: string, fromText: string, toText: string): Span[] | undefined {
  const [days, from, to] = [parseDays(dayText), minutesIn(fromText), minutesIn(toText)];
  if (!days || from === undefined || to === undefined || from === to || from === DAY_MINUTES)
    return undefined;
  const length = to > from ? to - from : to + DAY_MINUTES - from;
  return days.map((day) => ({ start: day * DAY_MINUTES + from, length }));
}

/** A bare hour is refused, because `9-5` could end in the morning or the afternoon. */
function minutesIn(text: string): number | undefined {
  const [, hours, minutes, half] = /^(\d\d?):?([0-5]\d)? ?([ap]m)?$/.exec(text) ?? [];
  const hour = Number(hours);
  if (half ? hour < 1 || hour > 12 : !minutes) return undefined;
  const total = (half ? (hour % 12) + (half === 'pm' ? 12 : 0) : hour) * 60 + Number(minutes ?? 0);
  return total <= DAY_MINUTES ? total : undefined;
}
