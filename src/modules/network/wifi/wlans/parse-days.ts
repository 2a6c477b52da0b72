import { range } from 'es-toolkit/math';

const DAY_NAMES = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];

/** As the console spells them, from Monday. */
export const DAYS = DAY_NAMES.map((name) => name.slice(0, 3));

const DAY_SETS = new Map([
  ['weekdays', 'mon-fri'],
  ['weekends', 'sat-sun'],
  ['weekend', 'sat-sun'],
  ['daily', 'mon-sun'],
  ['everyday', 'mon-sun'],
]);
const FILLERS = ['', 'and', 'from', 'on'];

/** Text in lower case, with one spelling for a range and for "every day". */
export function withPlainRanges(text: string): string {
  return text
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/ ?(?:[-–—]|\bto\b) ?/g, '-')
    .replaceAll('every day', 'daily')
    .trim();
}

/** Reads text such as `Tues`, `sat, sun`, `fri to mon` or `weekdays`, as places in `DAYS`. */
export function parseDays(text: string): number[] | undefined {
  const words = withPlainRanges(text)
    .split(/[ ,;:|&]/)
    .filter((word) => !FILLERS.includes(word));
  const ranges = words.map((word) => (DAY_SETS.get(word) ?? word).split('-').map(dayOf));
  if (ranges.length === 0 || ranges.some((ends) => ends.length > 2 || ends.includes(-1)))
    return undefined;
  return ranges.flatMap(([first = 0, last = first]) =>
    range(((last - first + 7) % 7) + 1).map((offset) => (first + offset) % 7),
  );
}

function dayOf(word: string): number {
  return word.length < 3 ? -1 : DAY_NAMES.findIndex((name) => `${name}s`.startsWith(word));
}
