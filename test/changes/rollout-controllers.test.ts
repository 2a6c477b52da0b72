import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { range } from 'es-toolkit';
import { expect, it, onTestFinished, vi } from 'vitest';
import { startSimulator } from '../../src/simulator/index.js';
import { DueWork } from '../../src/store/due-work.js';
import { startTestServer } from '../../src/testing/index.js';
import { eventually } from '../support/eventually.js';
import { recordsOf, STANDARD, statesOf, writesOf } from './rollout-helpers.js';
import { entryOf, pass } from './timed-helpers.js';

it('lists, ends, keeps and undoes a rollout whose first and last controllers have left', async () => {
  const simulator = await startSimulator({ sites: ['north', 'south'] });
  const folder = mkdtempSync(join(tmpdir(), 'mcp-unifi-test-'));
  onTestFinished(async () => {
    vi.useRealTimers();
    await simulator.close();
    rmSync(folder, { recursive: true });
  });
  const serve = (...sites: string[]) => {
    const { host, port, apiKey: api_key } = simulator;
    const file = join(folder, 'controllers.yaml');
    const entries = sites.map((site) => ({ name: `at-${site}`, site, host, port, api_key }));
    writeFileSync(file, JSON.stringify(entries));
    return startTestServer({
      env: {
        MCP_UNIFI_CONTROLLERS_FILE: file,
        MCP_UNIFI_DATA_DIR: folder,
        MCP_UNIFI_MODULES_ENABLED: 'network',
        MCP_UNIFI_AUTH_TOKENS: `admin:${'t'.repeat(48)}:*`,
      },
    }).then((server) => (Object.assign(server.tokens, { admin: 't'.repeat(48) }), server));
  };

  // The server stops while the third site is planned again, and the others are done.
  const first = await serve('default', 'north', 'south');
  const dueWork = first.app.get(DueWork);
  let release!: () => void;
  const until = new Promise<void>((resolve) => (release = resolve));
  const strike = simulator.faults.strike.bind(simulator.faults);
  const spy = vi.spyOn(simulator.faults, 'strike').mockImplementation((request) => {
    const hasBegun = writesOf(simulator).length > 0;
    return hasBegun && request.path.includes('/s/south/') ? { until } : strike(request);
  });
  const call = first.call('apply_changes', { ...STANDARD, controllers: ['*'], undo_at: '1h' });
  await eventually(() => expect(recordsOf(simulator)).toEqual([2, 2, 0]));
  const stopping = dueWork.stop();
  release();
  await stopping;
  const { change_id } = (await call).body;
  await first.close();
  spy.mockRestore();

  const server = await serve('north');
  try {
    expect(await server.run('list_changes')).toMatchObject([{ change_id, status: 'applying' }]);
    for (const _ of range(13)) await pass(server, 5_000);
    const entry = await entryOf(server, { change_id });
    expect([entry.status, ...statesOf(entry)]).toEqual(['partial', 'applied', 'applied', 'failed']);
    expect(entry.error).toContain("Unknown controller 'at-south'");

    await expect(server.run('keep_change', { change_id })).rejects.toThrow("at 'at-default'");
    expect((await entryOf(server, { change_id })).sites).toMatchObject([
      { ending: 'scheduled' },
      { ending: 'kept' },
      {},
    ]);
    await expect(server.run('undo_change', { change_id })).rejects.toThrow("at 'at-default'");
    expect(recordsOf(simulator)).toEqual([2, 0, 0]);
  } finally {
    await server.close();
  }
});
