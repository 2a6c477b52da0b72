import { type FieldRules, jsonType } from '../../../../field-rules/index.js';
import { isSecretKey } from '../../../../internal.js';
import type { FileSection } from './file-sections.js';

export type Rule = NonNullable<ReturnType<FieldRules['get']>>;

/** Fields that the rules do not judge, and that are text however much they look like a number. */
const TEXT = /^(name|description|group_members|(src|dst)_port|icmp\w+|protocol|redirect_url)$/;

/** The type of a single value. Undefined where only its spelling tells. */
export function scalarType(file: FileSection, path: string, rule: Rule): string | undefined {
  const field = path.slice(path.lastIndexOf('.') + 1);
  const isText = TEXT.test(field) || Object.hasOwn(file.refs, path) || isSecretKey(field);
  if (rule === 'any') return isText ? 'string' : undefined;
  return choicesOf(rule)?.every((choice) => /^\d+$/.test(choice)) ? 'integer' : jsonType(rule);
}

export function choicesOf(rule: Rule, path = ''): string[] | undefined {
  const expected = rule !== 'any' && 'expected' in rule ? rule.expected : '';
  const choices = /^one of ((?:[^\s,]+, )*[^\s,]+)$/.exec(expected)?.[1]?.split(', ');
  // The tools take this word for the flags that a console has in its place.
  return choices && path === 'wpa_mode' ? [...choices, 'wpa3'] : choices;
}

export function itemRule(rule: Rule): Rule {
  return rule !== 'any' && 'each' in rule ? rule.each : 'any';
}

export function fieldRulesOf(rule: Rule): FieldRules | undefined {
  return rule !== 'any' && 'fields' in rule ? rule.fields : undefined;
}

export function pathOf(parent: string, field: string): string {
  return parent === '' ? field : `${parent}.${field}`;
}
