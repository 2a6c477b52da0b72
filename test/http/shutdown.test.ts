import { afterAll, expect, it } from 'vitest';
import { startSimulator } from '../../src/simulator/index.js';
import { Cli } from '../support/cli.js';
import { eventually } from '../support/eventually.js';
import { hold } from '../support/hold.js';

const token = 'a-token-that-must-not-be-logged';
const simulator = await startSimulator();
const cli = new Cli({
  ...simulator.env,
  MCP_HOST: '127.0.0.1',
  MCP_PORT: '0',
  MCP_UNIFI_AUTH_TOKENS: `ops:${token}`,
  LOG_LEVEL: 'DEBUG',
});
afterAll(() => Promise.all([cli.close(), simulator.close()]));

it('finishes a change in flight on SIGTERM, takes no new call, and logs no token', async () => {
  const running = cli.spawn([]);
  const url = await running.listening();
  const post = (tool: string, args = {}) =>
    fetch(`${url}/tools/${tool}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(args),
    });

  const release = hold(simulator, { write: true });
  const inFlight = post('create_vlan', { name: 'Late', vlan_id: 91, subnet: '10.0.91.0/24' });
  await eventually(() => expect(simulator.requests.some(({ write }) => write)).toBe(true));
  running.child.kill('SIGTERM');

  await eventually(async () => expect((await fetch(`${url}/health/ready`)).status).toBe(503));
  const late = await post('list_networks');
  expect([late.status, late.headers.get('retry-after')]).toEqual([503, '1']);
  release();
  expect(await (await inFlight).json()).toMatchObject({ change_id: expect.any(String) });

  const { code, stdout, stderr } = await running.ended;
  expect([code, stdout]).toEqual([0, '']);
  expect(stderr).not.toContain(token);
  const messages = stderr
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).msg);
  expect(messages).toContainEqual(expect.stringContaining('Clients: ops'));
});
