import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, it, onTestFinished, vi } from 'vitest';
import { built } from '../support/cli.js';
import { answerOf, type Call, Installation, simulate } from './installation.js';

const GAME = { name: 'Game', fwd: '192.168.1.21', fwd_port: '2222', dst_port: '2222' };
const games = (simulator) =>
  simulator.state.network.site.rows('portforward').filter(({ name }) => name === GAME.name);

async function overStdio(env: Record<string, string>): Promise<Call> {
  const client = new Client({ name: 'test', version: '1' });
  const args = built();
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env, stderr: 'ignore' }),
  );
  onTestFinished(() => client.close());
  return async (name, given = {}) =>
    answerOf(await client.callTool({ name, arguments: { ...given } }));
}

async function deleteGame(call: Call): Promise<string> {
  await call('create_port_forward', GAME);
  const { token } = (await call('delete_port_forward', { forward_id: GAME.name })).body;
  return (await call('confirm_destructive_action', { token })).body.change_id;
}

it('keeps apart the changes of two stdio servers on one data folder', async () => {
  const folder = new Installation();
  const consoles = [await simulate(), await simulate()];
  const [home, office] = await Promise.all(
    consoles.map(({ env }) =>
      overStdio({ ...env, MCP_TRANSPORT: 'stdio', MCP_UNIFI_DATA_DIR: folder.dataDir }),
    ),
  );
  const change_id = await deleteGame(home!);

  expect((await office!('list_changes')).body).toEqual([]);
  expect((await office!('undo_change', { change_id })).body.error).toMatch(/No change has the id/);
  expect((await home!('undo_change', { change_id })).body).toMatchObject({ undone: true });
  expect(consoles.map((each) => games(each).length)).toEqual([1, 0]);
});

it('makes no duplicate when an undo that was killed is repeated', async () => {
  const simulator = await simulate();
  const site = new Installation(simulator.env);
  const server = await site.serve();
  const change_id = await deleteGame(server.call);

  // The console takes the write at once, and answers only after the kill.
  simulator.faults.add({ write: true, times: 1, until: server.ended });
  const lost = server.call('undo_change', { change_id }).catch(() => 'no answer');
  await vi.waitFor(() => expect(simulator.requests.at(-1)?.write).toBe(true), 30_000);
  server.child.kill('SIGKILL');
  expect(await lost).toBe('no answer');
  await vi.waitFor(() => expect(games(simulator)).toHaveLength(1), 30_000);

  const next = await site.serve();
  expect((await next.call('undo_change', { change_id })).body).toMatchObject({ undone: true });
  expect(games(simulator)).toHaveLength(1);
  const { body: changes } = await next.call('list_changes');
  expect(changes.map(({ status }) => status)).toEqual([
    'applied',
    'interrupted',
    'undone',
    'applied',
  ]);
});
