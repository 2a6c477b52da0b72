import { Ajv } from 'ajv';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startCloudServer } from '../support/cloud.js';
import { toolsOf } from '../support/whole-catalogue.js';

const REJECTED_KEYWORDS = [
  '$schema',
  '$ref',
  'const',
  'propertyNames',
  'exclusiveMinimum',
  'exclusiveMaximum',
];

const schemasIn = (schema) => [
  schema,
  ...[...Object.values(schema.properties ?? {}), ...(schema.anyOf ?? []), schema.items]
    .filter(Boolean)
    .flatMap(schemasIn),
];

describe('the catalogue', () => {
  let server;
  let tools;

  beforeAll(async () => {
    server = await startCloudServer();
    tools = await toolsOf(server);
  });
  afterAll(() => server.close());

  it('publishes only valid schemas that every model accepts', () => {
    const ajv = new Ajv({ strict: true, code: { optimize: false } });
    for (const { name, inputSchema } of tools) {
      expect(() => ajv.compile(inputSchema), name).not.toThrow();
      for (const schema of schemasIn(inputSchema)) {
        expect(
          REJECTED_KEYWORDS.filter((keyword) => keyword in schema),
          name,
        ).toEqual([]);
        expect(schema.type ?? schema.anyOf, name).toBeDefined();
        expect(schema.type !== 'array' || schema.items !== undefined, name).toBe(true);
        expect(
          (schema.enum ?? []).filter((choice) => typeof choice !== 'string' || choice === ''),
          name,
        ).toEqual([]);
      }
    }
  });

  it('averages at most 900 bytes a tool', () => {
    const sent = tools.map(({ name, description, inputSchema, annotations }) => ({
      name,
      description,
      inputSchema,
      annotations,
    }));
    expect(Buffer.byteLength(JSON.stringify(sent)) / tools.length).toBeLessThanOrEqual(900);
  });

  it('gives every list the same four arguments', () => {
    const lacking = tools
      .filter(({ name }) => name.startsWith('list_'))
      .filter(({ inputSchema }) =>
        ['search', 'fields', 'limit', 'cursor'].some((name) => !inputSchema.properties[name]),
      );
    expect(lacking.map(({ name }) => name)).toEqual([]);
  });

  it('marks every delete and every tool that needs a token as destructive', () => {
    const mild = tools.filter(
      (tool) => (tool.confirm || tool.name.startsWith('delete_')) && tool.effect !== 'destructive',
    );
    expect(mild.map(({ name }) => name)).toEqual([]);
  });
});
