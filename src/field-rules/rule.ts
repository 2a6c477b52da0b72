import { isIPv4, isIPv6 } from 'node:net';
import { USUAL_MAC } from '../common/mac.js';

/** What a console takes in one field. It judges numbers and flags by their text. */
interface ValueRule {
  /** Completes "must be …". */
  readonly expected: string;
  readonly accepts: (text: string) => boolean;
  /** Its JSON type, where that is not text. */
  readonly type?: 'boolean' | 'integer';
  /** Its lowest and highest value, where it is a whole number. */
  readonly range?: { readonly min: number; readonly max: number };
  /** What the console does while the field is not set. An update sends it to unset the field. */
  readonly usual?: string | number | true;
}

/** `any` is a field that the console knows and whose content is not judged here. */
export type Rule = ValueRule | { readonly each: Rule } | { readonly fields: FieldRules } | 'any';

export type FieldRules = ReadonlyMap<string, Rule>;

type Group = readonly [rule: Rule, names: string];

const words = (text: string): string[] => text.trim().split(/\s+/);

/** Each group gives one rule to all the names in its text. */
export function fieldRules(...groups: Group[]): FieldRules {
  return new Map(groups.flatMap(([rule, names]) => words(names).map((name) => [name, rule])));
}

export function object(...groups: Group[]): Rule {
  return { fields: fieldRules(...groups) };
}

export function list(each: Rule): Rule {
  return { each };
}

export function value(expected: string, test: RegExp | ValueRule['accepts']): ValueRule {
  return { expected, accepts: test instanceof RegExp ? (text) => test.test(text) : test };
}

export function oneOf(choices: string, usual?: string): ValueRule {
  const all = words(choices);
  return { ...value(`one of ${all.join(', ')}`, (text) => all.includes(text)), usual };
}

export function between(min: number, max = Infinity): ValueRule {
  return {
    expected: `a whole number from ${min}${max === Infinity ? '' : ` to ${max}`}`,
    accepts: (text) => /^-?\d+$/.test(text) && Number(text) >= min && Number(text) <= max,
    type: 'integer',
    range: { min, max },
  };
}

export function length(min: number, max: number): ValueRule {
  return value(
    `one line of ${min === 0 ? 'up' : min} to ${max} characters`,
    new RegExp(`^.{${min},${max}}$`, 'u'),
  );
}

export function either(...rules: ValueRule[]): ValueRule {
  return value(rules.map(({ expected }) => expected).join(', or '), (text) =>
    rules.some((rule) => rule.accepts(text)),
  );
}

/** A range with one more number, such as -1 for "no limit". */
export function betweenOr(special: number, min: number, max: number): ValueRule {
  return { ...either(oneOf(String(special)), between(min, max)), type: 'integer' };
}

/** The rule, with what the console does while the field is not set. */
export function usually(usual: string | number, rule: ValueRule): ValueRule {
  return { ...rule, usual };
}

export function orEmpty(rule: ValueRule): ValueRule {
  return { ...rule, accepts: (text) => text === '' || rule.accepts(text) };
}

export function subnet(minPrefix = 1, maxPrefix = 32): ValueRule {
  return value(`an IPv4 address with a prefix length from ${minPrefix} to ${maxPrefix}`, (text) => {
    const [address = '', prefix = '', ...rest] = text.split('/');
    return isIPv4(address) && between(minPrefix, maxPrefix).accepts(prefix) && rest.length === 0;
  });
}

export const flag: ValueRule = { ...value('true or false', /^(true|false)$/), type: 'boolean' };
export const onByDefault: ValueRule = { ...flag, usual: true };
export const count = between(0);
export const port = between(1, 65_535);
export const ipv4 = value('an IPv4 address', isIPv4);
export const ipv6 = value('an IPv6 address', isIPv6);
export const ipv4OrAny = either(ipv4, value('any', /^any$/));
export const mac = value('a MAC address', USUAL_MAC);
export const id = value('an id', /^.+$/);
export const unquoted = value('text without spaces or quotes', /^[^"' ]+$/);
export const wanInterface = value('wan, or wan2 to wan9', /^wan[2-9]?$/);
export const wanGroup = value('WAN, or WAN2 to WAN9', /^WAN[2-9]?$/);
export const preference = oneOf('auto manual');
export const manualByDefault = oneOf('auto manual', 'manual');
export const weekday = oneOf('mon tue wed thu fri sat sun');
