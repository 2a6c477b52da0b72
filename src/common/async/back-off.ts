/** The wait before the next try, which doubles with each one that has failed. */
export function backOff(failures: number, { firstMs = 2_000, maxMs = 60_000 } = {}): number {
  return Math.min(firstMs * 2 ** failures, maxMs);
}
