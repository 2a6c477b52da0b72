import type { TestServerOptions } from '../../src/testing/index.js';
import { useUncachedServer } from '../support/server.js';

/** A server for the enclosing suite, with shorthands for Protect's state. */
export function useProtect(options?: TestServerOptions) {
  const server = useUncachedServer(options);
  return {
    server,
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
