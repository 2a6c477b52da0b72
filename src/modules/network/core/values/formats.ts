import { domainToASCII } from 'node:url';
import { isFields, numberOf, parseMac, textOf, ToolError } from '../../../../index.js';
import { foldWords } from '../../../../internal.js';
import { type Family, parseSpan, type Span } from '../../addresses/ip.js';
import { formatPorts, parsePorts } from '../../addresses/ports.js';

/** Gives a field's value as the console spells it, or throws an error that names the field. */
export type Format<T = unknown> = (value: unknown, field: string) => T;

export function format<T>(expected: string, parse: (value: unknown) => T | undefined): Format<T> {
  return (value, field) => {
    const parsed = parse(value);
    if (parsed !== undefined) return parsed;
    const given = JSON.stringify(value).slice(0, 80);
    throw new ToolError('invalid', `${field} must be ${expected}, not ${given}.`);
  };
}

/** Takes any letter case, and `lan in` for `LAN_IN`. */
export function oneOf(...choices: string[]): Format<string> {
  return format(`one of ${choices.join(', ')}`, (value) =>
    choices.find((choice) => foldWords(choice) === foldWords(textOf(value))),
  );
}

export function integer(min: number, max: number): Format<number> {
  return format(`a whole number from ${min} to ${max}`, (value) => {
    const number = numberOf(value) ?? NaN;
    return Number.isInteger(number) && number >= min && number <= max ? number : undefined;
  });
}

export function within({ min, max }: { min: number; max: number }): Format<number> {
  return integer(min, max);
}

/** Empty entries and repeats are dropped. */
export function listOf<T>(item: Format<T>): Format<T[]> {
  const list = format('a list', (value) => (Array.isArray(value) ? value : undefined));
  return (value, field) => {
    const given = list(value, field).filter(
      (entry) => typeof entry !== 'string' || entry.trim() !== '',
    );
    return [...new Set(given.map((entry) => item(entry, `Each of ${field}`)))];
  };
}

/** As `listOf`, for a filter: a list of blanks must not pass for "everything". */
export function filterOf<T>(item: Format<T>): Format<T[]> {
  return (value, field) => {
    const entries = listOf(item)(value ?? [], field);
    if (entries.length > 0 || !Array.isArray(value) || value.length === 0) return entries;
    throw new ToolError('invalid', `${field} holds only empty entries.`);
  };
}

export function span(expected: string, forms: Span['form'][], family?: Family): Format<string> {
  return format(expected, (value) => {
    const parsed = parseSpan(value);
    const fits =
      parsed && forms.includes(parsed.form) && parsed.family === (family ?? parsed.family);
    return fits ? parsed.text : undefined;
  });
}

export const ipAddress = span('an IP address', ['address']);
export const ipv4Address = span('an IPv4 address', ['address'], 'ipv4');
export const ipv6Address = span('an IPv6 address', ['address'], 'ipv6');
export const subnet = span('a subnet such as 10.0.50.0/24', ['subnet']);
export const addresses = span('an IP address, subnet or range', ['address', 'subnet', 'range']);
export const macAddress = format('a MAC address', (value) => parseMac(textOf(value)));

/** What the console can hold as an index or a numeric id. */
export const wholeNumber = integer(0, 2 ** 31 - 1);

export const port = integer(1, 65_535);

export const ports = format('ports from 1 to 65535, such as 443, 53,853 or 8000-8010', (value) => {
  const ranges = parsePorts(value);
  return ranges && formatPorts(ranges);
});

export const domainName = format('a domain name such as nas.example.com', (value) => {
  const typed = textOf(value).trim().replace(/\.$/, '');
  const name = /[\s/?#\\%]/.test(typed) ? '' : domainToASCII(typed);
  return /^(\*\.)?[\w-]{1,63}(\.[\w-]{1,63})*$/.test(name) && !parseSpan(name) ? name : undefined;
});

export function matching(
  expected: string,
  pattern: RegExp,
  spell: Format<string> = trimmed,
): Format<string> {
  return (value, field) =>
    format(expected, () => pattern.exec(spell(value, field))?.at(0))(value, field);
}

export const host: Format<string> = (value, field) =>
  parseSpan(value) ? ipAddress(value, field) : domainName(value, field);

export const trimmed = format('text', (value) =>
  typeof value === 'string' ? value.trim() : undefined,
);

export const plainText = format('text without control characters', (value) =>
  typeof value === 'string' && !/\p{Cc}/u.test(value.trim()) ? value.trim() : undefined,
);

export const lowerCase: Format<string> = (value, field) => trimmed(value, field).toLowerCase();
export const upperCase: Format<string> = (value, field) => trimmed(value, field).toUpperCase();
export const object = format('an object', (value) => (isFields(value) ? value : undefined));
export const country = matching('a two-letter country code', /^[A-Z]{2}$/, upperCase);
