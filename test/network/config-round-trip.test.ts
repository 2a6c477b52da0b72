import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ConsoleRegistry } from '../../src/unifi/console-registry.js';
import { editAtRandom } from '../support/random-edits.js';
import { loadRandomSite } from '../support/random-site.js';
import { useResetServer } from '../support/reset-server.js';
import { configTools } from './config-support.js';

const RUNS = Number(process.env.CONFIG_RUNS ?? 1);
const RULES = Number(process.env.CONFIG_RULES ?? 8);
const resetServer = useResetServer();

describe.each([9, 10, 11] as const)('on Network %s', (profile) => {
  it('an export changes nothing, with prune or without', async () => {
    const simulator = { profile, secondWan: true, aggregate: true, privateKeys: true };
    const { exported, plan } = configTools(await resetServer({ simulator }));
    const text = await exported();
    expect(text).not.toMatch(/[\da-f]{24}|[\da-f-]{36}|REDACTED/);
    for (const prune of [false, true]) {
      expect(await plan(text, { prune })).toMatchObject({ in_sync: true, steps: [] });
    }
  });

  it(
    "one random site's export, applied to another, makes them equal",
    { timeout: 60_000 * RUNS },
    async () => {
      const simulator = { profile, secondWan: true, aggregate: true, privateKeys: true };
      const siteOf = async (seed: number) => {
        const server = await resetServer({ simulator });
        const options = { seed, networks: 5 + (seed % 4), rules: 2 + (seed % RULES) };
        loadRandomSite(server.simulator.state.network.site, options);
        server.app.get(ConsoleRegistry).refresh('default');
        await editAtRandom(server, seed, Math.min(RUNS, 2));
        const tools = configTools(server);
        const state = async () => ({
          text: await tools.exported(),
          matrix: await server.run('get_access_matrix'),
        });
        return { ...tools, server, state };
      };
      const seeds = fc.noShrink(fc.nat(1_000_000));
      const property = fc.asyncProperty(seeds, seeds, async (one, other) => {
        const model = await (await siteOf(one)).state();
        const copy = await siteOf(other);
        const { text: former } = await copy.state();
        const { change_id } = await copy.apply(model.text, { prune: true });
        const made = await copy.state();
        expect(made.text).toBe(model.text);
        expect(withoutIds(made.matrix)).toEqual(withoutIds(model.matrix));
        await copy.server.run('undo_change', { change_id });
        expect(await copy.exported()).toBe(former);
      });
      await fc.assert(property, { numRuns: RUNS, seed: 17 + profile });
    },
  );
});

const withoutIds = (matrix: unknown) =>
  JSON.parse(JSON.stringify(matrix).replace(/[\da-f-]{36}|[\da-f]{24}/g, 'ID'));
