import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { Catalogue } from '../../src/tools/catalogue/catalogue.js';
import { sampleReads } from '../support/sample-reads.js';
import { startMixedServer, startWholeServer, toolsOf } from '../support/whole-catalogue.js';

/** The top five of these is all that was asked for. */
const RANKINGS = ['list_top_talkers'];

let server;
beforeAll(
  async () =>
    void (server = await startMixedServer({
      tokens: { local: '*|!*@customer-1|!*@customer-2|!*@customer-3' },
    })),
);
afterAll(() => server.close());

function rowsOf(tool: string, reply) {
  return Array.isArray(reply)
    ? reply
    : reply[server.app.get(Catalogue).find(tool).rowsKey ?? 'result'];
}

async function countByCursor(tool: string, args: object, on = server): Promise<number> {
  let [count, cursor] = [0, undefined];
  do {
    const reply = await on.run(tool, { ...args, cursor });
    count += rowsOf(tool, reply).length;
    cursor = reply.next_cursor;
  } while (cursor);
  return count;
}

it('leads from a part of every list to the rest', async () => {
  const samples = await sampleReads(await toolsOf(server), (...call) => server.run(...call));
  const lists = samples.filter(
    ([tool]) => server.app.get(Catalogue).find(tool).rows && !RANKINGS.includes(tool),
  );
  const faults: string[] = [];
  for (const [tool, args] of lists) {
    const all = rowsOf(tool, await server.run(tool, { ...args, limit: 1000 })).length;
    const paged = await countByCursor(tool, { ...args, limit: Math.ceil(all / 3) || 1 });
    if (paged !== all) faults.push(`${tool}: ${paged} of ${all}`);
  }
  expect(lists.length).toBeGreaterThan(60);
  expect(faults).toEqual([]);
});

it.each(['list_camera_events', 'list_access_events', 'get_recent_access_events'])(
  '%s searches beyond its limit',
  async (tool) => {
    const oldest = rowsOf(tool, await server.run(tool, { limit: 1000 })).at(-1);
    const search = String(oldest.id ?? oldest.timestamp);
    expect(await server.run(tool, { limit: 1, search })).toEqual([oldest]);
  },
);

it('leads through a log that is longer than one read takes', async () => {
  const busy = await startWholeServer();
  onTestFinished(() => busy.close());
  const log = busy.simulator.state.network.site.rows('system-log');
  const recent = { ...log[0], timestamp: Date.now() - 60_000 };
  log.splice(0, Infinity, ...Array.from({ length: 2500 }, (_, id) => ({ ...recent, id: `${id}` })));
  expect(await countByCursor('list_events', { limit: 1000 }, busy)).toBe(2500);
});

it('gives a ranking as it is', async () => {
  expect(await server.run('list_top_talkers', { limit: 5 })).toHaveLength(5);
});

it('shows every controller its share, and names those that have more', async () => {
  const reply = await server.run(
    'list_access_events',
    { controller: '*', limit: 2 },
    { as: 'local' },
  );
  expect(reply).toMatchObject({ complete: false, more_on: ['default'], result: { length: 2 } });
  expect(
    await server.run('list_events', { controller: '*', limit: 2 }, { as: 'local' }),
  ).toMatchObject({
    events: { length: 2 },
    controllers: [{ returned: 2, more_available: true }],
  });
});

it("keeps the Python server's bare arrays with full detail", async () => {
  const full = await startWholeServer({ env: { MCP_UNIFI_RESPONSE_DETAIL: 'full' } });
  onTestFinished(() => full.close());
  for (const tool of ['list_motion_events', 'get_client_sessions', 'list_access_events'])
    expect(await full.run(tool, { limit: 1 }), tool).toEqual([expect.any(Object)]);
});
