import { partition } from 'es-toolkit/array';
import { type Fields, isFields, parseJson, textOf } from '../../common/json.js';
import { AUDIT_MASK, isSecretKey, NOT_RECORDED } from '../../common/redact.js';
import { splitAddress } from '../../common/secret-text.js';
import type { JsonSchema } from '../tool-request.js';

const MAX_TEXT = 256;
const MAX_JSON_TEXT = 16_384;
/** As many as a set has calls. */
const MAX_ENTRIES = 100;
const MAX_DEPTH = 6;
/** About half of what a refused call's arguments may take, so that the rest is not lost with it. */
const MAX_LENGTH = 8_000;
const PUNCTUATION = 4;
/** The shortest Wi-Fi passphrase. To mask a shorter text of unknown meaning would mask plain words. */
const MIN_PASSPHRASE = 8;
const OPENS_JSON = /^\s*[[{]/;
const DOCUMENT = /^\s*[[{]|\n|:\s/;

/** Whether a field that the tool does not declare is known, and holds no secret with this value. */
export type IsHarmless = (name: string, value?: string) => boolean;

export interface RecordedArgs {
  readonly args: Fields;
  /** What was left out and may be a secret. A kept value or the error may repeat it. */
  readonly withheld: readonly string[];
}

interface KnownFields {
  /** For a call within the arguments, as in a set. */
  readonly schemaOfCall: (tool: unknown) => JsonSchema | undefined;
  readonly withOwnNames: (tool: unknown, args: unknown) => unknown;
  readonly isHarmless: IsHarmless;
}

/**
 * What the audit log keeps of a failed call's arguments. They may be huge, or hold a secret under a
 * wrong name, so a value is kept only if it is short and its name is known. Of the rest, names stay.
 */
export function failedCallArgs(
  args: Fields,
  schema: JsonSchema | undefined,
  { schemaOfCall, withOwnNames, isHarmless }: KnownFields,
): RecordedArgs {
  let room = MAX_LENGTH;
  const secrets = new Set(secretTextsIn(args, false));
  const doubtful: unknown[] = [];
  const masked = (value: unknown): string => {
    doubtful.push(value);
    return AUDIT_MASK;
  };

  const keptFields = (fields: Fields, schema: JsonSchema | undefined, depth: number): Fields => {
    const { properties = {} } = schema ?? {};
    // The tool's own come first, so that no others can crowd them out.
    const names = partition(Object.keys(fields), (name) => Object.hasOwn(properties, name)).flat();
    const entries: [string, unknown][] = [];
    for (const name of names.slice(0, MAX_ENTRIES)) {
      if (room <= 0 && depth > 0) break;
      room -= Math.min(name.length, MAX_TEXT) + PUNCTUATION;
      const declared = Object.hasOwn(properties, name) ? properties[name] : undefined;
      const own = name === 'arguments' ? schemaOfCall(fields.tool) : undefined;
      const value = own ? withOwnNames(fields.tool, parsed(fields[name])) : fields[name];
      entries.push([name.slice(0, MAX_TEXT), kept(name, value, own ?? declared, depth + 1)]);
    }
    const more = names.length - entries.length;
    return Object.fromEntries(more > 0 ? [...entries, [`${more} more`, NOT_RECORDED]] : entries);
  };

  const kept = (
    name: string,
    sent: unknown,
    schema: JsonSchema | undefined,
    depth: number,
  ): unknown => {
    if (sent === undefined || sent === null || typeof sent === 'boolean') return sent;
    // Some clients send an object or a list as a string of JSON.
    const value = schema?.type === 'object' || schema?.type === 'array' ? parsed(sent) : sent;
    if (typeof value !== 'object') return keptScalar(name, value, schema);
    // Under an unknown name, even the names within may be secret.
    if (isSecretKey(name) || (!schema && !isHarmless(name))) return masked(value);
    if (depth > MAX_DEPTH || room <= 0) return NOT_RECORDED;
    if (isFields(value)) return keptFields(value, schema, depth);
    const items: unknown[] = [];
    for (const item of value as unknown[]) {
      if (items.length === MAX_ENTRIES || room <= 0) return [...items, NOT_RECORDED];
      room -= PUNCTUATION;
      items.push(kept(name, item, schema?.items, depth + 1));
    }
    return items;
  };

  const keptScalar = (name: string, value: unknown, schema: JsonSchema | undefined): unknown => {
    const text = textOf(value);
    const isShort = text.length <= MAX_TEXT;
    // The log masks this itself, and also wherever another argument or the error quotes it.
    if (isSecretKey(name)) return isShort ? value : AUDIT_MASK;
    // A client that guesses at names may send one secret under several, such as `token` and `id`.
    if (schema === undefined && (secrets.has(text) || !isShort || !isHarmless(name, text)))
      return masked(text);
    const isDocument = name !== 'name' && DOCUMENT.test(text);
    if (schema?.type === 'object' || !isShort || isDocument) return NOT_RECORDED;
    room -= text.length;
    // A path may hold a token with nothing to mark it.
    const address = splitAddress(text);
    return address ? `${address.host}/${masked(address.path.split(/[/?#&=]/))}` : value;
  };

  const recorded = keptFields(args, schema, 0);
  const withheld = [
    ...secrets,
    ...secretTextsIn(doubtful, true).filter(({ length }) => length >= MIN_PASSPHRASE),
  ];
  return { args: recorded, withheld };
}

/** Each text below a secret's name, also within JSON. A loop, since nothing has limited the depth. */
function secretTextsIn(root: unknown, isAllSecret: boolean): string[] {
  const texts: string[] = [];
  const waiting: [value: unknown, isSecret: boolean][] = [[root, isAllSecret]];
  let documents = 0;
  for (const [sent, isSecret] of waiting) {
    // Broken JSON is slow to turn down.
    const isJson = typeof sent === 'string' && OPENS_JSON.test(sent) && documents++ < MAX_ENTRIES;
    const value = isJson ? parsed(sent) : sent;
    if (isSecret && typeof sent !== 'boolean' && textOf(sent)) texts.push(textOf(sent));
    if (typeof value !== 'object' || value === null) continue;
    for (const [name, inner] of Object.entries(value))
      waiting.push([inner, isSecret || isSecretKey(name)]);
  }
  return texts;
}

function parsed(value: unknown): unknown {
  if (typeof value !== 'string' || value.length > MAX_JSON_TEXT) return value;
  const json = parseJson(value);
  return isFields(json) || Array.isArray(json) ? json : value;
}
