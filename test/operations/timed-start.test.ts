import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, it } from 'vitest';
import { built } from '../support/cli.js';
import { answerOf, Installation, newGroup, simulate } from './installation.js';

it('says over stdio that an end needs a server, which ends it before it listens', async () => {
  const simulator = await simulate();
  const site = new Installation(simulator.env);
  const before = simulator.snapshot();
  const client = new Client({ name: 'test', version: '1' });
  const env = site.environment({ MCP_TRANSPORT: 'stdio' });
  const args = built();
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env, stderr: 'ignore' }),
  );
  const made = answerOf(
    await client.callTool({
      name: 'create_firewall_group',
      arguments: { ...newGroup('Timed'), undo_at: '1h' },
    }),
  ).body;
  await client.close();
  expect(made.undo_note).toMatch(/Only a running server ends a change/);

  const moved = await site.json('changes', 'keep', made.change_id, '--until', '1s');
  expect(moved.undo_note).toBe(made.undo_note);
  await sleep(Date.parse(moved.undo_at) - Date.now());
  expect(simulator.snapshot()).not.toEqual(before);

  await site.serve();
  expect(simulator.snapshot()).toEqual(before);
});
