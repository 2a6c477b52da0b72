import { type Fields, fieldsIn, isFields, itemsIn } from '../common/json.js';
import type { FieldRules, Rule } from './rule.js';

interface RefusedValue {
  /** Dotted, without places in lists. */
  readonly path: string;
  readonly expected: string;
  readonly value: unknown;
}

/** The values that a console refuses. It passes over nulls and the fields that it does not know. */
export function refusedValues(rules: FieldRules, record: Fields, prefix = ''): RefusedValue[] {
  return Object.entries(record).flatMap(([field, value]) =>
    refusedBy(rules.get(field) ?? 'any', value, prefix + field),
  );
}

function refusedBy(rule: Rule, value: unknown, path: string): RefusedValue[] {
  if (rule === 'any' || value === null || value === undefined) return [];
  if ('each' in rule) {
    if (!Array.isArray(value)) return [{ path, expected: 'a list', value }];
    return value.flatMap((item) => refusedBy(rule.each, item, path));
  }
  if ('fields' in rule) {
    if (!isFields(value)) return [{ path, expected: 'an object', value }];
    return refusedValues(rule.fields, value, `${path}.`);
  }
  const isScalar = ['string', 'number', 'boolean'].includes(typeof value);
  return isScalar && rule.accepts(`${value as string}`)
    ? []
    : [{ path, expected: rule.expected, value }];
}

/** The dotted paths of the fields that a console does not know. */
export function unknownFields(rules: FieldRules, record: Fields, prefix = ''): string[] {
  const inside = (rule: Rule, value: unknown, path: string): string[] => {
    if (rule === 'any') return [];
    if ('each' in rule) return itemsIn(value).flatMap((item) => inside(rule.each, item, path));
    return 'fields' in rule ? unknownFields(rule.fields, fieldsIn(value), `${path}.`) : [];
  };
  return Object.entries(record).flatMap(([field, value]) => {
    const rule = rules.get(field);
    return rule ? inside(rule, value, prefix + field) : [prefix + field];
  });
}

/** The record less the fields that a console does not know, at any depth. */
export function knownFields(rules: FieldRules, record: Fields): Fields {
  return filtered(rules, record, (rule) => rule !== undefined);
}

/** The record less the empty texts that a console refuses, at any depth. */
export function withoutRefusedBlanks(rules: FieldRules, record: Fields): Fields {
  return filtered(rules, record, (rule, value) => value !== '' || takesEmptyText(rule));
}

export function takesEmptyText(rule: Rule = 'any'): boolean {
  return refusedBy(rule, '', '').length === 0;
}

/** What the console does while a field is not set, where that is known and is not "off". */
export function usualValue(rule: Rule = 'any'): string | number | true | undefined {
  return rule !== 'any' && 'accepts' in rule ? rule.usual : undefined;
}

/** A field's JSON type. Undefined where its content is not judged. */
export function jsonType(rule: Rule = 'any'): string | undefined {
  if (rule === 'any') return undefined;
  if ('accepts' in rule) return rule.type ?? 'string';
  return 'each' in rule ? 'array' : 'object';
}

/** The rules of the entries in one of a record's lists, such as `port_overrides`. */
export function entryRules(rules: FieldRules | undefined, field: string): FieldRules | undefined {
  const rule = rules?.get(field) ?? 'any';
  const entry = rule !== 'any' && 'each' in rule ? rule.each : 'any';
  return entry !== 'any' && 'fields' in entry ? entry.fields : undefined;
}

type FieldFilter = (rule: Rule | undefined, value: unknown) => boolean;

function filtered(rules: FieldRules, record: Fields, keeps: FieldFilter): Fields {
  const inside = (rule: Rule, value: unknown): unknown => {
    if (rule === 'any') return value;
    if ('each' in rule && Array.isArray(value)) return value.map((item) => inside(rule.each, item));
    return 'fields' in rule && isFields(value) ? filtered(rule.fields, value, keeps) : value;
  };
  return Object.fromEntries(
    Object.entries(record)
      .filter(([field, value]) => keeps(rules.get(field), value))
      .map(([field, value]) => [field, inside(rules.get(field) ?? 'any', value)]),
  );
}
