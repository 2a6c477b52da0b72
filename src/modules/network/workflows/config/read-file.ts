import { isNull } from 'es-toolkit/predicate';
import { attempt } from 'es-toolkit/util';
import { type Fields, flagOf, isFields, textOf, ToolError } from '../../../../index.js';
import {
  checkLimits,
  fillVariables,
  holdsMask,
  isSecretKey,
  mapPausing,
  nearest,
  type Pausable,
  readingYaml,
  yaml,
  type YamlFile,
} from '../../../../internal.js';
import { plainKey, unfenced } from '../typed-text.js';
import { choicesOf, fieldRulesOf, itemRule, pathOf, type Rule, scalarType } from './field-types.js';
import { type FileSection, keyAt, SETTINGS, settingKeyOf } from './file-sections.js';
import type { Item } from './site-config.js';

type Place = readonly (string | number)[];

export interface FileItem extends Item {
  /** The line of the entry or, given a field's path, of that field. */
  readonly lineOf: (path?: string) => number;
}

interface FileList {
  readonly line: number;
  readonly items: readonly FileItem[];
}

export type ConfigFile = ReadonlyMap<FileSection, FileList>;

const MARKS = ['label', 'built_in', 'after_built_in'];

export function invalidAt(
  line: number,
  problem: string,
  kind: ToolError['kind'] = 'invalid',
): ToolError {
  return new ToolError(kind, `config_yaml, line ${line}: ${problem}`, { line });
}

/** Runs work on one entry, so that whatever refuses it names the line. */
export function atLine<T>(line: () => number, work: () => T): T {
  const [error, result] = attempt(work);
  if (!error) return result as T;
  const isPlain = error instanceof ToolError && error.details.line === undefined;
  throw isPlain ? invalidAt(line(), error.message, error.kind) : error;
}

/** A file's entries under the console's field names and with its types. References are still names. */
export function* readConfig(text: string, sections: readonly FileSection[]): Pausable<ConfigFile> {
  // What stands before a fence still counts as lines.
  const blankLines = unfenced(text) === text ? '' : (/^\s*/.exec(text)?.[0] ?? '');
  const source = yield* readingYaml(
    blankLines + unfenced(text),
    (problem) => new ToolError('invalid', `config_yaml ${problem}`),
  );
  yield;
  checkLimits(source.value);
  return yield* new Reader(source).sections(sections);
}

/** No message quotes a value: any may be a secret under a misspelt key. */
class Reader {
  constructor(private readonly source: YamlFile) {}

  *sections(all: readonly FileSection[]): Pausable<ConfigFile> {
    const { value } = this.source;
    if (!isFields(value) || Object.keys(value).length === 0) {
      this.fail(
        [],
        'The file must be a mapping of sections, such as "networks:" and a list under it.',
      );
    }
    const lists = new Map<string, FileSection | undefined>([[SETTINGS, undefined]]);
    const settings = new Map<string, FileSection>();
    for (const file of all) {
      const key = settingKeyOf(file);
      (key ? settings : lists).set(key ?? file.name, file);
    }
    const found = new Map<FileSection, FileList>();
    for (const [file, held, place] of this.known(value, lists, [], 'section')) {
      if (file)
        found.set(file, { line: this.lineOf(place), items: yield* this.list(file, held, place) });
      else {
        for (const [one, entry, at] of this.known(
          this.mapping(held, place),
          settings,
          place,
          'setting',
        )) {
          found.set(one, { line: this.lineOf(at), items: [this.item(one, entry, at)] });
        }
      }
    }
    return found;
  }

  private *list(file: FileSection, value: unknown, place: Place): Pausable<FileItem[]> {
    // With prune, taking a bare "networks:" for an empty list would delete them all.
    if (!Array.isArray(value) || (value.length > 0 && value.every(isNull))) {
      const start = `"- ${keyAt(file, file.identity({})[0] ?? '')}:"`;
      this.fail(
        place,
        `${file.name} must be a list. Start each entry with ${start}, or write [] for none.`,
      );
    }
    const items = yield* mapPausing(value, (entry: unknown, index) =>
      entry === null ? [] : [this.item(file, entry, [...place, index])],
    );
    return items.flat();
  }

  private item(file: FileSection, value: unknown, place: Place): FileItem {
    const places = new Map<string, Place>();
    const marks = settingKeyOf(file) ? [] : MARKS.slice(0, file.section.order ? 3 : 2);
    const rules = new Map<string, Rule>([
      ...file.fields,
      ...marks.map((mark) => [mark, 'any'] as const),
    ]);
    const typed = this.typed(
      { file, places },
      this.mapping(value, place),
      { fields: rules },
      '',
      place,
    );
    const { label, built_in, after_built_in, ...fields } = typed as Fields;
    const lineOf = (path = ''): number => this.lineOf(places.get(path) ?? place);
    if (after_built_in !== undefined && flagOf(after_built_in) === undefined) {
      throw invalidAt(lineOf('after_built_in'), 'after_built_in must be true or false.');
    }
    return {
      entry: atLine(lineOf, () => file.respell?.(fields) ?? fields),
      label: textOf(label).trim() || undefined,
      built_in: textOf(built_in).trim() || undefined,
      after_built_in: flagOf(after_built_in),
      lineOf,
    };
  }

  private typed(
    entry: { file: FileSection; places: Map<string, Place> },
    value: unknown,
    rule: Rule,
    path: string,
    place: Place,
  ): unknown {
    const { file, places } = entry;
    if (!places.has(path)) places.set(path, place);
    if (value === null) return null;
    const [key, type] = [keyAt(file, path), scalarType(file, path, rule)];
    if (type === 'array' || (Array.isArray(value) && rule === 'any' && type === undefined)) {
      const items = Array.isArray(value) ? value : [value];
      return items.flatMap((item: unknown, index) =>
        item === null || item === ''
          ? []
          : [this.typed(entry, item, itemRule(rule), path, [...place, index])],
      );
    }
    const rules = fieldRulesOf(rule);
    if (rules) {
      const fields = this.known(
        this.mapping(value, place, key),
        spellingsOf(file, rules, path),
        place,
        'key',
      );
      return Object.fromEntries(
        fields.map(([field, held, at]) => [
          field,
          this.typed(entry, held, rules.get(field) ?? 'any', pathOf(path, field), at),
        ]),
      );
    }
    if (typeof value === 'string') return this.scalar(file, value, rule, path, place);
    if (rule !== 'any' || (type !== undefined && !isSecretKey(key) && !Array.isArray(value))) {
      this.fail(place, `${key} takes a single value. Put it in quotes if it starts with [ or {.`);
    }
    const inside = ([field, held]: [string, unknown]): [string, unknown] => [
      field,
      this.typed(entry, held, 'any', Array.isArray(value) ? path : pathOf(path, field), [
        ...place,
        Array.isArray(value) ? Number(field) : field,
      ]),
    ];
    const entries = Object.entries(value as object).map(inside);
    return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
  }

  private scalar(
    file: FileSection,
    typed: string,
    rule: Rule,
    path: string,
    place: Place,
  ): unknown {
    const key = keyAt(file, path);
    const text = fillVariables(typed, (name) =>
      this.fail(
        place,
        name
          ? `The server fills in no variables. Use "mcp-unifi config", or put the value of ${key} here.`
          : `${key} holds a \${ that begins no variable. Write $\${ for that text.`,
      ),
    );
    if (isSecretKey(key) && holdsMask({ [key]: text })) {
      this.fail(
        place,
        `${key} holds the placeholder for a hidden secret. Leave it out to keep the stored one.`,
      );
    }
    const type = scalarType(file, path, rule);
    const isWhole = /^-?\d{1,15}$/.test(text.trim());
    if (type === 'boolean')
      return flagOf(text) ?? this.fail(place, `${key} must be true or false.`);
    if (type === 'integer' && isWhole) return Number(text);
    if (type === undefined) {
      const node: unknown = this.source.document.getIn(place, true);
      if (yaml().isScalar(node) && node.type !== 'PLAIN') return text;
      if (/^(true|false)$/i.test(text)) return flagOf(text);
      return text !== '' && String(Number(text)) === text && Number.isFinite(Number(text))
        ? Number(text)
        : text;
    }
    return choicesOf(rule, path)?.find((choice) => plainKey(choice) === plainKey(text)) ?? text;
  }

  /** The entries of a mapping, each with what its key means. */
  private known<T>(
    mapping: Fields,
    meanings: ReadonlyMap<string, T>,
    place: Place,
    what: string,
  ): [meaning: T, value: unknown, place: Place][] {
    const seen = new Set<T>();
    return Object.entries(mapping).map(([typed, value]) => {
      const [key, at] = [plainKey(typed), [...place, typed]];
      if (!meanings.has(key)) {
        const keys = [...meanings.keys()];
        const near = nearest(key, keys);
        const meant = near && keys.find((each) => meanings.get(each) === meanings.get(near));
        const hint = meant
          ? ` Did you mean '${meant}'?`
          : keys.length <= 40
            ? ` Known: ${keys.join(', ')}.`
            : '';
        // A secret that lacks its key, or the space after the colon, is itself taken for a key.
        const shown = value !== null && /^[\w -]{1,60}$/.test(typed) ? ` '${typed}'` : '';
        this.fail(at, `Unknown ${what}${shown}.${hint}`);
      }
      const meaning = meanings.get(key) as T;
      if (seen.has(meaning)) this.fail(at, `${key} is given twice.`);
      seen.add(meaning);
      return [meaning, value, at];
    });
  }

  private mapping(value: unknown, place: Place, what = 'This'): Fields {
    if (value === null || isFields(value)) return value ?? {};
    return this.fail(place, `${what || 'This'} must be a mapping of "key: value" lines.`);
  }

  private fail(place: Place, problem: string): never {
    throw invalidAt(this.lineOf(place), problem);
  }

  /** What an alias or a merge key brings in is reported where it is brought in. */
  private lineOf(place: Place): number {
    const { isMap, isNode, isScalar, isSeq } = yaml();
    let node: unknown = this.source.document.contents;
    let start = node;
    for (const part of place) {
      const pair = isMap(node)
        ? node.items.find(({ key }) => isScalar(key) && key.value === part)
        : undefined;
      node = isSeq(node) && typeof part === 'number' ? node.items[part] : pair?.value;
      start = pair?.key ?? node ?? start;
    }
    return this.source.lineAt(isNode(start) ? (start.range?.[0] ?? 0) : 0) || 1;
  }
}

const spellings = new WeakMap<FileSection, Map<string, Map<string, string>>>();

/** Each key that a mapping takes, with its field: the file's own first, then the console's and the tools'. */
function spellingsOf(
  file: FileSection,
  rules: ReadonlyMap<string, Rule>,
  path: string,
): Map<string, string> {
  const ofFile = spellings.get(file) ?? new Map<string, Map<string, string>>();
  spellings.set(file, ofFile);
  const known = ofFile.get(path);
  if (known) return known;
  const fields = [...rules.keys()];
  const all = [
    ...fields.map((field) => [keyAt(file, pathOf(path, field)), field] as const),
    ...fields.map((field) => [field, field] as const),
    ...Object.entries((path === '' && file.section.resource.fieldNames) || {}).filter(([, field]) =>
      rules.has(field),
    ),
  ];
  const keys = new Map<string, string>();
  for (const [key, field] of all) if (!keys.has(plainKey(key))) keys.set(plainKey(key), field);
  ofFile.set(path, keys);
  return keys;
}
