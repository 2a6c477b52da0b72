import { chunk, sortBy, uniq } from 'es-toolkit/array';
import { omitBy, pick } from 'es-toolkit/object';
import { type Fields, isFields, textOf } from '../../../../index.js';
import {
  escapeVariables,
  mapPausing,
  mapStrings,
  type Pausable,
  yaml,
} from '../../../../internal.js';
import { FIREWALL_SECTIONS, WITHHELD } from '../left-out.js';
import { fieldRulesOf, itemRule, pathOf, type Rule, scalarType } from './field-types.js';
import { type FileSection, keyAt, PORTS, SETTINGS, settingKeyOf } from './file-sections.js';
import { compareText, isExported, type Item, type SiteConfig, unknownIn } from './site-config.js';

const NOT_OFFERED = 'The console does not offer these records.';

const HEADER = [
  'A field that is left out has its default. With prune, applying this file resets such fields,',
  'and deletes the records that these sections do not list. Secrets are left out, and stay as they are.',
];
/** What people look for first. The other sections follow by name. */
const FIRST = ['networks', 'wlans', 'firewall_zones', 'firewall_groups', 'firewall_policies'];
const MAX_INLINE_LENGTH = 60;
const ENTRIES_AT_ONCE = 100;

/** The site as YAML, and why each part that is missing from it is. Equal sites give equal text. */
export function* writeConfig({ items, withheld, lacking }: SiteConfig): Pausable<{
  text: string;
  leftOut: Fields;
}> {
  const top: Record<string, unknown> = {};
  const settings: Record<string, unknown> = {};
  // Every site lacks one of the firewall models.
  const hasFirewall = [...items.keys()].some(({ name }) => FIREWALL_SECTIONS.includes(name));
  const absent = lacking.filter(({ name }) => !hasFirewall || !FIREWALL_SECTIONS.includes(name));
  const leftOut: Record<string, string> = Object.fromEntries([
    ...withheld.map(({ name }) => [name, WITHHELD] as const),
    ...absent.map(({ name }) => [name, NOT_OFFERED] as const),
  ]);
  const missing = Object.entries(leftOut).map(([name, why]) => `Left out: ${name}. ${why}`);
  for (const file of inFileOrder([...items.keys()])) {
    const exported = (items.get(file) ?? []).filter((item) => isExported(file, item));
    const stated = exported.filter(
      ({ entry }) => file.name !== PORTS || Object.keys(entry).length > 2,
    );
    const entries = yield* mapPausing(stated, (item) => fileEntry(file, item));
    const key = settingKeyOf(file);
    if (key)
      Object.assign(top, { [SETTINGS]: Object.assign(settings, { [key]: entries[0] ?? {} }) });
    else top[file.name] = entries;
    const unknowns = yield* mapPausing(exported, ({ record }) => unknownIn(file, record));
    const unknown = uniq(unknowns.flat()).sort();
    if (unknown.length > 0)
      leftOut[file.name] = `Fields that this release does not know: ${unknown.join(', ')}.`;
  }

  const comment = [...HEADER, ...missing].map((line) => ` ${line}`).join('\n');
  // A long list is written in pieces. All but the first lose the line with the section's name.
  const pieces = Object.entries(top).flatMap(([name, value]) =>
    (Array.isArray(value) && value.length > 0 ? chunk(value, ENTRIES_AT_ONCE) : [value]).map(
      (part, place) => ({ fields: { [name]: part }, goesOn: place > 0 }),
    ),
  );
  const texts = yield* mapPausing(pieces, ({ fields, goesOn }, place) => {
    const text = asYaml(fields, place === 0 ? comment : null);
    return goesOn ? text.slice(text.indexOf('\n') + 1) : text;
  });
  return { text: texts.join('') || asYaml({}, comment), leftOut };
}

function asYaml(fields: Fields, comment: string | null): string {
  const document = new (yaml().Document)(mapStrings(fields, escapeVariables), {
    aliasDuplicateObjects: false,
    // Older readers of YAML take `off` for a flag, and some MACs for numbers.
    compat: 'yaml-1.1',
  });
  document.commentBefore = comment;
  yaml().visit(document, {
    Seq(_, list) {
      list.flow =
        list.items.every(yaml().isScalar) && list.items.join().length <= MAX_INLINE_LENGTH;
    },
  });
  return document.toString({
    lineWidth: 0,
    flowCollectionPadding: false,
    blockQuote: false,
    doubleQuotedAsJSON: true,
  });
}

/** An item under the file's keys, in the file's order. */
export function fileEntry(file: FileSection, item: Item): Fields {
  const fields = Object.entries(fileValue(file, item.entry) as Fields);
  const marks = omitBy(pick(item, ['label', 'built_in', 'after_built_in']), (mark) => !mark);
  return Object.fromEntries(fields.toSpliced(1, 0, ...Object.entries(marks)));
}

export function fileValue(
  file: FileSection,
  value: unknown,
  rule: Rule = { fields: file.fields },
  path = '',
): unknown {
  if (Array.isArray(value)) {
    const items = value.map((item) => fileValue(file, item, itemRule(rule), path));
    const isSet = items.every((item) => typeof item !== 'object');
    return isSet
      ? uniq(items).sort((one, other) => compareText(textOf(one), textOf(other)))
      : items;
  }
  if (!isFields(value)) {
    // Consoles hold many numbers as text, and some either way. Reading a file restores the type.
    const isNumber = scalarType(file, path, rule) && /^(0|-?[1-9]\d{0,8})$/.test(textOf(value));
    return isNumber ? Number(value) : value;
  }
  const rules = fieldRulesOf(rule);
  const order = rules ? [...rules.keys()] : Object.keys(value).sort();
  return Object.fromEntries(
    order
      .filter((field) => value[field] !== undefined)
      .map((field) => {
        const inner = pathOf(path, field);
        return [
          keyAt(file, inner),
          fileValue(file, value[field], rules?.get(field) ?? 'any', inner),
        ];
      }),
  );
}

export function inFileOrder(files: readonly FileSection[]): FileSection[] {
  const rank = ({ name }: FileSection): number =>
    FIRST.includes(name) ? FIRST.indexOf(name) : FIRST.length + Number(name.startsWith(SETTINGS));
  return sortBy(files, [rank, 'name']);
}
