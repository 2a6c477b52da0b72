import { beforeAll, describe, expect, it } from 'vitest';
import { withOwnNames } from '../../src/tools/args/arg-names.js';
import { Catalogue } from '../../src/tools/catalogue/catalogue.js';
import { eventually } from '../support/eventually.js';
import { useResetServer } from '../support/reset-server.js';

const HOUR = 3_600_000;
const resetServer = useResetServer();
const start = async () => {
  const server = await resetServer({
    env: { UNIFI_SITE: '*', MCP_UNIFI_DEFAULT_CONTROLLER: 'default/default' },
    simulator: { sites: ['north'], clients: 40 },
    tokens: { wary: 'network|!network/list_devices' },
  });
  const [site, north] = server.simulator.state.network.sites;
  const sent = (part: string) =>
    server.simulator.requests.filter(({ path }) => path.includes(part));
  const errorOf = async (tool, args, options?) =>
    (await server.call(tool, args, options)).body.error;
  return { server, site: site!, north: north!, sent, errorOf };
};

describe('where and sort', () => {
  it('apply before paging, across controllers, and bind the cursor', async () => {
    const { server, errorOf } = await start();
    const all = await server.run('list_clients', { controller: '*' });
    const weak = all.filter(({ signal }) => signal < -55).map(({ signal }) => signal);
    const args = { controller: '*', where: { signal: { lt: -55 } }, sort: '-signal', limit: 7 };
    const pages = [await server.run('list_clients', args)];
    while (pages.at(-1).next_cursor)
      pages.push(await server.run('list_clients', { ...args, cursor: pages.at(-1).next_cursor }));

    expect(pages.length).toBeGreaterThan(1);
    expect(pages.flatMap(({ result }) => result).map(({ signal }) => signal)).toEqual(
      weak.sort((a, b) => b - a),
    );
    const cursor = pages[0].next_cursor;
    expect(await errorOf('list_clients', { ...args, sort: 'signal', cursor })).toMatch(
      /cursor does not belong/,
    );
  });

  it('name the nearest field, and take one that no row has just now', async () => {
    const { server, errorOf } = await start();
    expect(await errorOf('list_clients', { where: 'signl<-70' })).toMatch(/Did you mean 'signal'/);
    expect(await errorOf('list_clients', { sort: 'apName' })).toMatch(/Did you mean 'ap_name'/);
    expect(await server.run('list_known_clients', { where: 'blocked=true, name=nobody' })).toEqual(
      [],
    );
  });

  it('tell nothing of a secret, and keep a guess out of the audit log', async () => {
    const { server, site, errorOf } = await start();
    const { x_passphrase } = site.rows('wlanconf').find((wlan) => wlan.x_passphrase)!;
    for (const where of [
      { x_passphrase },
      `x_passphrase=${String(x_passphrase)}`,
      { x_passphrase: { in: [x_passphrase] } },
      'x_passphrase>a',
    ]) {
      expect(await errorOf('list_wlans', { where })).toBe(
        "'x_passphrase' is a secret, so where can only test if it is present.",
      );
      expect(JSON.stringify(server.lastAuditEntry())).not.toContain(x_passphrase);
    }
    expect(await server.run('list_wlans', { where: 'x_passphrase present' })).not.toEqual([]);
    const order = async (sort) =>
      (await server.run('list_wlans', { sort })).map(({ name }) => name);
    expect(await order('-x_passphrase')).toEqual(await order('x_passphrase'));
  });

  it('show the fields that they go by, unless others are asked for', async () => {
    const { server } = await start();
    const args = { where: 'channel>0', sort: '-download_bytes', limit: 1 };
    const [top] = (await server.run('list_clients', args)).result;
    const wireless = await server.run('list_clients', { where: args.where, fields: ['tx_bytes'] });
    expect(top.download_bytes).toBe(Math.max(...wireless.map(({ tx_bytes }) => tx_bytes)));
    expect([top.channel > 0, 'channel' in wireless[0]]).toEqual([true, false]);
    const { result } = await server.run('list_clients', { ...args, fields: ['download_bytes'] });
    expect(result).toEqual([{ download_bytes: top.download_bytes }]);
  });

  it('see the whole of a ranking or a log, and count what matches', async () => {
    const { server } = await start();
    const all = await server.run('list_top_talkers', { limit: 100 });
    const { result } = await server.run('list_top_talkers', { sort: 'total_bytes', limit: 1 });
    expect(result).toEqual([all.at(-1)]);
    const { events } = await server.run('list_events');
    const { key } = events.at(-1);
    const total = events.filter((event) => event.key === key).length;
    expect(await server.run('list_events', { where: { key }, limit: 1 })).toMatchObject({
      total,
      events: [{ key }],
    });
  });

  it('say so when only part of a list was read', async () => {
    const { server } = await start();
    server.simulator.faults.add({ path: '/s/north/stat/sta', status: 400 });
    const { complete, note } = await server.run('list_clients', {
      controller: '*',
      sort: 'signal',
    });
    expect([complete, note]).toEqual([false, expect.stringMatching(/Only the 40 rows .* sorted/)]);
  });
});

it('diagnoses every site in one call', async () => {
  const { server, north } = await start();
  north.find('device', 'Gateway', 'name')!.state = 0;
  const args = { controller: '*', where: 'severity=critical' };
  const { findings, controllers } = await server.run('diagnose_site', args);
  expect(findings).toMatchObject([{ id: 'device.offline', controller: 'default/north' }]);
  expect(controllers.map(({ verdict }) => verdict)).toEqual(['degraded', 'critical']);
});

describe('from and to', () => {
  it("go to each console in its site's zone", async () => {
    const { server, site, north, sent } = await start();
    [site.timeZone, north.timeZone] = ['Asia/Kolkata', 'America/New_York'];
    const day = { from: '1 Jan 2026', to: '1 Jan 2026' };
    const { controllers } = await server.run('list_events', { controller: '*', ...day });
    expect(controllers.map(({ window }) => window)).toEqual([
      { hours: 24, from: '2026-01-01T00:00:00+05:30', to: '2026-01-01T23:59:59.999+05:30' },
      { hours: 24, from: '2026-01-01T00:00:00-05:00', to: '2026-01-01T23:59:59.999-05:00' },
    ]);
    expect(sent('north/system-log').at(-1)!.body).toMatchObject({
      timestampFrom: Date.parse('2026-01-01T05:00Z'),
      timestampTo: Date.parse('2026-01-02T05:00Z') - 1,
    });
  });

  it.each([
    'list_camera_events',
    'list_access_events',
    'get_client_sessions',
    'list_traffic_flows',
  ])('keep the rows of %s that lie between them', async (tool) => {
    const { server } = await start();
    const timesFor = async (args) => {
      const reply = await server.run(tool, { limit: 1000, ...args });
      return (reply.result ?? reply).map((row) =>
        Date.parse(row.assoc_time_iso ?? row.timestamp_iso ?? row.time_iso ?? row.time),
      );
    };
    const all = await timesFor({});
    const [from, to] = [all.at(-2), all[1]];
    const between = all.filter((time) => time >= from && time <= to);
    expect(between.length).toBeLessThan(all.length);
    expect(
      await timesFor({ from: new Date(from).toISOString(), to: new Date(to).toISOString() }),
    ).toEqual(between);
  });

  it("include a month's last day, and not the next month's first", async () => {
    const { server } = await start();
    const { result } = await server.run('get_usage_history', {
      from: 'last month',
      to: 'last month',
      interval: 'daily',
    });
    const today = new Date();
    const lastDay = new Date(Date.UTC(today.getUTCFullYear(), today.getUTCMonth(), 0));
    expect([result.length, result.at(-1).time]).toEqual([lastDay.getUTCDate(), lastDay.getTime()]);
  });

  it('say when the console has only part of the period', async () => {
    const { server, site } = await start();
    const time = Date.now() - HOUR;
    const body = { meta: { rc: 'ok' }, data: [{ time, 'wan-rx_bytes': 5 }] };
    server.simulator.faults.add({ path: `${site.name}/stat/report`, status: 200, body });
    expect(await server.run('get_usage_history', { from: 'last month' })).toMatchObject({
      complete: false,
      totals: { wan_download_bytes: 5 },
    });
  });

  it('are asked for where a condition on the time would see only the last day', async () => {
    const { server, errorOf } = await start();
    for (const [tool, where] of [
      ['list_access_events', 'timestamp<3d'],
      ['list_events', 'time>last week'],
      ['get_timeline', 'time>last week'],
    ])
      expect(await errorOf(tool, { where })).toMatch(/from'? and '?to/);
    const older = { where: 'timestamp<3d', hours_back: 200 };
    expect((await server.run('list_access_events', older)).length).toBeGreaterThan(0);
    expect(await server.run('list_known_clients', { where: 'last_seen<3d' })).not.toEqual([]);
  });

  it('are refused if they are unclear', async () => {
    const { site, errorOf } = await start();
    expect(await errorOf('list_events', { controller: '*', from: '01/02/2026' })).toMatch(
      /ambiguous/,
    );
    expect(await errorOf('list_events', { from: 'today', hours: 2 })).toMatch(/'hours' or 'from'/);
    site.timeZone = '';
    expect(await errorOf('list_events', { from: 'tomorrow' })).toMatch(/future|time zone/);
  });
});

describe('names', () => {
  it('take no request where the rows hold them', async () => {
    const { server, sent } = await start();
    const clients = await server.run('list_clients');
    expect(
      clients.filter(({ ap_name, sw_name }) => /AP|Switch/.test(ap_name ?? sw_name)),
    ).toHaveLength(40);
    expect(sent('/stat/')).toHaveLength(1);
  });

  it('are read for a row that names another device than its own', async () => {
    const { server, site } = await start();
    for (const client of site.connections.values())
      Object.assign(client, { last_uplink_mac: '02:00:00:99:99:99', last_uplink_name: 'Former' });
    const clients = await server.run('list_clients');
    expect(clients.find(({ ap_mac }) => ap_mac).ap_name).toMatch(/AP/);
  });

  it('are read while the clients are to filter by, since a row may hold a former one', async () => {
    const { server, site, sent } = await start();
    site.find('device', 'Studio AP', 'name')!.name = 'Attic';
    const until = eventually(() => expect(sent('device-basic')).toHaveLength(1));
    server.simulator.faults.add({ path: 'stat/sta', until });
    const [client] = await server.run('list_clients', { where: 'ap_name=Attic' });
    expect([client.ap_name, sent('/stat/').length]).toEqual(['Attic', 2]);
  });

  it('are not read where no reference is shown', async () => {
    const { server, sent } = await start();
    await server.run('list_clients', { fields: ['ip'], where: 'ap_mac present' });
    expect(sent('stat/device')).toEqual([]);
  });

  it('can be filtered by, searched and selected', async () => {
    const { server } = await start();
    const all = await server.run('list_clients');
    const { ap_name, ap_mac } = all.find((client) => client.ap_name);
    const there = all.filter((client) => client.ap_mac === ap_mac);
    expect(await server.run('list_clients', { search: ap_name })).toEqual(there);
    expect(await server.run('list_clients', { where: { ap_name }, fields: ['ap_name'] })).toEqual(
      there.map(() => ({ ap_mac, ap_name })),
    );
  });

  it("stay hidden from a caller who is denied them, though another's reply is cached", async () => {
    const { server, errorOf } = await start();
    const { ap_name } = (await server.run('list_clients')).find((client) => client.ap_name);
    const as = { as: 'wary' };
    expect(JSON.stringify(await server.run('list_clients', {}, as))).not.toContain(ap_name);
    expect(await errorOf('list_clients', { where: { ap_name } }, as)).toMatch(/may not list them/);
  });

  it('are left out if their lookup fails, and then cannot be filtered by', async () => {
    const { server, site, errorOf } = await start();
    for (const client of site.connections.values()) delete client.last_uplink_name;
    server.simulator.faults.add({ path: 'device-basic', status: 400 });
    const clients = await server.run('list_clients');
    expect([clients.length, clients.some((client) => 'ap_name' in client)]).toEqual([40, false]);
    expect(await errorOf('list_clients', { where: 'ap_name absent' })).toMatch(/could not be read/);
  });

  it('are not written back with a record that was read', async () => {
    const { server, site } = await start();
    const [{ _id, target_devices }] = await server.run('list_traffic_rules');
    expect(target_devices[0].network_name).toBeDefined();
    await server.run('update_traffic_rule', {
      rule_id: _id,
      updates: { target_devices, description: 'New' },
    });
    const written = server.simulator.requests.filter(({ write }) => write);
    expect([written.length, site.name]).toEqual([1, 'default']);
    expect(JSON.stringify(written)).not.toContain('network_name');
  });
});

it('adds no unit or direction where a figure has another meaning', async () => {
  const { server, site } = await start();
  const figures = { uplink: { tx_rate: 54_000 }, stat: { ap: { duration: 316_470_000 } } };
  Object.assign(site.find('device', 'Studio AP', 'name')!, figures);
  const where = 'name=Studio AP';
  expect(await server.run('list_devices', { where, fields: ['uplink', 'stat'] })).toEqual([
    figures,
  ]);
});

describe("an argument's other names", () => {
  let catalogue: Catalogue;
  beforeAll(async () => void (catalogue = (await start()).server.app.get(Catalogue)));

  it.each([
    ['restart_device', 'device_mac', 'mac'],
    ['rename_device', 'mac', 'device_mac'],
    ['block_client', 'client', 'mac'],
    ['diagnose_client', 'mac', 'client'],
    ['list_events', 'hours_back', 'hours'],
    ['list_access_events', 'hours', 'hours_back'],
    ['update_firewall_policy', 'id', 'policy'],
    ['delete_firewall_policy', 'policy_id', 'policy'],
    ['get_access_policy', 'policy', 'policy_id'],
    ['delete_dns_record', 'record_id', 'id'],
    ['delete_port_forward', 'port_forward_id', 'forward_id'],
    ['get_snapshot', 'id', 'camera_id'],
    // These mean something else, and stay unknown.
    ['create_wlan', 'id', 'id'],
    ['list_motion_events', 'id', 'id'],
    ['get_client_sessions', 'device_mac', 'device_mac'],
    ['create_hotspot_package', 'hours_back', 'hours_back'],
    ['check_access', 'since', 'since'],
  ])('%s takes %s as %s', (tool, name, own) => {
    expect(withOwnNames(catalogue.find(tool)!, { [name]: 'x' })).toEqual({
      [own]: 'x',
    });
  });

  it('reach the audit log as the own name, also inside a set', async () => {
    const { server, site } = await start();
    const { mac } = site.rows('device')[1]!;
    await server.run('apply_changes', {
      changes: [{ tool: 'rename_device', arguments: { mac, name: 'Hall' } }],
    });
    expect(server.lastAuditEntry().args.changes[0].arguments).toMatchObject({ device_mac: mac });
    await server.call('get_device_stats', { device_mac: 'nothing' });
    expect(server.lastAuditEntry().args).toMatchObject({ mac: 'nothing' });
  });

  it('are an error if they differ or could mean two things', async () => {
    const { server, errorOf } = await start();
    expect((await server.call('list_events', { hours: 2, hours_back: '2' })).ok).toBe(true);
    expect(await errorOf('list_events', { hours: 2, hours_back: 3 })).toMatch(/different values/);
    expect(await errorOf('get_usage_history', { mac: 'NAS' })).toMatch(
      /'client_mac' or 'device_mac'/,
    );
  });
});
