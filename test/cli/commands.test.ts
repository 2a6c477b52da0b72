import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startTestServer, type TestServer } from '../../src/testing/index.js';
import { Cli, LIST_MODULES } from '../support/cli.js';

let server: TestServer;
let cli: Cli;
beforeAll(async () => {
  server = await startTestServer({
    tokens: { bot: 'network' },
    env: { MCP_UNIFI_APPROVAL_REQUIRED: 'network/create_vlan', MCP_UNIFI_CACHE_TTL_MS: '0' },
  });
  cli = new Cli({
    ...server.simulator.env,
    MCP_PORT: new URL(server.url).port,
    MCP_UNIFI_DATA_DIR: server.dataDir,
    MCP_UNIFI_AUTH_TOKENS: `bot:${server.tokens.bot}:network`,
    MCP_UNIFI_AUTH_TOKEN: server.tokens.admin!,
  });
});
afterAll(() => Promise.all([cli.close(), server.close()]));

async function json(...args: string[]) {
  const { code, stdout, stderr } = await cli.runHere([...args, '--json']);
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

describe('usage', () => {
  it.each(['--help', 'status'])('%s loads no Nest', async (command) => {
    const { code, stderr } = await cli.run([command], LIST_MODULES);
    expect(code).toBe(0);
    expect(stderr).toContain('loaded commander');
    expect(stderr).not.toContain('loaded @nestjs');
  });

  // One import of a file in the application's chunk would bring in all of it.
  it.each(['audit verify', 'stop --port 1'])('%s loads no Nest either', async (command) => {
    const env = { MCP_UNIFI_DATA_DIR: cli.folder };
    const { stderr } = await cli.run(command.split(' '), { ...LIST_MODULES, env });
    expect(stderr).toContain('loaded dist/store/');
    expect(stderr).not.toContain('loaded @nestjs');
  });

  it.each([
    [['stauts'], 'Did you mean status'],
    [['status', '--port', '8o'], 'whole number'],
    [['call', 'list_clients', '--arg', 'limit'], 'name=value'],
  ])('%j is a usage error', async (args, message) => {
    expect(await cli.run(args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  });
});

describe('against a running server', () => {
  it('status shows what the token reaches', async () => {
    const { stdout } = await cli.runHere([
      'status',
      '--url',
      `${server.url}/mcp/`,
      '--auth-token',
      server.tokens.bot!,
    ]);
    expect(stdout).toMatch(/client_id +bot[^]*network +\d+ +built-in/);
    expect(stdout).not.toMatch(/protect|^roles/m);
  });

  it.each([['status'], ['test'], ['call', 'list_clients']])(
    '%s says how to pass a token',
    async (...args) => {
      const { code, stderr } = await cli.runHere(args, { env: { MCP_UNIFI_AUTH_TOKEN: '' } });
      expect(code).toBe(1);
      expect(stderr).toMatch(/requires authentication.*--auth-token.*MCP_UNIFI_AUTH_TOKEN/);
    },
  );

  it('test passes, and fails when the console is gone', async () => {
    expect((await json('test')).map((check: any) => check.ok)).toEqual([
      true,
      true,
      true,
      true,
      true,
    ]);
    await server.simulator.faults.gone();
    const { code, stdout } = await cli.run(['test']);
    await server.simulator.faults.back();
    expect([code, stdout]).toEqual([1, expect.stringMatching(/controller default +false/)]);
  });

  it('call types each argument by its schema', async () => {
    writeFileSync(join(cli.folder, 'fields.json'), '\ufeff["mac"]\r\n');
    const page = await json(
      'call',
      'list_clients',
      '--arg',
      'limit=2',
      '--arg',
      'search=192',
      '--arg-file',
      'fields=fields.json',
    );
    expect(page.result).toEqual([{ mac: expect.any(String) }, { mac: expect.any(String) }]);
    expect((await json('call', 'list_clients', '--arg', '{"limit":1}')).result).toHaveLength(1);
  });

  it("call ends with the tool's error", async () => {
    const { code, stdout, stderr } = await cli.run(['call', 'list_dragons']);
    expect([code, stderr]).toEqual([1, `mcp-unifi: ${JSON.parse(stdout).error}\n`]);
  });

  it('call saves a picture, but not over a file', async () => {
    const [camera] = await server.run('list_cameras');
    const args = ['call', 'get_snapshot', '--arg', `camera_id=${camera.id}`, '--out', 'door.jpg'];
    expect((await cli.runHere(args)).code).toBe(0);
    expect(readFileSync(join(cli.folder, 'door.jpg')).readUInt16BE()).toBe(0xffd8);
    expect(await cli.runHere(args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('exists'),
    });
  });

  it('the health check tells a live server from a closed port', async () => {
    const bin = 'cli/bins/healthcheck.js';
    expect((await cli.run([], { bin })).code).toBe(0);
    await server.simulator.faults.gone();
    const { code } = await cli.run([], { bin, env: { MCP_PORT: String(server.simulator.port) } });
    await server.simulator.faults.back();
    expect(code).toBe(1);
  });
});

describe('on the data folder', () => {
  const ask = async (name: string, vlan: number): Promise<string> =>
    (
      await server.run(
        'create_vlan',
        { name, vlan_id: vlan, subnet: `10.0.${vlan}.0/24` },
        { as: 'bot' },
      )
    ).change_id;
  const stored = (name: string) => JSON.stringify(server.simulator.snapshot()).includes(name);

  it('a held change is listed, approved, shown and undone', async () => {
    const id = await ask('Held\u202e\u009b', 83);
    const { stdout } = await cli.runHere(['approvals', 'list']);
    expect(stdout).toMatch(new RegExp(`${id} .*bot .*Held\\\\u202e\\\\u009b`));
    const approved = await cli.run(['approvals', 'approve', id, '--reason', 'Fine', '--json']);
    expect(approved.code, approved.stderr).toBe(0);
    expect(JSON.parse(approved.stdout)).toMatchObject({ change_id: id });
    expect(stored('Held')).toBe(true);
    expect(await json('changes', 'show', id)).toMatchObject({ change_id: id, status: 'applied' });
    await json('changes', 'undo', id);
    expect(stored('Held')).toBe(false);
    expect(await json('changes', 'list', '--status', 'undone')).toMatchObject([{ change_id: id }]);
  }, 180_000);

  it('a held change is rejected, and an unknown one is an error', async () => {
    expect(await json('approvals', 'reject', await ask('Unwanted', 84))).toMatchObject({
      status: 'rejected',
    });
    expect(await cli.runHere(['changes', 'show', 'absent'])).toMatchObject({ code: 1, stdout: '' });
  });
});
