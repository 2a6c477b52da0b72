import { numberOf } from '../../index.js';

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/** Access counts in seconds, and writes 0 for a time that is not set. */
export function millisecondsOf(seconds: unknown): number | null {
  return (numberOf(seconds) ?? 0) * 1000 || null;
}
