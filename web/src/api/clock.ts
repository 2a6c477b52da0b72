/** The `Date` header has whole seconds, and takes a while to arrive. */
export const TOLERANCE_MS = 5_000;

let offset = 0;

/** Ages and countdowns go by the server's clock, since the browser's may be wrong. */
export const serverNow = (): number => Date.now() + offset;

export function noteServerTime(date: string | null): void {
  const difference = Date.parse(date ?? '') - Date.now();
  if (!Number.isNaN(difference)) offset = Math.abs(difference) > TOLERANCE_MS ? difference : 0;
}
