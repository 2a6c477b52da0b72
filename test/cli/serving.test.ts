import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { startSimulator } from '../../src/simulator/index.js';
import { Cli, SHORT_INTERVALS } from '../support/cli.js';

let cli: Cli;
beforeEach(() => {
  cli = new Cli();
});
afterEach(() => cli.close());

const token = 'a-token-for-the-background';
const start = (port: string, ...flags: string[]) => [
  'start',
  '--host',
  '127.0.0.1',
  '--port',
  port,
  ...flags,
];

describe('start and stop', () => {
  it('run a server in the background, with no token on its command line', async () => {
    const { stdout } = await cli.run(start('0', '--auth-token', token, '--background'));
    const [, port, pid] = /:(\d+)\/mcp as process (\d+)/.exec(stdout)!;
    const commandLine = existsSync('/proc') ? readFileSync(`/proc/${pid}/cmdline`, 'utf8') : '';
    const status = await cli.runHere(['status', '--port', port!, '--auth-token', token]);
    const second = await cli.run(start(port!, '--auth-token', token, '--background'));
    const stopped = await cli.run(['stop', '--port', port!]);

    expect(commandLine).not.toContain(token);
    expect(status.stdout).toContain('client-0');
    expect(second).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/EADDRINUSE.*MCP_PORT/),
    });
    expect(stopped.code).toBe(0);
    expect((await cli.runHere(['status', '--port', port!])).stderr).toContain('No answer from');
  }, 120_000);

  it("stop spares a process that has taken over a dead server's id", async () => {
    const crashed = cli.spawn(start('0', '--auth-token', token));
    const { port } = new URL(await crashed.listening());
    const bystander = cli.spawn(['simulator']);
    await bystander.printed(/UNIFI_HOST=127.0.0.1/);
    crashed.child.kill('SIGKILL');
    await crashed.ended;
    const pidFile = readdirSync(cli.folder).find((name) => name.endsWith('.pid'))!;
    writeFileSync(join(cli.folder, pidFile), `${bystander.child.pid}\n`);

    expect(await cli.run(['stop', '--port', port])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('No server'),
    });
    expect([bystander.child.exitCode, bystander.child.signalCode]).toEqual([null, null]);
  });

  it('a bad setting ends with one line and no stack', async () => {
    const { code, stderr } = await cli.run(start('0'), { env: { LOG_LEVEL: 'ERROR' } });
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/^mcp-unifi: [^\n]*MCP_UNIFI_AUTH_TOKENS[^\n]*\n$/),
    ]);
  });
});

it('demo serves scoped tokens and a held change, and leaves a real console alone', async () => {
  const real = await startSimulator();
  onTestFinished(() => real.close());
  writeFileSync(join(cli.folder, '.env'), 'MCP_UNIFI_READONLY=true\n');
  const demo = cli.spawn(['demo', '--port', '0'], { env: real.env, ...SHORT_INTERVALS });
  await demo.printed(/Ctrl-C/);
  const url = await demo.printed(/(http\S+)\/ui/);
  const ask = async (client: string, path: string, method = 'GET') => {
    const secret = await demo.printed(new RegExp(`^${client} +\\S+ +(\\w+)$`, 'm'));
    const response = await fetch(url + path, {
      method,
      headers: { authorization: `Bearer ${secret}` },
    });
    return { status: response.status, body: (await response.json()) as any };
  };

  expect((await ask('admin', '/tools/list_clients', 'POST')).body.length).toBeGreaterThan(0);
  expect((await ask('camera-viewer', '/tools/list_clients', 'POST')).status).toBe(404);
  expect((await ask('operator', '/approvals')).body).toMatchObject([{ client_id: 'n8n-flows' }]);
  const log = readFileSync(await demo.printed(/Audit log +(\S+)/), 'utf8');
  const failed = log
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter(({ success }) => !success);
  expect(failed.map(({ tool, denied_by }) => [tool, denied_by])).toEqual([
    ['list_wlans', 'scope'],
    ['list_clients', 'scope'],
  ]);
  const motion = await ask('camera-viewer', '/tools/wait_for_camera_event', 'POST');
  expect(motion.body.event).toMatchObject({ type: 'motion' });
  const picture = await fetch(`${url}/tools/get_snapshot`, {
    method: 'POST',
    headers: { authorization: `Bearer ${await demo.printed(/^camera-viewer +\S+ +(\w+)$/m)}` },
    body: JSON.stringify({ camera_id: motion.body.event.camera }),
  });
  expect(Buffer.from(await picture.arrayBuffer()).readUInt16BE()).toBe(0xffd8);
  expect((await ask('camera-viewer', '/tools/list_doors', 'POST')).status).toBe(404);
  expect(JSON.stringify((await ask('camera-viewer', '/tools')).body)).not.toMatch(/door(?!bell)/i);
  expect(real.requests).toEqual([]);
  demo.child.kill('SIGINT');
  expect((await demo.ended).code).toBe(0);
});

it('simulator prints the settings that reach it', async () => {
  const simulator = cli.spawn(['simulator', '--clients', '60', '--profile', '9', '--delay', '1']);
  await simulator.printed(/UNIFI_ACCESS_API_KEY=.+\n/);
  writeFileSync(join(cli.folder, '.env'), simulator.stdout);
  const url = await cli.spawn(start('0', '--auth-token', token)).listening();
  const { stdout } = await cli.runHere([
    'call',
    'list_clients',
    '--url',
    url,
    '--auth-token',
    token,
  ]);
  expect(JSON.parse(stdout)).toHaveLength(60);
});
