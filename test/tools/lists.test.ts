import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startTestServer, type TestServer } from '../../src/testing/index.js';
import { cursorAfter, positionOf } from '../../src/tools/exit/cursor.js';

describe('lists', () => {
  let server: TestServer;

  beforeAll(async () => {
    server = await startTestServer({ simulator: { clients: 600 } });
  });
  afterAll(() => server.close());

  it('pages a long list within 48 KB, and the pages add up to the whole', async () => {
    const macs: string[] = [];
    let page: any = {};
    do {
      page = await server.run('list_clients', { cursor: page.next_cursor });
      expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThanOrEqual(48_000);
      expect(page.total).toBe(600);
      macs.push(...page.result.map(({ mac }) => mac));
    } while (page.next_cursor);
    expect(new Set(macs).size).toBe(600);
    expect(macs).toHaveLength(600);
  });

  it('gives a bare array only for the complete list', async () => {
    expect(await server.run('list_clients', { limit: 600 })).toHaveLength(600);
    expect(await server.run('list_clients', { limit: 599 })).toMatchObject({
      total: 600,
      next_cursor: expect.any(String),
    });
  });

  it('selects fields, and finds a MAC in another spelling', async () => {
    const { mac } = (await server.run('list_clients', { limit: 5 })).result[4];
    const search = mac.replaceAll(':', '-').toUpperCase();
    expect(await server.run('list_clients', { search, fields: ['mac', 'absent'] })).toEqual([
      { mac },
    ]);
  });

  it('cannot be made to spell out a secret', async () => {
    const { x_passphrase, name } = server.simulator.state.network.site
      .rows('wlanconf')
      .find((wlan) => wlan.x_passphrase)!;
    expect(await server.run('list_wlans', { search: x_passphrase })).toEqual([]);
    for (const fields of [['*'], ['x_passphrase'], ['x_passphrase.0']]) {
      expect((await server.run('list_wlans', { search: name, fields }))[0].x_passphrase).toBe(
        '[REDACTED]',
      );
    }
  });

  it("refuses another list's cursor", async () => {
    const { next_cursor: cursor } = await server.run('list_clients', { limit: 1 });
    expect((await server.call('list_devices', { cursor })).body.error).toMatch(
      /cursor does not belong/,
    );
  });

  it('serves 32 readers at once with one console request, and audits each', async () => {
    const reads = () =>
      server.simulator.requests.filter(({ path }) => path.endsWith('/rest/routing')).length;
    await Promise.all(Array.from({ length: 32 }, () => server.run('list_routes')));
    expect(reads()).toBe(1);
    const entries = (await server.auditEntries()).filter(({ tool }) => tool === 'list_routes');
    expect(entries.map(({ result }) => result)).toEqual(Array(32).fill(null));
  });

  it('gives whole, unpaged records when asked to', async () => {
    const full = await startTestServer({
      simulator: { clients: 600 },
      env: { MCP_UNIFI_RESPONSE_DETAIL: 'full' },
    });
    onTestFinished(() => full.close());
    const clients = await full.run('list_clients');
    expect(clients).toHaveLength(600);
    expect(clients[0]).toHaveProperty('site_id');
  });
});

describe('cursors', () => {
  const rows = Array.from({ length: 30 }, (_, index) => ({ _id: `row-${index}` }));

  it('resume after the same row when earlier rows come or go', () => {
    const property = fc.property(
      fc.integer({ min: 6, max: 29 }),
      fc.nat(5),
      fc.nat(5),
      (end, gone, added) => {
        const now = [
          ...Array.from({ length: added }, (_, index) => ({ _id: `new-${index}` })),
          ...rows.slice(gone),
        ];
        expect(now[positionOf(cursorAfter(rows, end, 'q'), now, 'q')]).toBe(rows[end]);
      },
    );
    fc.assert(property, { seed: 1 });
  });

  it('refuse any other text', () => {
    const property = fc.property(fc.string({ unit: 'binary' }), (typed) => {
      expect(() => positionOf(typed, rows, 'q')).toThrow(/cursor does not belong/);
    });
    fc.assert(property, { seed: 1 });
  });
});
