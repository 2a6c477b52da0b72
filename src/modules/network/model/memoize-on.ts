interface Node<V> {
  value?: V;
  next?: WeakMap<object, Node<V>>;
}

const [NOTHING, EMPTY] = [{}, {}];

/** Derives a value once for each run of objects, and forgets it with any of them. */
export function memoizeOn<K extends (object | undefined)[], V extends object>(
  derive: (...keys: K) => V,
): (...keys: K) => V {
  const root: Node<V> = {};
  return (...keys) => {
    let node = root;
    for (const given of keys) {
      // Each reader makes its own empty list.
      const key = Array.isArray(given) && given.length === 0 ? EMPTY : (given ?? NOTHING);
      const children = (node.next ??= new WeakMap());
      node = children.get(key) ?? {};
      children.set(key, node);
    }
    return (node.value ??= derive(...keys));
  };
}
