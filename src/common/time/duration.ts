import ms, { type StringValue } from 'ms';

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/** A duration such as `30d` or `90 min` in milliseconds. A bare number is ambiguous, so it is none. */
export function parseDuration(text: string): number | undefined {
  const typed = text.trim();
  return /^\d.*[a-z]$/i.test(typed) ? ms(typed as StringValue) : undefined;
}
