import { plainToInstance } from 'class-transformer';
import { type ValidationError, validateSync } from 'class-validator';
import { ToolError } from '../common/errors.js';
import { type Fields, flagOf, isFields, numberOf } from '../common/json.js';
import { didYouMean } from '../common/suggest.js';
import type { ArgsClass } from './arg.decorators.js';
import { foldWords } from './find-record.js';
import { schemaOf } from './input-schema.js';
import type { JsonSchema } from './tool-request.js';

/** Console records nest about six deep. */
export const MAX_DEPTH = 32;
export const MAX_LIST_LENGTH = 10_000;
const MAX_PROBLEMS_SHOWN = 5;

/** n8n adds these to every call. */
const CLIENT_EXTRAS = ['toolCallId', 'sessionId', 'action', 'chatInput', 'tool'];

/** The arguments as one object, however the client wrapped them; undefined if they are not one. */
export function argumentsOf(sent: unknown): Fields | undefined {
  const value = parsedIfJson(sent ?? {});
  return isFields(value) ? value : undefined;
}

export function parseArgs(argsClass: ArgsClass, sent: Fields): object {
  const coerced = coerce(schemaOf(argsClass), sent, '');
  checkLimits(coerced);
  const args = plainToInstance(argsClass, coerced);
  const problems = validateSync(args, {
    skipMissingProperties: true,
    stopAtFirstError: true,
  }).flatMap((error) => messagesOf(error, ''));
  if (problems.length === 0) return args;
  throw invalid(`Invalid arguments: ${problems.slice(0, MAX_PROBLEMS_SHOWN).join('; ')}.`);
}

/** Gives a value the type that the schema asks for, where its meaning is beyond doubt. */
function coerce(schema: JsonSchema, value: unknown, path: string): unknown {
  if (schema.enum && typeof value === 'string') {
    const typed = foldWords(value);
    return schema.enum.find((choice) => foldWords(String(choice)) === typed) ?? value;
  }
  switch (schema.type) {
    case 'string':
      return Number.isSafeInteger(value) ? String(value) : value;
    case 'integer':
    case 'number':
      return numberOf(value) ?? value;
    case 'boolean':
      return flagOf(value) ?? value;
    case 'array': {
      const list = listIn(value);
      if (!Array.isArray(list)) return value;
      return list.map((item: unknown, index) =>
        coerce(schema.items ?? {}, item, `${path}.${index}`),
      );
    }
    case 'object': {
      const fields = parsedIfJson(value);
      if (!schema.properties) return fields;
      if (!isFields(fields)) throw invalid(`${path} must be an object.`);
      return coerceFields(schema, fields, path && `${path}.`);
    }
    default:
      return value;
  }
}

function coerceFields(
  { properties = {}, required = [] }: JsonSchema,
  fields: Fields,
  prefix: string,
): Fields {
  const coerced: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(fields)) {
    const property = Object.hasOwn(properties, name) ? properties[name] : undefined;
    if (!property) {
      if (prefix === '' && CLIENT_EXTRAS.includes(name)) continue;
      const known = Object.keys(properties);
      const hint = didYouMean(name, known) || ` It takes: ${known.join(', ')}.`;
      throw invalid(`Unknown argument '${prefix}${name.slice(0, 100)}'.${hint}`);
    }
    // Models send null, and forms send "", for an optional argument that they do not use.
    const unused =
      value === null || (value === '' && property.type !== 'string' && property.type !== 'boolean');
    if (!unused && value !== undefined) coerced[name] = coerce(property, value, prefix + name);
  }
  const missing = required.filter((name) => !(name in coerced)).map((name) => prefix + name);
  if (missing.length > 0) throw invalid(`Missing required argument: ${missing.join(', ')}.`);
  return coerced;
}

/** Also for a document that a tool parses out of a text argument. */
export function checkLimits(value: unknown, depth = 0): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth > MAX_DEPTH) throw invalid(`The arguments nest more than ${MAX_DEPTH} levels deep.`);
  const items = Object.values(value);
  if (items.length > MAX_LIST_LENGTH)
    throw invalid(`An argument holds more than ${MAX_LIST_LENGTH} entries.`);
  for (const item of items) checkLimits(item, depth + 1);
}

/** A list as JSON text, as `a, b`, or as its only item. Blanks stay: `[]` can mean "everything". */
function listIn(value: unknown): unknown {
  if (typeof value === 'string' && !/^\s*[[{]/.test(value)) {
    return value.split(',').map((item) => item.trim());
  }
  const parsed = parsedIfJson(value);
  return isFields(parsed) || typeof parsed === 'number' ? [parsed] : parsed;
}

function parsedIfJson(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  try {
    return JSON.parse(value) ?? value;
  } catch {
    return value;
  }
}

function messagesOf(error: ValidationError, prefix: string): string[] {
  return [
    ...Object.values(error.constraints ?? {}).map((message) => prefix + message),
    ...(error.children ?? []).flatMap((child) => messagesOf(child, `${prefix}${error.property}.`)),
  ];
}

function invalid(message: string): ToolError {
  return new ToolError('invalid', message);
}
