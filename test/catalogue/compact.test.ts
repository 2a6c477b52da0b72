import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startWholeServer, toolsOf, writesTo } from '../support/whole-catalogue.js';
import { EVERYDAY_QUESTIONS } from './everyday-questions.js';
import { halfOf, SEARCH_QUERIES } from './search-queries.js';

let server;
beforeAll(async () => {
  server = await startWholeServer({ tokens: { viewer: 'protect' } });
});
afterAll(() => server.close());

async function connect(as = 'admin') {
  const client = new Client({ name: 'test', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${server.tokens[as]}` } };
  const url = new URL('/mcp?listing=compact', server.url);
  await client.connect(new StreamableHTTPClientTransport(url, { requestInit }));
  onTestFinished(() => client.close());
  const call = async (name: string, args: any) => {
    const { content }: any = await client.callTool({ name, arguments: args });
    return JSON.parse(content[0].text);
  };
  return { client, call };
}

async function missesOf(queries) {
  const { call } = await connect();
  const misses: string[] = [];
  for (const [query, ...right] of queries) {
    const found = (await call('search_tools', { query })).slice(0, 5).map(({ name }) => name);
    if (!right.some((name) => found.includes(name))) misses.push(`${query}: ${found.join(' ')}`);
  }
  return misses;
}

describe('the compact listing', () => {
  it('fits 2,000 bytes', async () => {
    const { client } = await connect();
    expect(JSON.stringify(await client.listTools()).length).toBeLessThanOrEqual(2000);
  });

  it('has the right tool among the first five for everyday words', async () => {
    expect(await missesOf(EVERYDAY_QUESTIONS)).toEqual([]);
  });

  it.each([
    ['tuning', 0.97],
    ['held-out', 0.9],
  ])('has it there for most of the %s queries', async (half, floor) => {
    const queries = SEARCH_QUERIES.filter(([query]) => halfOf(query) === half);
    const missed = await missesOf(queries);
    expect(1 - missed.length / queries.length).toBeGreaterThanOrEqual(floor);
  });

  it('is measured against tools that exist', async () => {
    const names = (await toolsOf(server)).map(({ name }) => name);
    const labels = SEARCH_QUERIES.flatMap(([, ...tools]) => tools);
    expect(labels.filter((label) => !names.includes(label))).toEqual([]);
  });

  it('puts a tool first when it is named', async () => {
    const { call } = await connect();
    for (const { name } of await toolsOf(server)) {
      expect((await call('search_tools', { query: ` ${name.toUpperCase()}?` }))[0].name).toBe(name);
    }
  });

  it.each([
    ['port forwards', 'list_port_forwards'],
    ['which port forwards did I add', 'list_port_forwards'],
    ['set up a port forward', 'create_port_forward'],
    ['edit a port forward', 'update_port_forward'],
    ['remove a port forward', 'delete_port_forward'],
  ])('follows the intent of "%s"', async (query, tool) => {
    const { call } = await connect();
    expect((await call('search_tools', { query }))[0].name).toBe(tool);
  });

  it('finds nothing for a query without a telling word', async () => {
    const { call } = await connect();
    for (const query of ['?!', 'what is the', 'zzzzqqqq']) {
      expect(await call('search_tools', { query })).toEqual([]);
    }
  });

  it('audits the inner call under its own name, once', async () => {
    const { call } = await connect();
    const before = (await server.auditEntries()).length;
    const page = await call('call_read_tool', { name: 'list_clients', arguments: { limit: 2 } });
    expect(page.result).toHaveLength(2);
    expect((await server.auditEntries()).slice(before)).toMatchObject([
      { tool: 'list_clients', client_id: 'admin', args: { limit: 2 }, success: true },
    ]);
  });

  it('changes nothing through call_read_tool, however it is wrapped', async () => {
    const { call } = await connect();
    const write = {
      name: 'create_vlan',
      arguments: { name: 'x', vlan_id: 77, subnet: '10.77.0.0/24' },
    };
    for (const args of [write, { name: 'call_tool', arguments: write }]) {
      expect((await call('call_read_tool', args)).error).toMatch(/read-only|not available/);
    }
    expect(writesTo(server)).toEqual([]);
    expect(await call('call_tool', write)).toMatchObject({ vlan: 77 });
  });

  it("shows and reaches only the caller's scope", async () => {
    const { call } = await connect('viewer');
    const found = await call('search_tools', { query: 'list_clients doors cameras' });
    expect(found.map(({ name }) => name)).toContain('list_cameras');
    expect(JSON.stringify(found)).not.toMatch(/list_clients|list_doors/);
    for (const tool of ['describe_tool', 'call_read_tool', 'call_tool']) {
      const { error } = await call(tool, { name: 'list_clients' });
      expect(error).toBe("Tool 'list_clients' is not available to this client.");
    }
  });
});
