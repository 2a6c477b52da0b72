import { uniq } from 'es-toolkit/array';
import { ToolError } from '../../common/errors.js';
import { fieldsIn, flagOf, isFields, numberOf, textOf } from '../../common/json.js';
import { parseMac } from '../../common/mac.js';
import { MASKS } from '../../common/redact.js';
import { nearest } from '../../common/text/suggest.js';
import { parseTypedSpan, type Span } from '../../common/time/typed-period.js';
import type { TimeContext } from '../../common/time/typed-time.js';
import type { AskedPeriod, PeriodDeclaration } from '../args/period.js';
import { foldWords } from '../find-record.js';
import { isTimeField, timeIn } from './times.js';
import type { Condition, SortKey } from './where.js';

export type RowTest = (row: unknown) => boolean;

const ORDERS: Readonly<Record<string, (order: number) => boolean>> = {
  '=': (order) => order === 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};
const MAX_FIELDS_SHOWN = 40;

/** Puts `Port 2` before `Port 10`, and versions and addresses in their order. Slow to make. */
let collator: Intl.Collator | undefined;

/** The test for a `where`. Times in it are read in one site's zone. */
export async function whereTest(
  conditions: readonly Condition[],
  context: Omit<TimeContext, 'name'>,
): Promise<RowTest> {
  const tests = await Promise.all(conditions.map((each) => conditionTest(each, context)));
  return (row) => tests.every((test) => test(row));
}

/** A row without a time lies in no period. One without an end has not ended. */
export function periodTest(
  { field, end }: PeriodDeclaration,
  { from = -Infinity, to = Infinity }: AskedPeriod,
): RowTest {
  if (field === null) return () => true;
  const timesAt = (row: unknown, path: string): number[] =>
    valuesAt(row, path).flatMap((value) => timeIn(value) ?? []);
  return (row) => {
    const last = end === undefined ? undefined : (timesAt(row, end)[0] ?? Infinity);
    return timesAt(row, field).some((time) => time <= to && (last ?? time) >= from);
  };
}

/** What a row is sorted by: for each key a number, a text, or undefined. */
export function sortValues(row: unknown, keys: readonly SortKey[]): unknown[] {
  return keys.map(({ field }) => {
    const [value] = valuesAt(row, field);
    if (typeof value === 'boolean') return Number(value);
    const time = isTimeField(field) ? timeIn(value) : undefined;
    return time ?? numberIn(value) ?? (textOf(value) || undefined);
  });
}

/** Rows that lack the field come last, in either direction. */
export function compareSortValues(
  one: readonly unknown[],
  other: readonly unknown[],
  keys: readonly SortKey[],
): number {
  for (const [index, { descending }] of keys.entries()) {
    const [a, b] = [one[index], other[index]];
    if (a === b) continue;
    if (a === undefined || b === undefined) return a === undefined ? 1 : -1;
    const byKind = Number(typeof a === 'string') - Number(typeof b === 'string');
    const order = byKind || (typeof a === 'number' ? a - Number(b) : compareTexts(a, b));
    if (order !== 0) return descending ? -order : order;
  }
  return 0;
}

export function hasField(value: unknown, path: string): boolean {
  if (Array.isArray(value)) return value.some((item) => hasField(item, path));
  if (!isFields(value)) return false;
  const [first = '', ...rest] = path.split('.');
  if (Object.hasOwn(value, path)) return true;
  return Object.hasOwn(value, first) && hasField(value[first], rest.join('.'));
}

/** `rows` are redacted, and the fields of the first are named first. */
export function unknownField(field: string, rows: readonly unknown[]): ToolError {
  const known = uniq(rows.flatMap((row) => pathsIn(row)));
  const typed = foldWords(field);
  const meant =
    known.find((path) => foldWords(path) === typed || path.endsWith(`.${field}`)) ??
    nearest(field, known);
  const hint = meant
    ? `Did you mean '${meant}'?`
    : `Rows have: ${known.slice(0, MAX_FIELDS_SHOWN).join(', ')}.`;
  return new ToolError('invalid', `No row has the field '${field.slice(0, 100)}'. ${hint}`);
}

async function conditionTest(
  { field, operator, values }: Condition,
  context: Omit<TimeContext, 'name'>,
): Promise<RowTest> {
  if (operator === 'present' || operator === 'absent')
    return (row) => valuesAt(row, field).length > 0 === (operator === 'present');
  const sign = operator === '!=' ? '=' : operator;
  const comparisons = await Promise.all(
    values.map((value) => comparisonWith(value, { field, operator: sign }, context)),
  );
  // Consoles leave out a flag that is off, and a text that is empty.
  const acceptsNone = sign === '=' && values.some((value) => /^(false|null|)$/i.test(value));
  return (row) => {
    const held = valuesAt(row, field);
    // Finding nothing would read as "no record has this passphrase".
    if (MASKS.some((mask) => held.includes(mask)))
      throw new ToolError(
        'invalid',
        `'${field}' is a secret, so where can only test if it is present.`,
      );
    const holds = held.some((value) =>
      comparisons.some((compare) => ORDERS[sign]?.(compare(value))),
    );
    return (holds || (acceptsNone && held.length === 0)) === (operator !== '!=');
  };
}

/** How a row's value stands to the typed one: below zero, zero, above, or NaN if it is just different. */
async function comparisonWith(
  typed: string,
  { field, operator }: Omit<Condition, 'values'>,
  context: Omit<TimeContext, 'name'>,
): Promise<(value: unknown) => number> {
  const [number, flag, text] = [numberIn(typed), flagOf(typed), plain(typed)];
  // A field such as `from` may hold no time, so a text that is none fails only when it meets one.
  const span = isTimeField(field)
    ? await parseTypedSpan(typed, { ...context, name: field }).catch((error: unknown) => ({
        error,
      }))
    : undefined;
  return (value) => {
    const time = span && timeIn(value);
    if (span && time !== undefined) {
      if (!('error' in span)) return compareTime(time, span, operator);
      if (number === undefined) throw span.error;
    }
    if (typeof value === 'boolean' && flag !== undefined) return Number(value) - Number(flag);
    const held = numberIn(value);
    if (held !== undefined && number !== undefined) return held - number;
    if (typeof value === 'number' && operator !== '=' && !(span && 'start' in span))
      throw new ToolError('invalid', `where compares '${field}' with a number, without a unit.`);
    if (typeof value !== 'string') return NaN;
    if (operator === '=') return plain(value) === text ? 0 : NaN;
    return number !== undefined && !/^\d/.test(value) ? NaN : compareTexts(value, typed);
  };
}

/** `> yesterday` is read as "since yesterday", and `= yesterday` as "during". */
function compareTime(time: number, { start, end }: Span, operator: string): number {
  return operator === '>' || time < start ? time - start : Math.max(0, time - end);
}

/** The values at a path, through lists too. Null and empty ones are left out. */
function valuesAt(value: unknown, path?: string): unknown[] {
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, path));
  if (path === undefined)
    return value === undefined || value === null || value === '' ? [] : [value];
  const fields = fieldsIn(value);
  if (Object.hasOwn(fields, path)) return valuesAt(fields[path]);
  const dot = path.indexOf('.');
  const parent = path.slice(0, dot);
  return dot > 0 && Object.hasOwn(fields, parent)
    ? valuesAt(fields[parent], path.slice(dot + 1))
    : [];
}

function pathsIn(value: unknown, prefix = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => pathsIn(item, prefix));
  return Object.entries(fieldsIn(value)).flatMap(([key, item]) => [
    prefix + key,
    ...pathsIn(item, `${prefix}${key}.`),
  ]);
}

/** Decimal numbers only: an id such as `12e4` is a text. */
function numberIn(value: unknown): number | undefined {
  return typeof value === 'string' && !/^-?\d{1,15}(\.\d+)?$/.test(value)
    ? undefined
    : numberOf(value);
}

function plain(text: string): string {
  return parseMac(text) ?? foldWords(text);
}

function compareTexts(one: unknown, other: unknown): number {
  collator ??= new Intl.Collator('en', { numeric: true, sensitivity: 'accent' });
  return collator.compare(textOf(one), textOf(other));
}
