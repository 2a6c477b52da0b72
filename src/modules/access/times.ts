import { numberOf } from '../../index.js';

/** Access counts in seconds, and writes 0 for a time that is not set. */
export function millisecondsOf(seconds: unknown): number | null {
  return (numberOf(seconds) ?? 0) * 1000 || null;
}
