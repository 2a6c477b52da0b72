import { upperFirst } from 'es-toolkit/string';
import { isFields, parseYaml, textOf } from '../../../../index.js';
import { didYouMean, fold, messageOf, StartupError } from '../../../../internal.js';
import { parseService, PROTOCOLS } from '../service.js';
import type { Service } from '../words/words.js';

export const VARIABLE = 'MCP_UNIFI_GUARDRAILS_FILE';
const MAX_GUARDRAILS = 200;
const MAX_ITEMS = 100;
const MAX_TEXT = 256;

/** Connections, with their ends as they were typed. */
export interface Connections {
  readonly from: readonly string[];
  readonly to: readonly string[];
  readonly service: Service;
}

export interface Guardrail extends Connections {
  readonly kind: 'never' | 'always';
  readonly name: string;
  /** An exception that leaves out an end has `any` there. */
  readonly except: readonly Connections[];
  /** In lower case. Empty for all. */
  readonly controllers: readonly string[];
}

const KINDS = ['never', 'always'] as const;
const CONNECTION_KEYS = ['from', 'to', 'port', 'protocol'];
const KEYS = ['name', ...CONNECTION_KEYS, 'except', 'controllers'];

/** Strict about keys, since one that was passed over would weaken a guardrail unseen. */
export function parseGuardrails(text: string): Guardrail[] {
  const document = parseYaml(text, (problem) => new StartupError(`${VARIABLE} ${problem}`));
  // A file that a failed copy left empty must not lift every guardrail.
  if (!isFields(document))
    fail(VARIABLE, "must hold 'never' or 'always'. For none, write 'never: []'");
  const lists = keysOf(document, KINDS, VARIABLE);
  const guardrails = KINDS.flatMap((kind) =>
    itemsOf(lists.get(kind), `'${kind}' in ${VARIABLE}`, MAX_GUARDRAILS).map((entry, place) =>
      guardrailOf(kind, entry, `entry ${place + 1} of '${kind}' in ${VARIABLE}`),
    ),
  );
  const names = guardrails.map(({ name }) => fold(name));
  const repeated = guardrails.find(({ name }, place) => names.indexOf(fold(name)) < place);
  if (repeated) fail(VARIABLE, `has two guardrails called '${repeated.name}'`);
  return guardrails;
}

function guardrailOf(kind: Guardrail['kind'], entry: unknown, where: string): Guardrail {
  const fields = keysOf(entry, KEYS, where);
  const [name, ...others] = textsOf(fields, 'name', where) ?? [];
  if (!name || others.length > 0) fail(`'name' in ${where}`, 'is needed, as one piece of text');
  const missing = ['from', 'to'].find((key) => !fields.has(key));
  if (missing) fail(`'${missing}' in ${where}`, "is needed. For every host, write 'any'");
  const except = itemsOf(fields.get('except'), `'except' in ${where}`).map((exception, place) => {
    const within = `exception ${place + 1} of ${where}`;
    const limits = keysOf(exception, CONNECTION_KEYS, within);
    if (limits.size === 0) fail(within, 'is empty, and would lift the whole guardrail');
    return connectionsOf(limits, within);
  });
  const controllers =
    textsOf(fields, 'controllers', where)?.flatMap((each) => each.split(',')) ?? [];
  const named = controllers.map((each) => each.trim().toLowerCase()).filter(Boolean);
  return {
    kind,
    name,
    ...connectionsOf(fields, where),
    except,
    controllers: named.includes('*') ? [] : named,
  };
}

function connectionsOf(fields: ReadonlyMap<string, unknown>, where: string): Connections {
  const [from = ['any'], to = ['any'], ports = [], protocols = ['all']] = CONNECTION_KEYS.map(
    (key) => textsOf(fields, key, where),
  );
  const protocol = protocols
    .join('_')
    .toLowerCase()
    .replace(/\s*[,/+]\s*/, '_')
    .replace('udp_tcp', 'tcp_udp')
    .replace(/^any$/, 'all');
  if (!PROTOCOLS.has(protocol))
    fail(`'protocol' in ${where}`, `must be one of: ${[...PROTOCOLS.keys()].join(', ')}`);
  try {
    return { from, to, service: parseService(ports.join(), protocol) };
  } catch (error) {
    throw new StartupError(`In ${where}: ${messageOf(error)}`);
  }
}

function keysOf(value: unknown, known: readonly string[], where: string): Map<string, unknown> {
  if (!isFields(value)) fail(where, `must be a mapping of ${known.join(', ')}`);
  const fields = new Map<string, unknown>();
  for (const [typed, held] of Object.entries(value)) {
    const key = typed.trim().toLowerCase();
    if (fields.has(key)) fail(where, `gives '${key}' twice`);
    // In `{ port: 80, 443 }` and `{ to: A, B }`, the second value becomes a key.
    const hint =
      didYouMean(key, known) ||
      (held === null ? ' Write a list as [a, b].' : ` The keys are ${known.join(', ')}.`);
    if (!known.includes(key))
      throw new StartupError(`Unknown key '${typed.slice(0, 40)}' in ${where}.${hint}`);
    fields.set(key, held);
  }
  return fields;
}

/** A single value counts as a list of one, and empty entries are dropped. */
function itemsOf(value: unknown, where: string, most = MAX_ITEMS): unknown[] {
  const items = [value].flat().filter((item) => item !== null && item !== undefined && item !== '');
  if (items.length > most) fail(where, `has more than ${most} entries`);
  return items;
}

/** Undefined if the key is absent. */
function textsOf(
  fields: ReadonlyMap<string, unknown>,
  key: string,
  within: string,
): string[] | undefined {
  if (!fields.has(key)) return undefined;
  const where = `'${key}' in ${within}`;
  const items = itemsOf(fields.get(key), where);
  if (items.some((item) => typeof item === 'object'))
    fail(where, 'must be text or a list. Put text that holds a colon in quotes');
  const texts = items.map((item) => textOf(item).trim()).filter(Boolean);
  if (texts.length === 0) fail(where, 'is empty');
  if (texts.some(({ length }) => length > MAX_TEXT))
    fail(where, `is longer than ${MAX_TEXT} characters`);
  return texts;
}

function fail(where: string, problem: string): never {
  throw new StartupError(`${upperFirst(where)} ${problem}.`);
}
