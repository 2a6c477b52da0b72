import type { Fields } from '../../../index.js';

/** Derives a value once for each list that the console sent, since every step of a long plan asks. */
export function perList<T extends object>(derive: (list: Fields[]) => T): (list: Fields[]) => T {
  const derived = new WeakMap<Fields[], T>();
  return (list) => {
    const value = derived.get(list) ?? derive(list);
    derived.set(list, value);
    return value;
  };
}
