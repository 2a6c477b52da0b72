import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createDatabase, noPostgres, POSTGRES } from '../support/postgres.js';
import { connect, GROUPS, NETWORKS, NEW_GROUP, simulate } from './harness.js';

async function replicas() {
  const database = await createDatabase();
  onTestFinished(() => database.drop());
  const simulator = await simulate();
  const env = {
    ...simulator.env,
    MCP_UNIFI_DATABASE_URL: database.url,
    MCP_UNIFI_SECRET_KEY: 'k'.repeat(64),
    MCP_UNIFI_CACHE_TTL_MS: '600000',
  };
  const start = async () => (await connect(env)).writer('default');
  return { database, simulator, first: await start(), second: await start() };
}

describe.skipIf(noPostgres)(`replicas on ${POSTGRES}`, () => {
  it("drop their cache after another's write", async () => {
    const { first, second } = await replicas();
    const groups = async () => JSON.stringify(await second.get('network', GROUPS));
    expect(await groups()).not.toContain('Printers');
    await first.send('network', GROUPS, NEW_GROUP);
    await vi.waitFor(async () => expect(await groups()).toContain('Printers'), 10_000);
  });

  it('share a pin', async () => {
    const { first, second, simulator } = await replicas();
    await first.get('network', NETWORKS);
    await simulator.replaceCertificate();
    await expect(second.get('network', NETWORKS)).rejects.toThrow('has changed');
  });

  it('trust only what they already knew while the database is away', async () => {
    const { first, second, simulator, database } = await replicas();
    await first.get('network', NETWORKS);
    await database.goAway();
    await simulator.faults.gone();
    await simulator.faults.back();
    expect(await first.get('network', GROUPS)).toHaveProperty('data');
    await expect(second.get('network', GROUPS)).rejects.toThrow('pin cannot be read');
  });
});
