import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { type CloudOptions, startCloud } from '../../src/simulator/index.js';
import { startTestServer, type TestServer } from '../../src/testing/index.js';
import { Fleet } from '../../src/unifi/fleet/fleet.js';

export const ACME = { name: 'Acme Dental', id: 'AA01:1' };
export const BAKERY = { name: 'Bakery', id: 'BB02:2' };

/** A cloud and a data folder that outlive the servers which a test starts on them. */
export async function deployment(options: CloudOptions) {
  const cloud = await startCloud(options);
  const folder = mkdtempSync(join(tmpdir(), 'fleet-'));
  const running = new Set<{ close(): Promise<void> }>();
  const stop = async () => {
    for (const server of running) await server.close();
    running.clear();
  };
  onTestFinished(async () => {
    await stop();
    await cloud.close();
    rmSync(folder, { recursive: true });
  });
  const start = async (env = {}, clients = {}) => {
    const server = await startTestServer({
      cloud: { consoles: 0 },
      tokens: clients,
      env: {
        ...cloud.env,
        MCP_UNIFI_DATA_DIR: folder,
        MCP_UNIFI_MODULES_ENABLED: 'network',
        ...env,
      },
    });
    running.add(server);
    return server;
  };
  const write = (name: string, contents: object) => {
    writeFileSync(join(folder, name), JSON.stringify(contents));
    return join(folder, name);
  };
  const file = (controllers: object[]) => ({
    MCP_UNIFI_CONTROLLERS_FILE: write('controllers.json', controllers),
  });
  return { cloud, start, stop, file, write };
}

/** Has the server look at the cloud now, as it does once a minute. */
export async function rediscover({ app }: Pick<TestServer, 'app'>) {
  // The first may only join a look that began before the test's change.
  await app.get(Fleet).refresh();
  await app.get(Fleet).refresh();
}

export const namesOf = async (server: TestServer, as?: string) =>
  (await server.run('list_controllers', { limit: 10_000 }, { as })).map(({ name }) => name);

export const consoleRequests = ({ cloud }: TestServer) =>
  cloud.requests.filter(({ path }) => path.startsWith('/v1/connector'));
