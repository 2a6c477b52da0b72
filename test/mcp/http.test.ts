import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { ToolMethods } from '../../src/mcp/methods/tool-methods.js';
import { startTestServer, type TestServer } from '../../src/testing/index.js';
import { eventually } from '../support/eventually.js';
import { useServer } from '../support/server.js';
import { cancellation, CLIENTS, MODERN_META, postMcp, type PostOptions, rpc } from './clients.js';

const server = useServer({
  tokens: { viewer: 'protect', other: '*' },
  env: { MCP_UNIFI_CACHE_TTL_MS: '0' },
});
afterEach(() => server.simulator.faults.clear());

const post = (body: unknown, { to = server, ...options }: PostOptions & { to?: TestServer } = {}) =>
  postMcp(to, body, options);
const call = (name: string, id?: unknown) => rpc('tools/call', { name }, id);
const revision = (version: string) => ({ headers: { 'mcp-protocol-version': version } });
const names = async (query: string, as = 'admin'): Promise<string[]> =>
  (await post(rpc('tools/list'), { query, as })).body.result.tools.map((tool: any) => tool.name);

const CHANGE = {
  name: 'create_vlan',
  arguments: { name: 'Late', vlan_id: 90, subnet: '10.0.90.0/24' },
};
const CANCELLED = { tool: 'create_vlan', success: false, error: expect.stringMatching(/cancel/i) };

/** Holds the console up, starts a change, and returns while that is still being planned. */
async function slowCall<T>(start: () => Promise<T>) {
  let release!: () => void;
  const until = new Promise<void>((resolve) => (release = resolve));
  server.simulator.faults.add({ path: 'networkconf', until, times: 1 });
  const calls = vi.spyOn(ToolMethods.prototype, 'call');
  onTestFinished(() => calls.mockRestore());
  const seen = () =>
    server.simulator.requests.filter(({ path }) => path.includes('networkconf')).length;
  const [requests, entries] = [seen(), (await server.auditEntries()).length];
  const result = start().catch(() => 'rejected' as const);
  await eventually(() => expect(seen()).toBeGreaterThan(requests));
  /** The audit entry, after the cancellation has arrived and the console has answered. */
  const entry = async () => {
    await eventually(() => expect(calls.mock.lastCall?.[2]?.signal.aborted).toBe(true));
    release();
    return eventually(async () => {
      const found = (await server.auditEntries())[entries];
      expect(found).toBeDefined();
      return found!;
    });
  };
  return { result, entry, release };
}

describe.each(CLIENTS)('$name over HTTP', (official) => {
  async function connect(as = 'admin') {
    const client = official.create();
    const requestInit = { headers: { authorization: `Bearer ${server.tokens[as]}` } };
    await client.connect(new official.Http(new URL(`${server.url}/mcp`), { requestInit }));
    return client;
  }

  it('lists and calls', async () => {
    const client = await connect();
    expect(client.getServerVersion().name).toBe('UniFi');
    const { tools } = await client.listTools();
    expect(tools.find((tool: any) => tool.name === 'list_clients').annotations.readOnlyHint).toBe(
      true,
    );
    const result = await client.callTool({ name: 'list_networks' });
    const rows = await server.run('list_networks');
    expect(rows.length).toBeGreaterThan(0);
    expect(result).toMatchObject({ isError: false, structuredContent: { result: rows } });
    expect(result.content).toEqual([{ type: 'text', text: JSON.stringify(rows) }]);
    await client.close();
  });

  it('gets a picture as an image', async () => {
    const client = await connect('viewer');
    const [camera] = await server.run('list_cameras');
    const { content, structuredContent } = await client.callTool({
      name: 'get_snapshot',
      arguments: { camera_id: camera.id },
    });
    const image = content.find((block: any) => block.type === 'image');
    expect(structuredContent).toBeUndefined();
    expect(image.mimeType).toBe('image/jpeg');
    expect(Buffer.from(image.data, 'base64').readUInt16BE()).toBe(0xffd8);
    await client.close();
  });

  it('cannot tell a tool outside its scope from one that does not exist', async () => {
    const client = await connect('viewer');
    const hidden = await client.callTool({ name: 'list_clients' });
    const absent = await client.callTool({ name: 'list_dragons' });
    expect(hidden.isError).toBe(true);
    expect(JSON.stringify(hidden).replaceAll('clients', 'dragons')).toBe(JSON.stringify(absent));
    expect(client.getInstructions()).not.toMatch(/network|protect|access/i);
    await client.close();
  });

  it('cancels a call', async () => {
    const client = await connect();
    const abort = new AbortController();
    const { entry } = await slowCall(() => official.call(client, CHANGE, { signal: abort.signal }));
    abort.abort();
    expect(await entry()).toMatchObject(CANCELLED);
    await client.close();
  });
});

describe('results', () => {
  it.each([
    ['2024-11-05', false],
    ['2025-03-26', false],
    ['2025-06-18', true],
    ['2025-11-25', true],
  ])('in %s have a parsed form: %s', async (version, parsed) => {
    const { result } = (await post(call('list_networks'), revision(version))).body;
    expect(result.isError).toBe(false);
    expect('structuredContent' in result).toBe(parsed);
  });

  it.each([0, -1, 'a"b\\é\u2028', ''])('carry the id %j back', async (id) => {
    expect((await post(rpc('tools/list', {}, id))).body.id).toBe(id);
  });

  it('need a header that names the tool in 2026-07-28', async () => {
    // An encoded name is valid, and takes the long way.
    const modern = (name: string) =>
      post(rpc('tools/call', { name: 'list_networks', _meta: MODERN_META }), {
        headers: {
          'mcp-protocol-version': '2026-07-28',
          'mcp-method': 'tools/call',
          'mcp-name': name,
        },
      });
    const viaSdk = await modern(`=?base64?${btoa('list_networks')}?=`);
    expect(viaSdk.body.result.resultType).toBe('complete');
    expect((await modern('list_networks')).body).toEqual(viaSdk.body);
    expect((await modern('list_wlans')).body.error.code).toBe(-32020);
  });

  it('say that they are simulated, and can be a summary', async () => {
    const to = await startTestServer({
      env: { STUB_MODE: 'true', MCP_UNIFI_COMPACT_RESPONSES: 'true' },
    });
    const { result } = (await post(call('list_networks'), { to, ...revision('2025-06-18') })).body;
    const old = (await post(call('list_networks'), { to })).body.result;
    const [page, picture] = await Promise.all(
      [
        { name: 'list_networks', arguments: { limit: 1 } },
        { name: 'get_snapshot', arguments: { camera_id: 'Driveway' } },
      ].map(async (params) => {
        const options = { to, ...revision('2025-06-18') };
        return (await post(rpc('tools/call', params), options)).body.result;
      }),
    );
    await to.close();
    expect(result.structuredContent.simulation_notice).toBe(result.content[1].text);
    expect(page.content[0].text).toContain(`total: ${result.structuredContent.result.length}`);
    expect(page.content[0].text).toContain(page.structuredContent.next_cursor);
    expect(picture.structuredContent).toBeUndefined();
    expect(JSON.parse(picture.content[0].text).format).toBe('jpeg');
    expect(picture.content[2].text).toContain('simulated');
    expect(result.content[0].text).toContain(`${result.structuredContent.result.length} records`);
    expect(result.content[1].text).toMatch(/simulated.*STUB_MODE=false/);
    expect(JSON.parse(old.content[0].text)).toEqual(result.structuredContent.result);
  });

  it('can be text alone', async () => {
    const to = await startTestServer({ env: { MCP_UNIFI_FORCE_FULL_TEXT_RESPONSES: 'true' } });
    const { result } = (await post(call('list_networks'), { to, ...revision('2025-11-25') })).body;
    await to.close();
    expect(Object.keys(result)).toEqual(['content', 'isError']);
  });
});

describe('the transport', () => {
  it('serves a session id from before a restart, and issues none', async () => {
    const headers = { 'mcp-session-id': 'stale' };
    expect((await post(rpc('ping'), { headers })).body.result).toEqual({});
    expect((await post(call('list_networks'), { headers })).body.result.isError).toBe(false);
    const params = {
      protocolVersion: '2025-06-18',
      capabilities: {},
      clientInfo: { name: 't', version: '1' },
    };
    const greeting = await post(rpc('initialize', params), { headers });
    expect(greeting.body.result.protocolVersion).toBe('2025-06-18');
    expect(greeting.headers.has('mcp-session-id')).toBe(false);
  });

  it.each([
    ['broken JSON', '{"jsonrpc":', 400, -32700],
    ['no body', '', 400, -32700],
    ['no JSON-RPC', { hello: 1 }, 400, -32600],
    ['a null id', rpc('tools/list', {}, null), 400, -32600],
    ['an unknown method', rpc('resources/list'), 200, -32601],
    ['a greeting without a revision', rpc('initialize'), 200, -32602],
    ['a call without a name', rpc('tools/call'), 200, -32602],
  ])('answers %s with an error', async (_, message, status, code) => {
    const reply = await post(message);
    expect([reply.status, reply.body.error.code]).toEqual([status, code]);
  });

  it('refuses an unknown revision, accepts notifications and opens no stream', async () => {
    expect((await post(rpc('tools/list'), revision('1999-01-01'))).status).toBe(400);
    expect((await post({ jsonrpc: '2.0', method: 'notifications/initialized' })).status).toBe(202);
    expect((await server.request('/mcp')).status).toBe(405);
  });

  it('stops a call whose client has left', async () => {
    const abort = new AbortController();
    const { entry } = await slowCall(() =>
      post(rpc('tools/call', CHANGE), { signal: abort.signal }),
    );
    abort.abort();
    expect(await entry()).toMatchObject(CANCELLED);
  });

  it('cancels a call that the SDK answers', async () => {
    const { entry } = await slowCall(() => post(rpc('tools/call', { ...CHANGE, unknown: 1 }, 8)));
    await post(cancellation(8));
    expect(await entry()).toMatchObject(CANCELLED);
  });

  it("lets nobody cancel another client's call", async () => {
    const { result, release } = await slowCall(() => post(rpc('tools/call', CHANGE, 7)));
    await post(cancellation(7), { as: 'other' });
    release();
    expect(await result).toMatchObject({ body: { result: { isError: false } } });
  });
});

describe('the query', () => {
  it('selects the compact listing', async () => {
    expect((await names('?listing=compact')).sort()).toEqual([
      'call_read_tool',
      'call_tool',
      'describe_tool',
      'search_tools',
    ]);
  });

  it('narrows what is listed and callable', async () => {
    const query = '?Modules=Network,&areas=wlans%2C+vlans&readonly=TRUE&gateway=x';
    const listed = await names(query);
    expect(listed).toEqual(expect.arrayContaining(['list_wlans', 'list_networks']));
    for (const name of ['list_cameras', 'list_clients', 'create_wlan']) {
      expect(listed).not.toContain(name);
      expect((await post(call(name), { query })).body.result.isError).toBe(true);
    }
  });

  it('never widens', async () => {
    expect(await names('?modules=network,protect&readonly=false', 'viewer')).toEqual(
      await names('', 'viewer'),
    );
  });

  it.each([
    'listing=short',
    'readonly=',
    'readonly=true&readonly=false',
    'read_only=true',
    'modules=netwrok',
    'modules=',
    'areas=wlans',
  ])('refuses %s, naming no other module', async (query) => {
    const reply = await post(rpc('tools/list'), { query: `?${query}`, as: 'viewer' });
    expect(reply.status).toBe(400);
    expect(reply.text).not.toMatch(/network|access|wlans/);
  });
});
