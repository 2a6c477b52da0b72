import { uniq } from 'es-toolkit/array';
import { omitBy } from 'es-toolkit/object';
import { words } from 'es-toolkit/string';
import { type Fields, fieldsIn, isFields, textOf } from '../../../common/json.js';
import { quoted } from '../../../common/text/name-text.js';
import { MASKS } from '../../../common/redact.js';
import { NOT_YET_DRAWN } from '../../collect/new-secret.js';
import { isId, isMac, nameIn } from './record-names.js';
import type { FieldWording, FindRecord, Wording } from './wording.js';

const MAX_ITEMS = 8;
const MAX_TEXT_LENGTH = 120;
export const UNNAMED = '(name not shown)';

const ACRONYMS = /^(acl|ap|dhcp|dns|hdr|ip|lan|led|mac|nat|snmp|ssh|ssid|ttl|url|vlan|vpn|wan)\d?$/;
/** Parts of a field's name that say how it is stored. */
const FILLER = new Set(['x', 'is', 'has', 'id', 'ids', 'enabled', 'settings']);
/** These hold a person's own text, which stays as it was typed. */
const FREE_TEXT = /(name|description|note|remarks|text|title|key|value|login|email)$/i;
/** An address, a port, a number or a code: one word, which can say nothing of its own. */
const ONE_WORD = /^[\w.:/@,*+=-]+$/;
const CODE =
  /^(?:[A-Z]{5,}|[A-Z]+(?:_[A-Z]+)+|NEW|ALL|ANY|OFF|NONE|[a-z]+(?:_[a-z]+|[A-Z][a-z]+)+)$/;

/** The path to a value inside a record. */
export type Path = readonly string[];

/** Words for the fields and values of one type of record. */
export class FieldWords {
  constructor(
    private readonly type: string,
    private readonly wording: Wording,
    private readonly find: FindRecord,
  ) {}

  /** `values` are those that the field has before and after the step. */
  isLeftOut(path: Path, ...values: unknown[]): boolean {
    const [only, ...others] = values.filter((value) => !isEmpty(value));
    const isUsual = others.length === 0 && (this.of(path).usual?.includes(only) ?? false);
    return isUsual || this.entry(path) === false;
  }

  of(path: Path): FieldWording {
    const entry = this.entry(path) || {};
    return typeof entry === 'string' ? { label: entry } : entry;
  }

  label(path: Path): string {
    const labels = path.map((field, depth) => {
      return this.of(path.slice(0, depth + 1)).label ?? this.spell(field, FILLER);
    });
    return uniq(labels.join(' ').split(' ').filter(Boolean)).join(' ') || 'state';
  }

  /** `dhcpd_dns_enabled` as "DHCP DNS". */
  spell(name: string, without?: ReadonlySet<string>): string {
    return words(name.replace(/v(?=[46])/g, 'v_'))
      .join(' ')
      .toLowerCase()
      .replace(/v (?=[46])/g, 'v')
      .split(' ')
      .filter((word) => !without?.has(word))
      .map((word) => own(this.wording.terms, word) ?? word)
      .map((word) => (ACRONYMS.test(word) ? word.toUpperCase() : word))
      .filter(Boolean)
      .join(' ');
  }

  value(path: Path, value: unknown): string {
    const { format, values, unit } = this.of(path);
    if (isEmpty(value)) return 'none';
    if (format) return format(value, (part) => this.value([], part));
    if (Array.isArray(value)) return listOf(value.map((item) => this.value(path, item)));
    if (isFields(value)) return this.record(path, value);
    const text = textOf(value);
    const known = own(values, text);
    if (known !== undefined) return known;
    if (typeof value === 'boolean') return value ? 'on' : 'off';
    return unit ? `${text} ${unit}` : this.text(path, text);
  }

  /** Each field that is set, as "label: value". */
  describe(fields: Fields, parent: Path = []): string[] {
    return Object.entries(fields).flatMap(([field, value]) => {
      const path = [...parent, field];
      if (isEmpty(value) || this.isLeftOut(path, value)) return [];
      if (field === 'enabled' && parent.length === 0) return value ? [] : ['turned off'];
      if (isOff(value)) return [];
      // Redaction would take "password: hidden" for a secret, and cut the text there.
      if (isMask(value)) return [`with a hidden ${this.label(path)}`];
      if (isFields(value) && !this.of(path).format) return this.describe(value, path);
      return [`${this.label(path)}: ${this.value(path, value)}`];
    });
  }

  /** The switches that are off, in one line. Some are on unless they are written so. */
  describeOff(fields: Fields): string[] {
    const labels = Object.entries(fields)
      .filter(([field, value]) => field !== 'enabled' && isOff(value))
      .filter(([field, value]) => !this.isLeftOut([field], value))
      .map(([field]) => this.label([field]));
    return labels.length > 0 ? [`off: ${uniq(labels).join(', ')}`] : [];
  }

  /** One of a list's entries. If it is little more than a reference, its name will do. */
  private record(path: Path, entry: Fields): string {
    const isBeside = (field: string): boolean =>
      field === 'type' || (field === 'id' && 'name' in entry);
    const rest = omitBy(entry, (_, field) => isBeside(field) || this.isLeftOut([field]));
    const [only, ...others] = Object.values(rest);
    const at = 'name' in rest ? [...path, 'name'] : path;
    if (others.length === 0 && only !== undefined) return this.value(at, only);
    return `(${this.describe(entry).join(', ') || 'empty'})`;
  }

  private text(path: Path, text: string): string {
    if (isMask(text)) return 'hidden';
    if (text === NOT_YET_DRAWN) return 'made when the change is applied';
    const record = isId(text) || (isMac(text) && path.at(-1) !== 'mac') ? this.find(text) : {};
    const name = nameIn(record);
    if (isId(text)) return name ? quoted(name) : UNNAMED;
    // A device chooses its own hostname.
    if (name) return record?.name ? quoted(name) : `${quoted(name)} (${text})`;
    const isFree = FREE_TEXT.test(path.at(-1) ?? '');
    if (path.length > 0 && !isFree && CODE.test(text)) return this.spell(text);
    const short = text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}…` : text;
    return isFree || !ONE_WORD.test(text) ? quoted(short) : short;
  }

  private entry(path: Path): string | FieldWording | false | undefined {
    const { fields } = this.wording;
    const field = path.at(-1);
    return field && (own(fields, `${this.type}.${field}`) ?? own(fields, field));
  }
}

export function isEmpty(value: unknown): boolean {
  return (
    value === undefined ||
    value === null ||
    value === '' ||
    (Array.isArray(value) && value.length === 0)
  );
}

export function isMask(value: unknown): boolean {
  return MASKS.some((mask) => mask === value);
}

function isOff(value: unknown): boolean {
  return value === false || fieldsIn(value).enabled === false;
}

/** "A, B and C". */
export function listOf(items: readonly string[]): string {
  const more = items.length - MAX_ITEMS;
  const shown = more > 1 ? [...items.slice(0, MAX_ITEMS), `${more} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}

/** Keys come from callers and consoles, and `constructor` is in every object. */
export function own<T>(table: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return table && Object.hasOwn(table, key) ? table[key] : undefined;
}
