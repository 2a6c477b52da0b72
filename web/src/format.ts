import dayjs from 'dayjs';
import relativeTime from 'dayjs/plugin/relativeTime';
import { serverNow, TOLERANCE_MS } from './api/clock';

dayjs.extend(relativeTime);

export const formatNumber = (value: number): string => value.toLocaleString('en');

export const formatTime = (time: string): string => dayjs(time).format('D MMM YYYY, HH:mm:ss');

/** To the minute, and without the year if it is this one. */
export function formatShortTime(time: string, now = serverNow()): string {
  return dayjs(time).format(dayjs(time).isSame(now, 'year') ? 'D MMM, HH:mm' : 'D MMM YYYY, HH:mm');
}

export function formatAge(time: string, now = serverNow()): string {
  // With a clock that is slightly behind, what has just happened would be "in a few seconds".
  const ahead = Date.parse(time) - now;
  return ahead > 0 && ahead <= TOLERANCE_MS ? 'just now' : dayjs(time).from(now);
}

/** As `formatAge`, but it counts seconds. */
export function formatElapsed(milliseconds: number): string {
  if (milliseconds < 5_000) return 'just now';
  if (milliseconds < 60_000) return `${Math.floor(milliseconds / 1_000)} s ago`;
  return dayjs(0).from(milliseconds);
}

export function countOf(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatNumber(count)} ${count === 1 ? noun : plural}`;
}

/** `port_forward` as people read it. */
export const wordsOf = (name: string): string => name.replaceAll('_', ' ');

/** A value of unknown shape as text, a string without its quotes. */
export function textOf(value: unknown): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function callerOf({
  client_id,
  subject,
}: {
  client_id?: unknown;
  subject?: unknown;
}): string {
  const client = textOf(client_id) || 'local operator';
  return subject ? `${textOf(subject)} (${client})` : client;
}

/** Empty for a call that never ran. */
export function formatLatency(milliseconds: unknown): string {
  return typeof milliseconds === 'number' && milliseconds > 0
    ? `${formatNumber(Math.ceil(milliseconds))}\u00a0ms`
    : '';
}

/** Puts the UTC times within a sentence from the server into the reader's time zone. */
export function withLocalTimes(text: string): string {
  return text.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, (time) => formatShortTime(time));
}
