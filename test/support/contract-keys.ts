/** A key that the contract's prose names, with the keys inside it. `names` holds alternatives. */
export interface Key {
  names: string[];
  optional: boolean;
  inner: Key[];
}

/** Splits at each separator that is outside all brackets. */
function split(text: string, separator: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const char of text) {
    depth += Number('{[('.includes(char)) - Number('}])'.includes(char));
    if (char === separator && depth === 0) parts.push('');
    else parts[parts.length - 1] += char;
  }
  return parts.map((part) => part.trim());
}

/** Reads `a, b?, c {d, e}, f [{g}], h: any words, i or j`. Other items, such as `src_*`, are prose. */
export function keysIn(list: string): Key[] {
  return split(split(list, ';')[0], ',').flatMap((item) => {
    const match = /^([\w-]+(?: or \w+)?)(\?)?(?: \[?\{(.*)\}\]?| ?[:(].*)?$/.exec(item);
    if (!match) return [];
    const [, names, mark, inner = ''] = match;
    return [{ names: names.split(' or '), optional: !!mark, inner: keysIn(inner) }];
  });
}

/** What a tool's `returns` promises of its result and, if it asks for a token, of its preview. */
export function promisedBy(returns: string): { result: Key[]; preview: Key[] } {
  const [first, second = ''] = split(returns, ';');
  if (first.startsWith('preview envelope')) {
    const result = /^after confirm \{(.*?)\}(?:, or on failure.*)?$/.exec(second)?.[1] ?? '';
    return { preview: keysIn(first), result: keysIn(result) };
  }
  const list =
    /^(?:bare array of |the record fields at top level plus )?\{(.*)\}/.exec(first) ??
    /^(?:bare array|the console record)[^(]*\((.*)\)/.exec(first) ??
    /^object with (.*)/.exec(first) ??
    /plus (verification)$/.exec(first);
  return { preview: [], result: keysIn(list?.[1] ?? '') };
}

/** The paths that no value holds. Of a list's rows, one is enough; an empty list holds them all. */
export function missingFrom(values: unknown[], keys: Key[], prefix = ''): string[] {
  const records = values.flat().filter((value) => value !== null) as object[];
  if (records.length === 0) return [];
  return keys.flatMap(({ names, optional, inner }) => {
    const held = records.flatMap((record) => names.map((name) => record[name]));
    const found = held.filter((value) => value !== undefined);
    if (found.length > 0) return missingFrom(found, inner, `${prefix}${names[0]}.`);
    return optional ? [] : [prefix + names[0]];
  });
}
