import type { TestServer } from '../../src/testing/index.js';
import { Fleet } from '../../src/unifi/fleet/fleet.js';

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
