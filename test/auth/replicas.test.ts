import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startTestServer, type TestServer } from '../../src/testing/index.js';
import { createDatabase, noPostgres, POSTGRES, type TestDatabase } from '../support/postgres.js';
import { send, statusWith } from './requests.js';

describe.skipIf(noPostgres)(`issued tokens on ${POSTGRES}`, () => {
  let database: TestDatabase;
  const replicas: TestServer[] = [];

  const on = (index: number, route: string, body?: unknown) =>
    send(replicas[index]!, replicas[index]!.tokens.admin, route, body);
  const everywhere = (token: string) =>
    Promise.all(replicas.map((replica) => statusWith(replica, token)));
  const issue = async (name: string) => {
    const { token } = (await on(0, 'POST /tokens', { name, scope: 'network' })).body;
    await expect.poll(() => everywhere(token)).toEqual([200, 200, 200]);
    return token;
  };

  beforeAll(async () => {
    database = await createDatabase();
    const env = {
      MCP_UNIFI_DATABASE_URL: database.url,
      MCP_UNIFI_SECRET_KEY: 'k'.repeat(64),
      LOG_LEVEL: 'CRITICAL',
    };
    while (replicas.length < 3) replicas.push(await startTestServer({ env }));
  });

  afterAll(async () => {
    for (const replica of replicas) await replica.close();
    await database.drop();
  });

  it('are issued on one replica, rotated on the second and revoked on the third', async () => {
    const old = await issue('travelling');
    const { token } = (await on(1, 'POST /tokens/travelling/rotate', { grace: '1h' })).body;
    expect(await everywhere(old)).toEqual([200, 200, 200]);
    expect(await everywhere(token)).toEqual([200, 200, 200]);
    await on(2, 'DELETE /tokens/travelling');
    await sleep(1000);
    expect([...(await everywhere(old)), ...(await everywhere(token))]).toEqual(Array(6).fill(403));
  });

  it('fail closed while the database is away, and return with it', async () => {
    const token = await issue('stranded');
    await database.goAway();
    await sleep(1000);
    const during = [
      ...(await everywhere(token)),
      (await on(0, 'POST /tools/list_clients', {})).status,
    ];
    await database.comeBack();
    expect(during).toEqual([503, 503, 503, 200]);
    await expect.poll(() => everywhere(token), { timeout: 10_000 }).toEqual([200, 200, 200]);
  });
});
