/**
 * As `Promise.all`, but the failure that comes first in the list is thrown, not the first to happen.
 * So checks can share a round trip, and a caller still hears of their faults in a fixed order.
 */
export async function sideBySide<const T extends readonly unknown[]>(
  work: T,
): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
  for (const each of work) inBackground(each);
  const results: unknown[] = [];
  for (const each of work) results.push(await each);
  return results as { -readonly [K in keyof T]: Awaited<T[K]> };
}

/** For work that may never be awaited. Whoever does await it still gets its failure. */
export function inBackground<T>(work: T): T {
  Promise.resolve(work).catch(() => undefined);
  return work;
}
