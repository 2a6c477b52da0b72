import { uniq } from 'es-toolkit/array';
import { isEqual } from 'es-toolkit/predicate';
import { ToolError } from '../../common/errors.js';
import { type Fields, textOf } from '../../common/json.js';
import { parseMac } from '../../common/mac.js';
import { memoizeWeakly } from '../../common/memoize-weakly.js';
import type { ToolDefinition } from '../catalogue/tool-definition.js';
import type { JsonSchema } from '../tool-request.js';
import { schemaOf } from './input-schema.js';
import { isBlank } from './parse-args.js';
import { declaredPeriod } from './period.js';

type Tool = Pick<ToolDefinition, 'name' | 'effect' | 'argsClass' | 'rows'>;

interface Synonyms {
  readonly names: readonly string[];
  /** Whether the tool's own argument of one of these names has this meaning. */
  readonly holds?: (tool: Tool, own: string, schema: JsonSchema) => boolean;
}

const isAboutClients = ({ name }: Tool): boolean => /client|guest|lease/.test(name);
const hasPeriod = ({ argsClass }: Tool): boolean => declaredPeriod(argsClass) !== null;
const isList = (_: Tool, __: string, { type }: JsonSchema): boolean => type === 'array';

/** The names that tools have for one thing. Beside these, `x` and `x_id` are the same. */
const SYNONYMS: readonly Synonyms[] = [
  {
    names: ['mac', 'client_mac', 'client', 'client_id'],
    holds: (tool, own) => own !== 'client_id' && (own !== 'mac' || isAboutClients(tool)),
  },
  {
    names: ['mac', 'device_mac', 'device', 'device_id'],
    holds: (tool, own) => own !== 'mac' || !isAboutClients(tool),
  },
  { names: ['client_macs', 'clients', 'macs'], holds: isList },
  { names: ['device_macs', 'devices', 'macs'], holds: isList },
  { names: ['network_id', 'network', 'networkconf_id'] },
  { names: ['portconf_id', 'port_profile_id', 'port_profile'] },
  { names: ['port_idx', 'port'], holds: (_, own) => own === 'port_idx' },
  // In a write, `hours` is how long something lasts.
  { names: ['hours', 'hours_back'], holds: ({ effect }) => effect === 'read' },
  { names: ['from', 'since', 'start'], holds: hasPeriod },
  { names: ['to', 'until', 'end'], holds: hasPeriod },
  { names: ['sort', 'sort_by', 'order_by'], holds: ({ rows }) => rows !== undefined },
];

/** The arguments under the names that the tool declares. The same object if they already are. */
export function withOwnNames(tool: Tool, sent: Fields): Fields {
  const { properties = {} } = schemaOf(tool.argsClass);
  let args = sent;
  for (const name of Object.keys(sent)) {
    const [own, other] = Object.hasOwn(properties, name) ? [] : (otherNames(tool).get(name) ?? []);
    if (own === undefined) continue;
    const { [name]: value, ...rest } = args;
    args = rest;
    if (isBlank(value)) continue;
    if (other !== undefined)
      throw new ToolError('invalid', `'${name}' may mean '${own}' or '${other}' here. Name one.`);
    if (isBlank(rest[own])) args = { ...rest, [own]: value };
    else if (!isSame(rest[own], value)) {
      const problem = `'${name}' is another name for '${own}', and the two have different values`;
      throw new ToolError('invalid', `${problem}. Give one.`);
    }
  }
  return args;
}

/** For each name that a tool does not declare, the arguments that it may stand for. */
const otherNames = memoizeWeakly((tool: Tool): ReadonlyMap<string, string[]> => {
  const { properties = {}, required = [] } = schemaOf(tool.argsClass);
  const meanings = new Map<string, string[]>();
  const add = (own: string, names: readonly string[]): void => {
    for (const name of names) meanings.set(name, uniq([...(meanings.get(name) ?? []), own]));
  };
  for (const [own, schema] of Object.entries(properties)) {
    for (const { names, holds } of SYNONYMS)
      if (names.includes(own) && (holds?.(tool, own, schema) ?? true)) add(own, names);
    if (/_ids?$/.test(own)) add(own, [own.replace(/_id(?=s?$)/, '')]);
    else if (isName(schema)) add(own, [`${own}_id`]);
    else if (schema.items && isName(schema.items)) add(own, [own.replace(/s$/, '_ids')]);
  }
  const subject = subjectOf(tool, properties, required);
  if (subject) {
    const nouns = nounsOf(tool).flatMap((noun) => [noun, `${noun}_id`]);
    add(
      subject,
      ['id', '_id', ...nouns].filter((name) => !meanings.has(name)),
    );
  }
  return meanings;
});

/** The argument that names the record which a tool shows or changes. A create has none. */
function subjectOf(
  tool: Tool,
  properties: NonNullable<JsonSchema['properties']>,
  required: readonly string[],
): string | undefined {
  if (/^(create|add)_/.test(tool.name)) return undefined;
  const names = Object.keys(properties).filter((own) => isName(properties[own] ?? {}));
  const nouns = nounsOf(tool);
  const named = names.find((own) => own === 'id' || nouns.includes(own.replace(/_id$/, '')));
  const references = names.filter((own) => required.includes(own) && /(_id|mac)$/.test(own));
  return named ?? (references.length === 1 ? references[0] : undefined);
}

/** `update_dns_record` is about a `dns_record`, or a `record`. */
function nounsOf({ name }: Tool): string[] {
  const [verb = '', ...words] = name.replace(/_details$/, '').split('_');
  const namesRecord = ['get', 'update', 'delete', 'toggle'].includes(verb);
  return namesRecord ? words.map((_, index) => words.slice(index).join('_')) : [];
}

function isName({ type, enum: choices }: JsonSchema): boolean {
  return type === 'string' && choices === undefined;
}

function isSame(one: unknown, other: unknown): boolean {
  const [a, b] = [one, other].map((value) =>
    typeof value === 'object' ? value : (parseMac(textOf(value)) ?? textOf(value).trim()),
  );
  return isEqual(a, b);
}
