import { describe, expect, it } from 'vitest';
import { useResetServer } from '../support/reset-server.js';

const resetServer = useResetServer();
const start = async () => {
  const server = await resetServer({
    env: { MCP_UNIFI_CACHE_TTL_MS: '0' },
    simulator: { clients: 450 },
    tokens: { wary: 'network|!network/list_devices' },
  });
  const { simulator } = server;
  /** A call's result, and what it asked the console for. */
  const traced = async (tool: string, args?: object) => {
    const from = simulator.requests.length;
    const result = await server.run(tool, args);
    const asked = simulator.requests
      .slice(from)
      .filter(({ path }) => path.startsWith('/proxy/network'))
      .map(
        ({ path, query }) =>
          path.replace(/.*\/(default|[\da-f-]{36})\//, '') + (query && `?${query}`),
      )
      .filter((path) => !/sysinfo|\/sites\?/.test(path));
    return { result, asked };
  };
  const all = await server.run('list_clients', { limit: 1000 });
  return { server, simulator, traced, all };
};
const macsOf = (rows) => rows.map(({ mac }) => mac);

describe('one client', () => {
  it('is read by its own route, and is the row that the whole list has', async () => {
    const { traced, all } = await start();
    const { mac } = all[4];
    const typed = mac.toUpperCase().replaceAll(':', '-');
    expect(await traced('list_clients', { where: `mac=${typed}|${mac}` })).toEqual({
      result: [all[4]],
      asked: [`stat/sta/${mac}`],
    });
    const other = await traced('list_clients', { where: `mac=${mac}, is_wired=true` });
    expect(other.result).toEqual([]);
    const unknown = await traced('list_clients', { where: 'mac=02:00:00:99:99:99' });
    expect(unknown).toEqual({ result: [], asked: ['stat/sta/02:00:00:99:99:99'] });
  });

  it.each(['mac!=MAC', 'mac=MAC|nas', 'mac=MAC, wired_rate_mbps>1'])(
    'is not enough for %s',
    async (where) => {
      const { traced, all } = await start();
      const { asked } = await traced('list_clients', { where: where.replace('MAC', all[4].mac) });
      expect(asked).toEqual(['stat/sta']);
    },
  );

  it('is found by name without the list of connections or of devices', async () => {
    const { server, traced, all } = await start();
    const { mac, hostname, ap_name } = all[4];
    const { result, asked } = await traced('get_client_stats', { mac: hostname });
    expect([result.ap_name, asked]).toEqual([ap_name, ['list/user', `stat/sta/${mac}`]]);
    const { body } = await server.call('get_client_stats', { mac }, { as: 'wary' });
    expect(body.mac).toBe(mac);
    expect(JSON.stringify(body)).not.toContain(ap_name);
  });

  it('is looked up in the list if its route gives no connection', async () => {
    const { server, simulator, all } = await start();
    const [{ mac }, offline] = [all[4], '02:00:00:99:99:99'];
    const body = { meta: { rc: 'ok' }, data: [{ mac: offline }] };
    simulator.faults.add({ path: `stat/sta/${offline}`, status: 200, body });
    simulator.faults.add({ path: `stat/sta/${mac}`, status: 404 });
    expect(await server.run('list_clients', { where: `mac=${mac}|${offline}` })).toEqual([all[4]]);
    simulator.faults.add({ path: /stat\/sta$/, status: 404 });
    expect((await server.call('list_clients', { where: `mac=${mac}` })).ok).toBe(false);
  });
});

describe('devices', () => {
  it('come from the smallest route that has what is asked for', async () => {
    const { server, traced } = await start();
    const all = await server.run('list_devices');
    const { mac } = all[1];
    const one = await traced('list_devices', { where: { mac }, fields: ['ip'] });
    expect(one).toEqual({ result: [{ ip: all[1].ip }], asked: [`stat/device/${mac}`] });
    expect(await traced('list_devices', { fields: ['name', 'state'] })).toEqual({
      result: all.map(({ name, state }) => ({ name, state })),
      asked: ['stat/device-basic'],
    });
    for (const more of [{ sort: 'uptime' }, { where: 'ip present' }, { search: '192' }]) {
      const { asked } = await traced('list_devices', { fields: ['name'], ...more });
      expect(asked).toContain('stat/device');
    }
  });

  it('are neither repeated nor skipped between pages with few fields', async () => {
    const { server, simulator } = await start();
    const all = macsOf(await server.run('list_devices'));
    const page = (fields: string[], cursor?: string) =>
      server.run('list_devices', { fields, limit: 2, cursor });
    const { next_cursor } = await page(['mac', 'ip']);
    expect(macsOf((await page(['mac'], next_cursor)).result)).toEqual(all.slice(2, 4));

    const first = await page(['mac']);
    simulator.state.network.site.rows('device').shift();
    expect(macsOf((await page(['mac'], first.next_cursor)).result)).toEqual(all.slice(2, 4));
  });
});

describe('compact clients', () => {
  it('take one request for each page, and count the whole list', async () => {
    const { traced, all } = await start();
    const rows: object[] = [];
    for (let cursor; cursor !== null;) {
      const { result, asked } = await traced('list_clients', { compact: true, limit: 100, cursor });
      expect([result.total, asked.length]).toEqual([450, 1]);
      rows.push(...result.result);
      cursor = result.next_cursor;
    }
    expect(macsOf(rows)).toEqual(macsOf(all));
    expect(rows[0]).toMatchObject({ name: 'NAS', ip: all[0].ip, type: 'WIRED' });
  });

  it('skip no row when earlier ones leave between pages', async () => {
    const { server, simulator, all } = await start();
    const args = { compact: true, limit: 100 };
    const { next_cursor: cursor } = await server.run('list_clients', args);
    for (const mac of macsOf(all.slice(0, 5))) simulator.state.network.site.connections.delete(mac);
    const { result } = await server.run('list_clients', { ...args, cursor });
    expect(macsOf(result)).toEqual(macsOf(all.slice(100, 200)));
    expect((await server.call('list_clients', { cursor })).body.error).toMatch(/does not belong/);
  });

  it('are all read to search or sort, and filtered by the console for a MAC', async () => {
    const { server, traced, all } = await start();
    const last = all.at(-1);
    const searched = await traced('list_clients', { compact: true, search: last.hostname });
    expect([macsOf(searched.result), searched.asked.length]).toEqual([[last.mac], 3]);
    const found = await traced('list_clients', { compact: true, where: { mac: last.mac } });
    expect(found).toEqual({ result: searched.result, asked: [expect.stringContaining('filter=')] });
    const { body } = await server.call('list_clients', { compact: true, where: 'signal<-70' });
    expect(body.error).toMatch(/No row has the field 'signal'/);
  });

  it('lose no row after a page that the console cut short', async () => {
    const { server, simulator, all } = await start();
    const data = all.slice(200, 210).map(({ mac }) => ({ macAddress: mac }));
    const body = { offset: 200, count: 10, totalCount: 450, data };
    simulator.faults.add({ path: '/clients', skip: 1, times: 1, status: 200, body });
    const rows = await server.run('list_clients', { compact: true, limit: 1000 });
    expect(macsOf(rows)).toEqual(macsOf(all));
  });

  it("ask for the site's UUID again only once it is not found", async () => {
    const { server, simulator } = await start();
    const list = () => server.run('list_clients', { compact: true, limit: 1 });
    const asked = () => simulator.requests.filter(({ path }) => path.endsWith('/v1/sites')).length;
    await list();
    const before = asked();
    await list();
    expect(asked()).toBe(before);
    const { site } = simulator.state.network;
    Object.assign(site, { externalId: '00000000-0000-4000-8000-000000000000' });
    expect((await list()).total).toBe(450);
    expect(asked()).toBe(before + 1);
  });
});
