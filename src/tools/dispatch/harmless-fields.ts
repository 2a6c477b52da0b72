import { FIELD_RULES, type FieldRules } from '../../field-rules/index.js';
import type { Rule } from '../../field-rules/rule.js';
import { schemaOf } from '../args/input-schema.js';
import type { ToolDefinition } from '../catalogue/tool-definition.js';
import type { JsonSchema } from '../tool-request.js';
import type { IsHarmless } from './recorded-args.js';

type Accepts = (value: string) => boolean;

/** Known names under which someone who guesses might still put a passphrase, a key or a code. */
const INVITES_A_SECRET =
  /(?:^|_)(?:key|keys|value|code|pin|data|auth|credentials?|login|cert|certificate|text|note|notes|content)$/;

/**
 * Knows a field by its exact name, from the tools' arguments and from what a console stores. Where
 * a name takes only certain values, it takes only those: `security: "hunter2"` is not harmless.
 */
export function harmlessFields(tools: readonly ToolDefinition[]): IsHarmless {
  const judged = new Map<string, Accepts[]>();
  const free = new Set<string>();
  const known = new Set<string>();
  const add = (name: string, accepts?: Accepts): void => {
    if (accepts) judged.set(name, [...(judged.get(name) ?? []), accepts]);
    else free.add(name);
  };
  const addRule = (name: string, rule: Rule): void => {
    known.add(name);
    if (rule === 'any') add(name);
    else if ('each' in rule) addRule(name, rule.each);
    else if ('fields' in rule) addRules(rule.fields);
    else add(name, rule.accepts);
  };
  const addRules = (rules?: FieldRules): void =>
    rules?.forEach((rule, name) => addRule(name, rule));
  const addSchema = (name: string, schema: JsonSchema): void => {
    known.add(name);
    const { properties = {}, items, type, enum: choices } = schema;
    for (const [inner, each] of Object.entries(properties)) addSchema(inner, each);
    if (items) addSchema(name, items);
    else if (choices) add(name, (value) => choices.map(String).includes(value));
    else if (type === 'boolean') add(name, (value) => /^(?:true|false)$/i.test(value));
    else if (type === 'integer' || type === 'number')
      add(name, (value) => /^-?[\d.]+$/.test(value));
    else if (type === 'string') add(name);
  };
  for (const rules of Object.values(FIELD_RULES)) addRules(rules);
  for (const tool of tools) addSchema('', schemaOf(tool.argsClass));
  const secrets = new Set(tools.flatMap((tool) => tool.secrets ?? []));

  return (name, value) => {
    if (secrets.has(name) || INVITES_A_SECRET.test(name)) return false;
    if (value === undefined) return known.has(name);
    // A record's name is what the operator looks for, even one that the console would refuse.
    if (name === 'name') return true;
    return judged.get(name)?.some((accepts) => accepts(value)) ?? free.has(name);
  };
}
