import { expect, it, onTestFinished, vi } from 'vitest';
import { Cloud } from '../../src/unifi/cloud/cloud.js';
import { SHARES } from '../../src/unifi/cloud/turns.js';
import { NOTING_WORK } from '../../src/internal.js';
import { DueWork } from '../../src/store/due-work.js';
import { ConsoleRegistry } from '../../src/unifi/console-registry.js';
import { relayed, startCloudServer } from '../support/cloud.js';
import { eventually } from '../support/eventually.js';

it("keeps the history's polling within its share, and out of a caller's way", async () => {
  const server = await startCloudServer({ env: { MCP_UNIFI_HISTORY_INTERVAL: '1h' } });
  onTestFinished(() => server.close());
  // Time stands still, so what has to wait goes on waiting.
  const sleep = vi.fn(
    (_, wake) =>
      new Promise<void>((end) => (wake.aborted ? end() : wake.addEventListener('abort', end))),
  );
  server.app.get(Cloud).clock.sleep = sleep;
  const key = 'customer-1/default';
  const unifi = server.app.get(ConsoleRegistry).reader(key);
  await Promise.all(
    Array.from({ length: 30 }, (_, n) => unifi.get('network', '/status', { query: { n } })),
  );

  await server.app.get(DueWork).schedule({ kind: NOTING_WORK, key, dueAt: new Date() });
  await eventually(() => expect(sleep).toHaveBeenCalled());
  await eventually(() => expect(relayed(server)).toHaveLength(SHARES.background));

  await server.run('list_config_history');
  expect(relayed(server).length).toBeGreaterThan(SHARES.background);
});
