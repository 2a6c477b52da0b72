/** Limits an `LRUCache` to `count` entries. Its own `max` would allocate room for them all at once. */
export function growingTo(count: number): { maxSize: number; sizeCalculation: () => number } {
  return { maxSize: count, sizeCalculation: () => 1 };
}
