import { describe, expect, it } from 'vitest';
import { filterInTurns, sortInTurns } from '../../src/common/async/long-lists.js';
import { useResetServer } from '../support/reset-server.js';

const resetServer = useResetServer();
const start = async (ttlMs = '1') => {
  const server = await resetServer({
    env: { MCP_UNIFI_CACHE_TTL_MS: ttlMs },
    simulator: { clients: 1200 },
    tokens: { other: 'network' },
  });
  const { simulator } = server;
  const page = async (cursor?: string, options?: object) =>
    (await server.call('list_clients', { limit: 500, fields: ['mac', 'name'], cursor }, options))
      .body;
  const reads = () => simulator.requests.filter(({ path }) => path.endsWith('stat/sta')).length;
  return { server, page, reads };
};

describe('a long list', () => {
  it('is read once for all its pages, which say when', async () => {
    const { page, reads } = await start();
    const first = await page();
    const second = await page(first.next_cursor);
    const third = await page(second.next_cursor);
    const macs = [first, second, third].flatMap(({ result }) => result.map(({ mac }) => mac));
    expect([new Set(macs).size, third.next_cursor, reads()]).toEqual([1200, null, 1]);
    expect(first.read_at).toBeUndefined();
    expect(Date.parse(third.read_at)).toBeGreaterThan(Date.now() - 60_000);
    await page();
    expect(reads()).toBe(2);
  });

  it('is not kept beyond its last page', async () => {
    const { page, reads } = await start();
    const { next_cursor } = await page((await page()).next_cursor);
    await page(next_cursor);
    expect([(await page(next_cursor)).read_at, reads()]).toEqual([undefined, 2]);
  });

  it('is read for each page with the cache off', async () => {
    const { page, reads } = await start('0');
    const { read_at } = await page((await page()).next_cursor);
    expect([read_at, reads()]).toEqual([undefined, 2]);
  });

  it('is whole and in order when one page is shaped in turns', async () => {
    const { server, page } = await start();
    const first = await page();
    const second = await page(first.next_cursor);
    const { body } = await server.call('list_clients', { limit: 1000, fields: ['mac', 'name'] });
    expect(body).toEqual({
      result: [...first.result, ...second.result],
      total: 1200,
      next_cursor: second.next_cursor,
    });
  });

  it('is read again after a write, and for another caller', async () => {
    const { server, page, reads } = await start();
    const { next_cursor } = await page();
    const { result, read_at } = await page(next_cursor, { as: 'other' });
    expect([read_at, reads()]).toEqual([undefined, 2]);
    await server.run('update_clients', { updates: [{ mac: result[0].mac, name: 'Renamed' }] });
    expect((await page(next_cursor)).result[0].name).toBe('Renamed');
  });

  it('is filtered and sorted in turns as it would be at once', async () => {
    const items = Array.from({ length: 5001 }, (_, index) => ({ index, key: (index * 7919) % 97 }));
    const byKey = (a, b) => a.key - b.key;
    const isOdd = ({ key }) => key % 2 === 1;
    expect(await sortInTurns(items, byKey)).toEqual(items.toSorted(byKey));
    expect(await filterInTurns(items, isOdd)).toEqual(items.filter(isOdd));
  });
});
