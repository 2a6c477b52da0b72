/** A JSON object whose fields are not known in advance, such as a console's record. */
export type Fields = Readonly<Record<string, unknown>>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** An object, or an empty one where a console left it out. */
export function fieldsIn(value: unknown): Fields {
  return isFields(value) ? value : {};
}

/** A list, or an empty one where a console left it out. */
export function itemsIn(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** Undefined if the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The value at a dotted path through objects. */
export function valueAt(value: unknown, path: string): unknown {
  return path.split('.').reduce((held, key) => fieldsIn(held)[key], value);
}

/** The objects in a list. Consoles omit empty lists and now and then send an odd entry. */
export function recordsIn(value: unknown): Fields[] {
  return itemsIn(value).filter(isFields);
}

/** A scalar as text; anything else is empty. */
export function textOf(value: unknown): string {
  if (typeof value === 'string') return value;
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : '';
}

export function textOrNull(value: unknown): string | null {
  return textOf(value) || null;
}

/** Consoles send many numbers as strings, and "" for a number that is not set. */
export function numberOf(value: unknown): number | undefined {
  const number = typeof value === 'string' && value.trim() !== '' ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
}

export function isoTime(milliseconds: unknown): string | null {
  // Unlike `toISOString`, this gives null for a time that is missing or out of range.
  return new Date(numberOf(milliseconds) ?? NaN).toJSON();
}

const FLAGS = new Map([
  ...['true', 'yes', 'on'].map((word) => [word, true] as const),
  ...['false', 'no', 'off'].map((word) => [word, false] as const),
]);

/** A flag that came as a word. */
export function flagOf(value: unknown): boolean | undefined {
  return FLAGS.get(textOf(value).trim().toLowerCase());
}

/** A copy with every string value, at any depth, passed through `replace`. */
export function mapStrings<T>(value: T, replace: (text: string) => string): T {
  if (typeof value === 'string') return replace(value) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => mapStrings(item, replace)) as T;
  if (!isFields(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => [key, mapStrings(item, replace)]);
  return Object.fromEntries(entries) as T;
}

/** Every scalar in a value, at any depth, as text. */
export function leavesOf(value: unknown): string[] {
  const leaves: string[] = [];
  const visit = (item: unknown): void => {
    if (typeof item === 'object' && item !== null) Object.values(item).forEach(visit);
    else leaves.push(textOf(item));
  };
  visit(value);
  return leaves;
}
