import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { LOCAL_OPERATOR } from '../../src/auth/local-operator.js';
import { parseGrants } from '../../src/auth/parse-grants.js';
import { Dispatcher } from '../../src/tools/dispatch/dispatcher.js';
import { JUDGED_AS } from '../../src/tools/scope/fleet-tools.js';
import { Cloud } from '../../src/unifi/cloud/cloud.js';
import { Fleet } from '../../src/unifi/fleet/fleet.js';
import { leaksIn } from '../support/secrets.js';
import { startMixedServer, toolsOf } from '../support/whole-catalogue.js';
import { EVERYDAY_QUESTIONS } from './everyday-questions.js';

// The fleet's tools exist only with a cloud account, which the other suites' servers lack.
const TOOLS = [...JUDGED_AS.keys()];

let server;
beforeAll(async () => {
  server = await startMixedServer({ env: { MCP_UNIFI_CACHE_TTL_MS: '0' } });
});
afterAll(() => server.close());

/** Calls a tool through the compact listing. */
async function call(tool: string, args: object, scope = '*'): Promise<any> {
  const caller = { ...LOCAL_OPERATOR, grants: parseGrants(scope) };
  const request = { caller, tool, args, view: { listing: 'compact' } };
  return (await server.app.get(Dispatcher).call(request)).value;
}

const read = (name: string, args: object, scope?: string) =>
  call('call_read_tool', { name, arguments: args }, scope);
const found = async (query: string, scope?: string) =>
  (await call('search_tools', { query }, scope)).map(({ name }) => name);

it('shows no secret that the cloud sends, nor its key', async () => {
  const cloud: Cloud = server.app.get(Cloud);
  const request = cloud.request.bind(cloud);
  const plant = (_, value) =>
    value?.constructor === Object ? { ...value, x_authkey: 'planted-secret' } : value;
  const spy = vi
    .spyOn(cloud, 'request')
    .mockImplementation(async (...sent) =>
      JSON.parse(JSON.stringify(await request(...sent)), plant),
    );
  onTestFinished(() => spy.mockRestore());

  const replies = await Promise.all(TOOLS.map((tool) => read(tool, { fields: ['*'] })));
  for (const reply of replies) expect((reply.result ?? reply).length).toBeGreaterThan(0);
  const [[{ apiKey }]] = spy.mock.calls as any;
  const seen = [replies, await server.auditEntries()];
  expect(leaksIn(seen, ['planted-secret', apiKey])).toEqual([]);
});

it.each([...JUDGED_AS])('%s leaves out a console on which %s is denied', async (tool, plain) => {
  expect((await toolsOf(server)).map(({ name }) => name)).toContain(plain);
  const [{ name, hostId }] = [...server.app.get(Fleet).consoles.values()].slice(-1);
  const names = async (scope?: string) =>
    leaksIn(await read(tool, { fields: ['*'] }, scope), [name, hostId]);
  expect(await names()).toContain(name);
  expect(await names(`*|!network/${plain}@${name}`)).toEqual([]);
});

it('keeps the compact listing as it is without the fleet', async () => {
  const request = { caller: LOCAL_OPERATOR, view: { listing: 'compact' } };
  const { tools } = await server.app.get(Dispatcher).list(request);
  expect(tools.map(({ name }) => name).sort()).toEqual([
    'call_read_tool',
    'call_tool',
    'describe_tool',
    'search_tools',
  ]);
});

it.each(TOOLS)("finds and runs %s only within the caller's scope", async (name) => {
  expect((await found(name))[0]).toBe(name);
  expect(await found(name, 'protect')).not.toContain(name);
  const { error } = await read(name, {}, 'protect');
  expect(error).toBe(`Tool '${name}' is not available to this client.`);
});

it.each([
  ['which customers have something down', 'list_fleet_sites'],
  ['list all my consoles', 'list_controllers'],
  ['outdated firmware across all customers', 'list_fleet_devices'],
  ['which site has the worst packet loss', 'list_isp_metrics'],
  ['are the sd-wan tunnels up', 'list_sdwan_sites'],
])('finds for "%s" %s', async (query, tool) => {
  expect((await found(query)).slice(0, 3)).toContain(tool);
});

it("still finds a site's own tools for everyday words", async () => {
  const misses: string[] = [];
  for (const [query, ...right] of EVERYDAY_QUESTIONS) {
    const first = (await found(query)).slice(0, 5);
    if (!right.some((name) => first.includes(name))) misses.push(`${query}: ${first.join(' ')}`);
  }
  expect(misses).toEqual([]);
});
