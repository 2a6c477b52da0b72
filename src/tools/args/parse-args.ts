import { plainToInstance } from 'class-transformer';
import { type ValidationError, validateSync } from 'class-validator';
import { ToolError } from '../../common/errors.js';
import { type Fields, flagOf, isFields, numberOf, parseJson } from '../../common/json.js';
import { didYouMean } from '../../common/text/suggest.js';
import { foldWords } from '../find-record.js';
import type { JsonSchema } from '../tool-request.js';
import {
  checkCount,
  checkLengths,
  checkLimits,
  FIELD_LENGTH,
  MAX_FIELD_LENGTH,
  MAX_LIST_LENGTH,
  MAX_TEXT_LENGTH,
  tooLong,
} from './arg-limits.js';
import type { ArgsClass } from './arg.decorators.js';
import { WriteArgs } from './base-args.js';
import { schemaOf } from './input-schema.js';

const MAX_PROBLEMS_SHOWN = 5;

/** n8n adds these to every call. */
const CLIENT_EXTRAS = ['toolCallId', 'sessionId', 'action', 'chatInput', 'tool'];

/** The arguments as one object, however the client wrapped them; undefined if they are not one. */
export function argumentsOf(sent: unknown): Fields | undefined {
  const value = parsedIfJson(sent ?? {});
  return isFields(value) ? value : undefined;
}

export function parseArgs(argsClass: ArgsClass, sent: Fields): object {
  const writes = argsClass === WriteArgs || argsClass.prototype instanceof WriteArgs;
  const coerced = coerceFields(schemaOf(argsClass), sent, '', writes);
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
function coerce(schema: JsonSchema, value: unknown, path: string, writes: boolean): unknown {
  if (schema.type === 'array') {
    const list = listIn(value);
    if (!Array.isArray(list)) return value;
    checkCount(list);
    return list.map((item: unknown, index) =>
      coerce(schema.items ?? {}, item, `${path}.${index}`, writes),
    );
  }
  if (schema.type !== 'object') return coerceScalar(schema, value, path);
  const fields = parsedIfJson(value);
  if (!schema.properties) {
    checkLimits(fields);
    const declared = (schema as { [FIELD_LENGTH]?: number })[FIELD_LENGTH];
    checkLengths(fields, declared ?? MAX_FIELD_LENGTH, path);
    return fields;
  }
  if (!isFields(fields)) throw invalid(`${path} must be an object.`);
  return coerceFields(schema, fields, `${path}.`, writes);
}

function coerceScalar(schema: JsonSchema, value: unknown, path: string): unknown {
  if (typeof value === 'string') {
    const maxLength = numberOf(schema.maxLength) ?? MAX_TEXT_LENGTH;
    // A shorter length is left to the validator, which counts an emoji as one character.
    if (value.length > Math.max(maxLength, MAX_TEXT_LENGTH)) throw tooLong(path, maxLength);
    if (schema.enum) {
      const typed = foldWords(value);
      return schema.enum.find((choice) => foldWords(String(choice)) === typed) ?? value;
    }
  }
  switch (schema.type) {
    case 'string':
      return Number.isSafeInteger(value) ? String(value) : value;
    case 'integer':
    case 'number':
      return numberOf(value) ?? value;
    case 'boolean':
      return flagOf(value) ?? value;
    default:
      return value;
  }
}

function coerceFields(
  { properties = {}, required = [] }: JsonSchema,
  fields: Fields,
  prefix: string,
  writes: boolean,
): Fields {
  const coerced: Record<string, unknown> = {};
  for (const [name, sent] of Object.entries(fields)) {
    const property = Object.hasOwn(properties, name) ? properties[name] : undefined;
    if (!property) {
      if (prefix === '' && CLIENT_EXTRAS.includes(name)) continue;
      const [shown, known] = [name.slice(0, 100), Object.keys(properties)];
      const hint = didYouMean(shown, known) || ` It takes: ${known.join(', ')}.`;
      throw invalid(`Unknown argument '${prefix}${shown}'.${hint}`);
    }
    const isOptional = !required.includes(name);
    const keepsBlank = !isOptional && property.type === 'string' && typeof sent === 'string';
    if (!keepsBlank && (isBlank(sent) || (isOptional && isEmpty(sent)))) continue;
    const value = coerce(property, sent, prefix + name, writes);
    // To a write, a list that is not given can mean "everything", which a lost value must not ask for.
    if (writes && isBlankList(value))
      throw invalid(`${prefix}${name} holds only empty entries. Fill it in, or leave it out.`);
    if (!isOptional || !(isEmpty(value) || isBlankList(value))) coerced[name] = value;
  }
  const missing = required.filter((name) => !(name in coerced)).map((name) => prefix + name);
  if (missing.length > 0) throw invalid(`Missing required argument: ${missing.join(', ')}.`);
  return coerced;
}

/** Models and forms send null, "", [] or {} for an optional argument that they do not use. */
export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'string' && !/\S/.test(value));
}

function isEmpty(value: unknown): boolean {
  return Array.isArray(value)
    ? value.length === 0
    : isFields(value) && Object.keys(value).length === 0;
}

function isBlankList(value: unknown): boolean {
  return Array.isArray(value) && value.length > 0 && value.every(isBlank);
}

/** A list as JSON text, as `a, b`, or as its only item. */
function listIn(value: unknown): unknown {
  if (typeof value === 'string' && !/^\s*[[{]/.test(value)) {
    return value.split(',', MAX_LIST_LENGTH + 1).map((item) => item.trim());
  }
  const parsed = parsedIfJson(value);
  return isFields(parsed) || typeof parsed === 'number' ? [parsed] : parsed;
}

function parsedIfJson(value: unknown): unknown {
  return typeof value === 'string' ? (parseJson(value) ?? value) : value;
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
