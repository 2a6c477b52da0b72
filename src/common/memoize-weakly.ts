/** Derives a value once for each object, and forgets it with the object. */
export function memoizeWeakly<K extends object, V>(derive: (key: K) => V): (key: K) => V {
  const derived = new WeakMap<K, V>();
  return (key) => {
    let value = derived.get(key);
    if (value === undefined) derived.set(key, (value = derive(key)));
    return value;
  };
}
