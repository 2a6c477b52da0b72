import { expect } from 'vitest';
import type { TestServerOptions } from '../../src/testing/index.js';
import { useSharedServer } from '../support/server.js';

export const isOfficial = ({ path }: { path: string }) => path.includes('/integration/');

/** A server for the enclosing suite, with shorthands for its default site. */
export function useSite(profile: 9 | 10 | 11 = 10, options: TestServerOptions = {}) {
  const server = useSharedServer({ ...options, simulator: { profile, ...options.simulator } });

  const state = () => server.simulator.state.network.site;
  const run = (tool: string, args: object = {}) => server.run(tool, args);
  const writesOf = async (work: () => Promise<unknown>) => {
    const seen = new Set(server.simulator.requests);
    await work();
    return server.simulator.requests.filter((request) => request.write && !seen.has(request));
  };

  return {
    server,
    state,
    run,
    writesOf,
    /** The stored record with this name. */
    row: (table: string, name: string, key = 'name'): any => state().find(table, name, key),
    preview: (tool: string, args: object) => run(tool, { ...args, dry_run: true }),
    undo: ({ change_id }: { change_id: string }) => run('undo_change', { change_id }),
    /** The writes that a call sends. */
    writes: (tool: string, args: object): Promise<any[]> => writesOf(() => run(tool, args)),

    /** The error of a call, if it fails. */
    error: async (tool: string, args?: object) => (await server.call(tool, args)).body.error,
    /** The error of a call that must fail alike as a dry run and for real, and send nothing. */
    async refusal(tool: string, args: object): Promise<string> {
      const errors: unknown[] = [];
      const sent = await writesOf(async () => {
        for (const dry_run of [true, false]) {
          errors.push((await server.call(tool, { ...args, dry_run })).body.error);
        }
      });
      expect(sent).toEqual([]);
      expect(errors).toEqual([expect.any(String), errors[0]]);
      return errors[0] as string;
    },

    /** Gives a connected client this server's address, so that the server seems to run on it. */
    seatServerAs(hostname: string) {
      for (const connection of state().connections.values()) {
        if (connection.ip === '127.0.0.1') delete connection.ip;
      }
      const { mac } = state().find('user', hostname, 'hostname')!;
      return Object.assign(state().connections.get(mac)!, { ip: '127.0.0.1' });
    },
  };
}
