import { describe, expect, it, onTestFinished } from 'vitest';
import { startTestServer } from '../../src/testing/index.js';
import { useServer } from '../support/server.js';

const server = useServer({
  tokens: { viewer: 'protect', bot: 'network' },
  env: { MCP_UNIFI_APPROVAL_REQUIRED: 'network/create_vlan', MCP_UNIFI_TOOL_LISTING: 'compact' },
});

describe('POST /tools/{name}', () => {
  it.each([
    ['no body', undefined, {}],
    ['an empty JSON body', '', { 'content-type': 'application/json' }],
    ["curl's default type", '{}', { 'content-type': 'application/x-www-form-urlencoded' }],
  ])('takes %s', async (_, body, headers) => {
    const response = await fetch(`${server.url}/tools/list_networks`, {
      method: 'POST',
      headers: { authorization: `Bearer ${server.tokens.admin}`, ...headers },
      body,
    });
    expect(await response.json()).toEqual(await server.run('list_networks'));
    expect(response.headers.has('x-simulated')).toBe(false);
  });

  it.each([
    [400, 'list_clients', { limt: 1 }],
    [400, 'list_clients', [1]],
    [404, 'list_dragons', {}],
    [404, 'approve_change', { change_id: 'x' }],
    [404, 'delete_wlan', { wlan_id: 'absent' }],
  ])('answers %i to %s %j', async (status, tool, args) => {
    expect(await server.call(tool, args)).toMatchObject({
      status,
      body: { error: expect.any(String), stub_mode: false },
    });
  });

  it("answers 502 to a console's failure", async () => {
    onTestFinished(server.simulator.faults.add({ path: 'stat/health', status: 500 }));
    expect((await server.call('get_site_health')).status).toBe(502);
  });

  it('sends a picture as a JPEG', async () => {
    const [camera] = await server.run('list_cameras');
    const bytes: Buffer = await server.run('get_snapshot', { camera_id: camera.id });
    expect(bytes.readUInt16BE()).toBe(0xffd8);
  });

  it('marks simulated data', async () => {
    const stub = await startTestServer({ env: { STUB_MODE: 'true' } });
    onTestFinished(() => stub.close());
    const headers = { authorization: `Bearer ${stub.tokens.admin}` };
    const response = await fetch(`${stub.url}/tools/list_networks`, { method: 'POST', headers });
    expect(response.headers.get('x-simulated')).toBe('true');
    expect((await stub.request('/status')).body.simulated).toBe(true);
  });
});

describe('a scoped client', () => {
  const read = async (path: string, as = 'viewer') => (await server.request(path, { as })).body;

  it('finds its own tools in the status, the listing and the API document', async () => {
    const { tools } = await read('/tools');
    const own = tools.filter((tool: any) => tool.module === 'protect');
    expect(own.length).toBeGreaterThan(10);
    expect(await read('/status')).toMatchObject({
      client_id: 'viewer',
      roles: [],
      modules: [{ name: 'protect', tools: own.length, source: 'built-in' }],
      tools: tools.length,
      server_tools: tools.filter((tool: any) => !tool.module).map((tool: any) => tool.name),
      controllers: ['default'],
    });
    const { paths } = await read('/openapi.json');
    expect(Object.keys(paths)).toEqual(tools.map((tool: any) => `/tools/${tool.name}`));
    expect(
      paths[`/tools/${own[0].name}`].post.requestBody.content['application/json'].schema,
    ).toEqual(own[0].inputSchema);
    expect(await read('/status/controllers')).toMatchObject([
      {
        name: 'default',
        host: '127.0.0.1',
        site: 'default',
        reachable: true,
        certificate: { fingerprint: expect.any(String) },
      },
    ]);
  });

  it('reads the name of no other module, and of none of their tools', async () => {
    const { tools } = await read('/tools', 'admin');
    const hidden = tools
      .filter((tool: any) => ['network', 'access'].includes(tool.module))
      .map((tool: any) => tool.name);
    const paths = [
      '/status',
      '/status/controllers',
      '/tools',
      '/openapi.json',
      '/health',
      '/approvals',
      '/metrics',
    ];
    const readable = JSON.stringify([
      ...(await Promise.all(paths.map((path) => read(path)))),
      await server.call('list_client', {}, { as: 'viewer' }),
    ]);
    expect(readable).not.toMatch(/"(network|access)"|UniFi (Network|Access)/);
    expect(hidden.filter((name: string) => new RegExp(`\\b${name}\\b`).test(readable))).toEqual([]);
  });
});

describe('approvals', () => {
  const ask = async (vlan: number): Promise<string> =>
    (
      await server.run(
        'create_vlan',
        { name: `V${vlan}`, vlan_id: vlan, subnet: `10.0.${vlan}.0/24` },
        { as: 'bot' },
      )
    ).change_id;
  const exists = async (name: string) =>
    (await server.run('list_networks')).some((row: any) => row.name === name);

  it('are listed, and applied once by someone who may approve', async () => {
    const id = await ask(81);
    expect((await server.request('/approvals')).body).toMatchObject([{ change_id: id }]);
    expect((await server.request(`/approvals/${id}/approve`, { as: 'bot', body: {} })).ok).toBe(
      false,
    );
    expect(await exists('V81')).toBe(false);
    expect((await server.request(`/approvals/${id}/approve`, { body: {} })).status).toBe(200);
    expect(await exists('V81')).toBe(true);
    expect((await server.request(`/approvals/${id}/approve`, { body: {} })).status).toBe(409);
  });

  it('are all listed, however many bytes they take', async () => {
    const before = (await server.request('/approvals')).body.length;
    for (let vlan = 100; vlan < 180; vlan++) await ask(vlan);
    const { body } = await server.request('/approvals');
    expect(JSON.stringify(body).length).toBeGreaterThan(48_000);
    expect(body).toHaveLength(before + 80);
  });

  it('are rejected with a reason, by the id in the path', async () => {
    const id = await ask(82);
    const { body } = await server.request(`/approvals/${id}/reject`, {
      body: { reason: 'Not now', change_id: 'other' },
    });
    expect(body).toMatchObject({ change_id: id, status: 'rejected', reason: 'Not now' });
    expect(await exists('V82')).toBe(false);
  });
});

describe('/metrics', () => {
  it('is for admins, and takes no label from what a client typed', async () => {
    await server.call('list_devices');
    await server.call('typed_tool');
    await server.call('list_devices', { controller: 'typed_controller' });
    expect((await server.request('/metrics', { as: 'bot' })).status).toBe(403);
    const metrics = String((await server.request('/metrics')).body);
    expect(metrics).toContain(
      'mcp_unifi_tool_calls_total{tool="list_devices",module="network",controller="default",outcome="success"} 1',
    );
    expect(metrics).toContain('mcp_unifi_tool_call_duration_seconds_count{tool="list_devices"}');
    expect(metrics).not.toContain('typed_');
  });
});
