import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Store } from '../../src/store/store.js';
import type { Usage } from '../../src/unifi/cloud/turns.js';
import { UsageStore } from '../../src/unifi/cloud/usage-store.js';
import { createDatabase, noPostgres, POSTGRES } from '../support/postgres.js';

const oneMore = (usage: Usage) => ({ usage: { ...usage, sent: [...usage.sent, 1] } });

async function open(databaseUrl?: string) {
  const dataDir = mkdtempSync(join(tmpdir(), 'mcp-unifi-usage-'));
  const store = await Store.open({ dataDir, databaseUrl });
  onTestFinished(async () => {
    await store.onApplicationShutdown();
    rmSync(dataDir, { recursive: true });
  });
  return store;
}

describe.skipIf(noPostgres)(`the count of requests, on ${POSTGRES}`, () => {
  it('loses no request that replicas count at the same moment', async () => {
    const database = await createDatabase();
    onTestFinished(() => database.drop());
    const stores = [await open(database.url), await open(database.url)];
    const replicas = stores.map((store) => new UsageStore(store, 'A:1'));
    for (let round = 0; round < 10; round += 1)
      await Promise.all(replicas.map((each) => each.update(oneMore)));
    expect((await replicas[0]!.update(oneMore)).usage.sent).toHaveLength(21);
  });
});

it('goes on counting while the database is away, and stores the count afterwards', async () => {
  const store = await open();
  const usage = new UsageStore(store, 'A:1');
  await usage.update(oneMore);
  vi.spyOn(store.db, 'selectFrom').mockImplementationOnce(() => {
    throw new Error('away');
  });
  expect((await usage.update(oneMore)).usage.sent).toHaveLength(2);
  await usage.update(oneMore);
  expect((await new UsageStore(store, 'A:1').update(oneMore)).usage.sent).toHaveLength(4);
});
