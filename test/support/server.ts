import { afterAll, afterEach, beforeAll } from 'vitest';
import {
  startTestServer,
  type TestServer,
  type TestServerOptions,
} from '../../src/testing/index.js';
import { giveBack, takeServer } from './shared-servers.js';

export const KEY_ONLY = { UNIFI_OS_USERNAME: undefined, UNIFI_OS_PASSWORD: undefined };
export const LOGIN_ONLY = { UNIFI_API_KEY: undefined };

/** One server for the enclosing suite. Its members exist once the hooks and tests run. */
export function useServer(options?: TestServerOptions) {
  const server = {} as TestServer;
  beforeAll(async () => void Object.setPrototypeOf(server, await startTestServer(options)));
  afterAll(() => server.close());
  return server;
}

/** As `useServer`, but it sees at once what a test does to the console. Faults end with their test. */
export function useUncachedServer({ env, ...options }: TestServerOptions = {}) {
  const server = useServer({ ...options, env: { MCP_UNIFI_CACHE_TTL_MS: '0', ...env } });
  afterEach(() => server.simulator.faults.clear());
  return server;
}

/**
 * As `useUncachedServer`, for a suite that only calls tools and does not follow events. The server
 * may have served an earlier suite of the file.
 */
export function useSharedServer({ env, ...options }: TestServerOptions = {}) {
  const server = {} as TestServer;
  let taken: TestServer;
  beforeAll(async () => {
    taken = await takeServer({ ...options, env: { MCP_UNIFI_CACHE_TTL_MS: '0', ...env } });
    Object.setPrototypeOf(server, taken);
  });
  afterEach(() => server.simulator.faults.clear());
  afterAll(() => giveBack(taken));
  return server;
}
