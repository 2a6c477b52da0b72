import { words } from 'es-toolkit/string';
import { LRUCache } from 'lru-cache';
import { DAY_MS } from '../../common/time/duration.js';
import { numberOf } from '../../common/json.js';

/** Writes a time in milliseconds as ISO, with one zone's offset at that time. */
export type WriteTime = (time: number) => string;

const ISO_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[-+]\d\d:\d\d)$/;
const TIME_WORD =
  /^(time|timestamps?|datetime|date|rundate|lastrun|seen|at|start|end|from|to|until|since|now|expires|expiry|created|updated|modified|last)$/;
/** September 2001, in seconds. Nothing in a console is older, and few counters are as large. */
const EARLIEST = 1e9;
const MAX_REMEMBERED = 4096;

const timeFields = new LRUCache<string, boolean>({
  max: MAX_REMEMBERED,
  memoMethod: (field) => {
    const parts = words(field).map((word) => word.toLowerCase());
    if (parts.some((word) => /^(bytes|packets|total|size)$/.test(word))) return false;
    return parts.some((word) => TIME_WORD.test(word));
  },
});

/** Whether a field's name speaks of a time, as `last_seen` and `recordingStart` do. */
export function isTimeField(field: string): boolean {
  return timeFields.memo(field);
}

/** In milliseconds, for a number that can be a time in seconds or milliseconds. */
export function epochIn(value: unknown): number | undefined {
  const number = typeof value === 'number' ? value : NaN;
  if (number >= EARLIEST && number < 10 * EARLIEST) return number * 1000;
  return number >= 1000 * EARLIEST && number < 10_000 * EARLIEST ? number : undefined;
}

export function isoIn(value: unknown): number | undefined {
  return typeof value === 'string' && ISO_TIME.test(value)
    ? numberOf(Date.parse(value))
    : undefined;
}

export function timeIn(value: unknown): number | undefined {
  return isoIn(value) ?? epochIn(numberOf(value));
}

export const writeUtc: WriteTime = (time) => new Date(time).toISOString();

export async function timeWriterFor(zoneName: string): Promise<WriteTime> {
  const { IANAZone, FixedOffsetZone } = await import('luxon');
  const zone = IANAZone.create(zoneName);
  // Asking for an offset is slow, and on most days it does not change.
  const atMidnight = remembered((day) => zone.offset(day * DAY_MS));
  const offsetText = remembered((minutes) =>
    FixedOffsetZone.instance(minutes).formatOffset(0, 'short'),
  );
  return (time) => {
    const day = Math.floor(time / DAY_MS);
    const usual = atMidnight(day);
    const minutes = usual === atMidnight(day + 1) ? usual : zone.offset(time);
    return clockTime(Math.floor(time + minutes * 60_000)) + offsetText(minutes);
  };
}

const dateText = remembered((day) => writeUtc(day * DAY_MS).replace(/T.*/, 'T'));

/** ISO without a zone. `toISOString` would take a tenth of the time of a list with one time a row. */
function clockTime(time: number): string {
  const day = Math.floor(time / DAY_MS);
  const ms = time - day * DAY_MS;
  const fraction = ms % 1000 === 0 ? '' : `.${String(ms % 1000).padStart(3, '0')}`;
  return `${dateText(day)}${partOf(ms, 3_600_000)}:${partOf(ms, 60_000)}:${partOf(ms, 1000)}${fraction}`;
}

function partOf(ms: number, unit: number): string {
  const count = Math.floor(ms / unit) % 60;
  return count < 10 ? `0${count}` : `${count}`;
}

/** Asked several times for each row, for which an LRU cache is too slow. */
function remembered<T extends number | string>(derive: (key: number) => T): (key: number) => T {
  const cache = new Map<number, T>();
  return (key) => {
    const known = cache.get(key);
    if (known !== undefined) return known;
    if (cache.size >= MAX_REMEMBERED) cache.clear();
    const value = derive(key);
    cache.set(key, value);
    return value;
  };
}
