import type { Fields } from '../../../../index.js';
import { choicesOf, fieldRulesOf, itemRule, pathOf, type Rule, scalarType } from './field-types.js';
import { type FileSection, keyAt, SETTINGS, settingKeyOf } from './file-sections.js';
import { inFileOrder } from './write-file.js';

const VARIABLE = { $ref: '#/definitions/variable' };

const MARKS: Fields = {
  label: { type: 'string', description: 'Tells records of one name apart. References use it.' },
  built_in: {
    type: 'string',
    description: "The console's own name for a record that it came with.",
  },
};
const ORDER_MARK: Fields = {
  after_built_in: { type: 'boolean', description: "The policy runs after the console's own." },
};

/** A JSON Schema of the file, with which an editor completes keys and marks mistakes. */
export function schemaOf(all: readonly FileSection[]): Fields {
  const files = inFileOrder(all);
  const lists = files
    .filter((file) => !settingKeyOf(file))
    .map((file) => {
      const entry = objectOf({
        ...propertiesOf(file, { fields: file.fields }, ''),
        ...MARKS,
        ...(file.section.order && ORDER_MARK),
      });
      return [
        file.name,
        { type: 'array', items: { title: file.section.resource.noun, ...entry } },
      ] as const;
    });
  const settings = files.flatMap((file) => {
    const key = settingKeyOf(file);
    return key ? [[key, valueOf(file, { fields: file.fields }, '')] as const] : [];
  });
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'mcp-unifi configuration file',
    ...objectOf({
      ...Object.fromEntries(lists),
      [SETTINGS]: objectOf(Object.fromEntries(settings)),
    }),
    definitions: {
      variable: {
        description: '${NAME}, or nothing for the default',
        type: ['string', 'null'],
        pattern: '\\$\\{',
      },
    },
  };
}

function objectOf(properties: Fields): Fields {
  return { type: 'object', additionalProperties: false, properties };
}

function propertiesOf(file: FileSection, rule: Rule, path: string): Fields {
  return Object.fromEntries(
    [...(fieldRulesOf(rule) ?? [])].map(([field, inner]) => {
      const at = pathOf(path, field);
      return [keyAt(file, at), valueOf(file, inner, at)];
    }),
  );
}

function valueOf(file: FileSection, rule: Rule, path: string): Fields {
  const type = scalarType(file, path, rule);
  if (type === 'object') return objectOf(propertiesOf(file, rule, path));
  if (type === 'array') return { type: 'array', items: valueOf(file, itemRule(rule), path) };
  const target = Object.hasOwn(file.refs, path) ? file.refs[path] : undefined;
  if (typeof target === 'string') return { description: `A name from ${target}` };
  if (rule === 'any' || !('expected' in rule)) return {};
  const choices = choicesOf(rule, path)?.map((choice) =>
    type === 'integer' ? Number(choice) : choice,
  );
  const usual = rule.usual === undefined ? {} : { default: rule.usual };
  if (choices) return { anyOf: [{ enum: choices }, VARIABLE], ...usual };
  if (type === 'boolean') return { anyOf: [{ type }, VARIABLE], ...usual };
  // YAML reads a port as a number, and a console may hold a number as text.
  return { type: ['string', 'number', 'null'], description: rule.expected, ...usual };
}
