import { afterAll, beforeAll, expect, it } from 'vitest';
import { Catalogue } from '../../src/tools/catalogue/catalogue.js';
import { schemaOf } from '../../src/tools/args/input-schema.js';
import { parseArgs } from '../../src/tools/args/parse-args.js';
import { sampleReads } from '../support/sample-reads.js';
import { startMixedServer, toolsOf } from '../support/whole-catalogue.js';
import { writeCases } from '../support/write-case.js';

let server;
const samples: [tool: string, args: object][] = [];

beforeAll(async () => {
  server = await startMixedServer();
  samples.push(...(await sampleReads(await toolsOf(server), (...call) => server.run(...call))));
  for (const { tool, args } of writeCases)
    if (typeof args !== 'function') samples.push([tool, { ...args, dry_run: true }]);
});
afterAll(() => server.close());

const argsClassOf = (tool: string) => server.app.get(Catalogue).find(tool).argsClass;

/** `value` with the padding in each optional argument that it lacks, at any depth. */
function padded(schema, value, padding) {
  if (Array.isArray(value)) return value.map((item) => padded(schema.items ?? {}, item, padding));
  if (!schema.properties || typeof value !== 'object' || value === null) return value;
  const entries = Object.entries<any>(schema.properties).map(([name, property]) => {
    if (name in value) return [name, padded(property, value[name], padding)];
    if (schema.required?.includes(name)) return [name, undefined];
    return [name, property.properties ? padded(property, {}, padding) : padding];
  });
  return Object.fromEntries(entries);
}

it.each([[''], [' '], [[]], [{}], [null]])('hands no tool the padding %j', (padding) => {
  expect(samples.length).toBeGreaterThan(200);
  for (const [tool, args] of samples) {
    const argsClass = argsClassOf(tool);
    const sent = padded(schemaOf(argsClass), args, padding);
    expect(parseArgs(argsClass, sent), tool).toEqual(parseArgs(argsClass, { ...args }));
  }
});

it('plans the same change with and without padding', async () => {
  for (const [tool, args] of samples.filter(([, each]) => 'dry_run' in each)) {
    const outcome = async (sent) => {
      const { status, body } = await server.call(tool, sent);
      return { status, error: body.error, steps: body.steps?.length };
    };
    expect(await outcome(padded(schemaOf(argsClassOf(tool)), args, '')), tool).toEqual(
      await outcome(args),
    );
  }
});

it('refuses overlong text in every argument without quoting it', () => {
  const long = 'Z'.repeat(5_000_001);
  const overlong = (schema) => {
    if (schema.type === 'array') return [overlong(schema.items)];
    if (schema.type !== 'object') return long;
    const [name, first] = Object.entries(schema.properties ?? {})[0] ?? ['field', {}];
    return { [name]: overlong(first) };
  };
  for (const { name, argsClass, audience } of server.app.get(Catalogue).tools) {
    for (const [argument, schema] of Object.entries(schemaOf(argsClass).properties!)) {
      if (audience === 'compact' && argument === 'arguments') continue;
      expect(() => parseArgs(argsClass, { [argument]: overlong(schema) }), name).toThrow(
        new RegExp(`^${argument}[\\w.]* takes text of at most \\d+ characters.$`),
      );
    }
  }
});

it('searches for the longest text allowed, and refuses a longer one', async () => {
  expect(await server.run('list_clients', { search: 'a '.repeat(2048) })).toEqual([]);
  expect(await server.call('list_clients', { search: 'a '.repeat(50_000) })).toMatchObject({
    status: 400,
    body: { error: 'search takes text of at most 4096 characters.' },
  });
});

it.each([[['']], [[' ', null]], [',']])('does not take %j for "everyone"', async (client_macs) => {
  const args = { name: 'Slow', client_macs, dry_run: true };
  expect((await server.call('create_qos_rule', args)).body.error).toMatch(/only empty entries/);
});

it("keeps a visitor's email until it is cleared by name", async () => {
  const [{ id: visitor_id }] = await server.run('list_visitors', { search: 'upcoming' });
  const update = (args) => server.run('update_visitor', { visitor_id, ...args });
  await update({ email: 'ada@example.com' });
  expect((await update({ email: '', remarks: 'Late' })).email).toBe('ada@example.com');
  await expect(update({ email: 'a@example.com', clear: ['email'] })).rejects.toThrow('also given');
  expect((await update({ clear: ['email'] })).email).toBeFalsy();
});

it('keeps what a camera detects until that is cleared by name', async () => {
  const [{ id: camera_id }] = await server.run('list_cameras');
  const patchOf = async (args) =>
    (await server.run('update_camera', { camera_id, dry_run: true, ...args })).would_update.patch;
  expect(await patchOf({ name: 'Porch', detect_objects: [] })).toEqual({ name: 'Porch' });
  expect(await patchOf({ clear: 'detect_objects' })).toEqual({
    smartDetectSettings: { objectTypes: [] },
  });
});
