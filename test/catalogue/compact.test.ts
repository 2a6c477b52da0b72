import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startWholeServer, writesTo } from '../support/whole-catalogue.js';
import { EVERYDAY_QUESTIONS } from './everyday-questions.js';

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

describe('the compact listing', () => {
  it('fits 2,000 bytes', async () => {
    const { client } = await connect();
    expect(JSON.stringify(await client.listTools()).length).toBeLessThanOrEqual(2000);
  });

  it('has the right tool among the first five for everyday words', async () => {
    const { call } = await connect();
    const misses: string[] = [];
    for (const [query, ...right] of EVERYDAY_QUESTIONS) {
      const found = (await call('search_tools', { query })).slice(0, 5).map(({ name }) => name);
      if (!right.some((name) => found.includes(name))) misses.push(`${query}: ${found.join(' ')}`);
    }
    expect(misses).toEqual([]);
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
    const found = await call('search_tools', { query: 'list clients doors cameras' });
    expect(found.map(({ name }) => name)).toContain('list_cameras');
    expect(JSON.stringify(found)).not.toMatch(/list_clients|list_doors/);
    for (const tool of ['describe_tool', 'call_read_tool', 'call_tool']) {
      const { error } = await call(tool, { name: 'list_clients' });
      expect(error).toBe("Tool 'list_clients' is not available to this client.");
    }
  });
});
