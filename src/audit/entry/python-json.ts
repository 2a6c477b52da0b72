import { unicodeEscape } from '../../common/text/printable.js';

/**
 * JSON as Python's `json.dumps(sort_keys=True)` spells it, which the hash chain is defined over.
 * GAP stands where the log has a space and the hashed form has none; it is escaped in strings.
 */
export const GAP = '\x01';

const PLAIN = /^[ !#-[\]-~]*$/;
const NOT_ASCII = /[^ -~]/g;
const SURROGATE = /[\ud800-\udfff]/;

export function quote(text: string): string {
  if (PLAIN.test(text)) return `"${text}"`;
  return JSON.stringify(text).replace(NOT_ASCII, unicodeEscape);
}

/** Python sorts by code point; JavaScript by UTF-16 unit, which differs for surrogate pairs. */
export function sortKeys(keys: string[]): string[] {
  if (!keys.some((key) => SURROGATE.test(key))) return keys.sort();
  const points = (key: string): string =>
    Array.from(key, (point) => point.codePointAt(0)?.toString(16).padStart(6, '0')).join('');
  return keys
    .map((key) => ({ key, order: points(key) }))
    .sort((a, b) => (a.order < b.order ? -1 : 1))
    .map(({ key }) => key);
}

export function render(value: unknown): string {
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'number') return renderNumber(value);
  if (typeof value === 'boolean' || typeof value === 'bigint') return String(value);
  if (typeof value !== 'object' || value === null) return 'null';
  if (value instanceof Date) return render(value.toJSON());
  if (Array.isArray(value)) return `[${Array.from(value, render).join(`,${GAP}`)}]`;
  const fields = value as Record<string, unknown>;
  const members = sortKeys(Object.keys(fields))
    .filter((key) => fields[key] !== undefined)
    .map((key) => `${quote(key)}:${GAP}${render(fields[key])}`);
  return `{${members.join(`,${GAP}`)}}`;
}

function renderNumber(value: number): string {
  if (!Number.isFinite(value)) return 'null';
  if (value === 0 || Math.abs(value) >= 1e-4) return String(value);
  return value.toExponential().replace(/e-(\d)$/, 'e-0$1');
}
