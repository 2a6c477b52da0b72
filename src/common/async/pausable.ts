/** Pure work that says with `yield` where it may be paused. `yield*` calls other such work. */
export type Pausable<T> = Generator<void, T, void>;

/** For callers that cannot wait, or whose work is small. */
export function atOnce<T>(work: Pausable<T>): T {
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
  }
}

/** As `map`, with a pause after each item. */
export function* mapPausing<T, R>(
  items: Iterable<T>,
  map: (item: T, place: number) => R,
): Pausable<R[]> {
  const results: R[] = [];
  for (const item of items) {
    results.push(map(item, results.length));
    yield;
  }
  return results;
}
