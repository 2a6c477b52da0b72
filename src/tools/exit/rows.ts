import { mapValues, omitBy } from 'es-toolkit/object';
import { isEqual } from 'es-toolkit/predicate';
import { escapeRegExp } from 'es-toolkit/string';
import { type Fields, fieldsIn, isFields, textOf } from '../../common/json.js';
import { parseMac } from '../../common/mac.js';
import type { ToolDefinition } from '../catalogue/tool-definition.js';
import { flagMatcher } from './flag-search.js';

const MAY_BE_IN_NUMBER = /^[-+.\de]*$/;

/** A list tool's result as its rows and, if they came inside an object, the rest of that. */
export interface List {
  readonly rows: readonly unknown[];
  readonly envelope?: Fields;
  /** Set if the rows are only a part of the list. */
  readonly range?: RowRange;
}

/** The part of a list that `RowNeeds.range` asked for. `total` counts the whole list. */
export class RowRange {
  constructor(
    readonly rows: readonly unknown[],
    readonly offset: number,
    readonly total: number,
  ) {}
}

/** The fields that this call's rows show unless it names others. */
export function defaultFieldsOf(
  { rows = [], compactRows }: ToolDefinition,
  args: object,
): readonly string[] {
  return compactRows && fieldsIn(args).compact === true ? compactRows : rows;
}

export function splitList({ name, rowsKey = 'result' }: ToolDefinition, result: unknown): List {
  if (Array.isArray(result)) return { rows: result };
  if (result instanceof RowRange) return { rows: result.rows, range: result };
  const { [rowsKey]: rows, ...envelope } = fieldsIn(result);
  if (!Array.isArray(rows)) throw new TypeError(`${name} declares rows but returned no list.`);
  return { rows, envelope };
}

/**
 * Tests whether any value of a row holds the text, however its words are joined, or the same MAC,
 * or whether the text names a flag that is set.
 */
export function matcher(search: string): (row: unknown) => boolean {
  const mac = parseMac(search);
  const words = search
    .normalize()
    .toLowerCase()
    .split(/(?<=[^ _-])[ _-](?=[^ _-])/);
  const needles = [
    words.map(escapeRegExp).join('[ _-]'),
    ...(mac ? [mac, mac.replaceAll(':', '')] : []),
  ];
  const pattern = new RegExp(needles.join('|'));
  const hasFlag = flagMatcher(search);
  const withNumbers = mac !== undefined || MAY_BE_IN_NUMBER.test(words.join(''));
  return (row) => pattern.test(linesOf(row, withNumbers).normalize().toLowerCase()) || hasFlag(row);
}

/** Every scalar in a value, each on a line. To write out numbers takes most of the time. */
function linesOf(value: unknown, withNumbers: boolean): string {
  if (typeof value === 'number' && !withNumbers) return '';
  if (typeof value !== 'object' || value === null) return `${textOf(value)}\n`;
  let lines = '';
  for (const key in value) lines += linesOf((value as Fields)[key], withNumbers);
  return lines;
}

/** The named fields that a row has. `a.b` keeps its nesting, so redaction still sees both names. */
export function select(row: unknown, fields: readonly string[]): unknown {
  if (Array.isArray(row)) return row.map((item) => select(item, fields));
  if (!isFields(row)) return row;
  const selected: Record<string, unknown> = {};
  for (const field of fields) {
    if (Object.hasOwn(row, field)) {
      selected[field] = row[field];
      continue;
    }
    const parent = field.slice(0, Math.max(0, field.indexOf('.')));
    if (parent === '' || !Object.hasOwn(row, parent) || Object.hasOwn(selected, parent)) continue;
    const inner = fields.filter((path) => path.startsWith(`${parent}.`));
    selected[parent] = select(
      row[parent],
      inner.map((path) => path.slice(parent.length + 1)),
    );
  }
  return selected;
}

export function withoutDefaults(value: unknown, defaults: Fields): unknown {
  if (Array.isArray(value)) return value.map((item) => withoutDefaults(item, defaults));
  if (!isFields(value)) return value;
  const kept = omitBy(value, (held, field) => isEqual(held, defaults[field]));
  return mapValues(kept, (held) => withoutDefaults(held, defaults));
}
