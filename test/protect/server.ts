import { afterAll, afterEach, beforeAll } from 'vitest';
import { startTestServer } from '../../src/testing/index.js';

type Options = NonNullable<Parameters<typeof startTestServer>[0]>;
export type Server = Awaited<ReturnType<typeof startTestServer>>;

export const KEY_ONLY = { UNIFI_OS_USERNAME: undefined, UNIFI_OS_PASSWORD: undefined };
export const LOGIN_ONLY = { UNIFI_API_KEY: undefined };

/** One server for the enclosing suite, uncached so that it sees what a test does to the console. */
export function useServer(options: Options = {}) {
  let server: Server;
  beforeAll(async () => {
    const env = { MCP_UNIFI_CACHE_TTL_MS: '0', ...options.env };
    server = await startTestServer({ ...options, env });
  });
  afterEach(() => server.simulator.faults.clear());
  afterAll(() => server.close());
  return {
    get server() {
      return server;
    },
    get state() {
      return server.simulator.state.protect;
    },
    camera: (name: string): any =>
      server.simulator.state.protect.cameras.find((camera) => camera.name === name),
    run: (tool: string, args?: object) => server.run(tool, args),
    /** The message of a call that must fail. */
    error: async (tool: string, args?: object): Promise<string> => {
      const { ok, body } = await server.call(tool, args);
      if (ok) throw new Error(`${tool} succeeded: ${JSON.stringify(body)}`);
      return body.error;
    },
  };
}
