import { beforeAll, describe, expect, it } from 'vitest';
import { useServer } from '../support/server.js';

const server = useServer({ tokens: { viewer: 'protect', everything: '*' } });
const get = async (path: string) => (await server.request(path)).body;

beforeAll(async () => {
  await server.call('list_clients');
  await server.call('list_clients', { controller: 'nope' });
  await server.call('list_clients', {}, { as: 'viewer' });
  await server.call('list_cameras', {}, { as: 'viewer' });
});

describe('the audit routes', () => {
  it.each(['/audit', '/audit/stats', '/audit/names', '/audit/verify'])(
    'keep %s to admins',
    async (path) => {
      expect((await server.request(path, { as: 'everything' })).status).toBe(403);
    },
  );

  it('find a call as soon as it is answered', async () => {
    expect(await get('/audit?client=viewer&outcome=refused&since=1h')).toMatchObject({
      entries: [{ tool: 'list_clients', client_id: 'viewer', denied_by: 'scope' }],
      next_cursor: null,
    });
  });

  it('page, newest first', async () => {
    const first = await get('/audit?limit=3');
    const second = await get(`/audit?limit=3&cursor=${first.next_cursor}`);
    const logged = (await server.auditEntries()).reverse();
    expect([...first.entries, ...second.entries]).toMatchObject(logged);
  });

  it('count by outcome', async () => {
    const stats = await get('/audit/stats?since=1h&client=viewer');
    expect(stats).toMatchObject({ bucket: 'minute', totals: { success: 1, error: 0, refused: 1 } });
  });

  it('name what the filters can match', async () => {
    expect(await get('/audit/names')).toEqual({
      client: ['admin', 'viewer'],
      tool: ['list_clients', 'list_cameras'],
      controller: ['default'],
    });
  });

  it('verify the chain', async () => {
    const report = { ok: true, chained_records: 4, end_checked: true };
    expect(await get('/audit/verify')).toMatchObject({ status: 'intact', report });
  });

  it.each([
    ['/audit?clients=a', /clients/],
    ['/audit?client=a&client=b', /client/],
    ['/audit?outcome=fine', /success, error, refused/],
    ['/audit?limit=0', /limit/],
    ['/audit?since=yesterday', /'since' must be/],
    ['/audit?cursor=abc', /next_cursor/],
    ['/audit/stats?since=1h&until=2h', /before/],
    ['/audit/stats?since=30d&bucket=minute', /limit of 1500/],
  ])('refuse %s and say why', async (path, reason) => {
    const { status, body } = await server.request(path);
    expect(status).toBe(400);
    expect(body.error).toMatch(reason);
  });
});
