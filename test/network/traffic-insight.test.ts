import { describe, expect, it } from 'vitest';
import { KEY_ONLY, LOGIN_ONLY } from '../support/server.js';
import { useSite } from './site.js';

const NAMED = ['vouchers', 'switch_ports', 'traffic_flows', 'neighbor_aps', 'sites'];

describe.each([9, 10, 11] as const)('on Network %i', (profile) => {
  describe.each([
    ['an API key', KEY_ONLY],
    ['a login', LOGIN_ONLY],
  ])('with only %s', (_, env) => {
    const site = useSite(profile, { env });

    it('the everyday lists need no arguments', async () => {
      for (const name of NAMED) {
        const reply = await site.run(`list_${name}`);
        expect((reply.result ?? reply).length, name).toBeGreaterThan(0);
      }
      expect((await site.run('get_topology')).nodes).toHaveLength(26);
    });

    it('names applications, or says why not', async () => {
      const { top_applications, note } = await site.run('list_traffic_flows');
      const isNamed = profile > 9 && env === KEY_ONLY;
      const youtube = top_applications.find(({ application_id }) => application_id === 112);
      expect(youtube.application).toBe(isNamed ? 'Youtube' : undefined);
      expect(note ?? '').toMatch(isNamed ? /^$/ : /API key and Network 10/);
    });
  });
});

describe('flows and usage', () => {
  const site = useSite();
  const answer = (path, body, status = 200) =>
    site.server.simulator.faults.add({ path, status, body });

  it('lists allowed and blocked flows, latest first, and narrows them', async () => {
    const { result, complete } = await site.run('list_traffic_flows');
    expect(complete).toBe(true);
    expect(new Set(result.map(({ action }) => action))).toEqual(new Set(['allowed', 'blocked']));
    expect(result).toEqual(result.toSorted((a, b) => b.time - a.time));
    const narrowed = async (args) => (await site.run('list_traffic_flows', args)).result;
    expect(await narrowed({ action: 'Blocked' })).toHaveLength(2);
    expect(await narrowed({ matching: 'port sweep', hours: 72 })).toHaveLength(1);
    expect(await narrowed({ client_mac: ' Maya-Laptop' })).toMatchObject([
      { source: { client_name: 'maya-laptop' } },
    ]);
  });

  it('marks flows that the console holds more of, and tells absence from failure', async () => {
    let remove = answer('traffic-flows', { data: [{ id: 'a' }], total_element_count: 4000 });
    expect(await site.run('list_traffic_flows')).toMatchObject({ complete: false });
    remove();
    remove = answer('traffic-flows', {}, 404);
    expect(await site.error('list_traffic_flows')).toContain('keeps no traffic flows');
    remove();
    answer('traffic-flows', {});
    expect(await site.error('list_traffic_flows')).toContain('holds no list');
  });

  it("ranks applications, the site's and one client's", async () => {
    const all = await site.run('list_application_usage');
    expect(all).toEqual(all.toSorted((a, b) => b.total_bytes - a.total_bytes));
    expect(all).toContainEqual(
      expect.objectContaining({ application: 'SSL/TLS', category: 'Network protocols' }),
    );
    const own = await site.run('list_application_usage', { client_mac: 'NAS' });
    expect(own[0].total_bytes).toBeLessThan(all.at(-1).total_bytes);
    answer(/traffic$/, {});
    expect(await site.error('list_application_usage')).toContain('holds no list');
    expect(await site.run('list_traffic_flows')).toMatchObject({
      complete: true,
      note: expect.stringContaining('top applications could not be read'),
    });
  });

  it('sums flows up, and lists the catalogues', async () => {
    expect(await site.run('get_flow_summary')).toMatchObject({
      blocked_count_by_risk: { high: 3 },
      top_all_traffic_by_application: [{ application: 'Youtube' }, {}, {}],
    });
    expect(await site.run('list_dpi_catalog', { search: 'youtube' })).toEqual([
      { id: 262_256, name: 'Youtube' },
    ]);
    expect(await site.run('list_dpi_catalog', { kind: 'categories' })).toHaveLength(2);
    expect(await site.run('list_countries')).toContainEqual({ code: 'JP', name: 'Japan' });
  });

  it.each([
    [{}, 'hourly', 'wan-rx_bytes'],
    [{ hours: 2, client_mac: 'maya-laptop' }, '5minutes', 'rx_bytes'],
    [{ hours: 720, device_mac: 'Lobby AP' }, 'daily', 'bytes'],
    [{ device_mac: 'Gateway', interval: '5minutes' }, '5minutes', 'wan-tx_bytes'],
  ])('totals the history of %j', async (args, interval, counter) => {
    const history = await site.run('get_usage_history', { ...args, limit: 1000 });
    expect(history.interval).toBe(interval);
    expect(history.result.length).toBeGreaterThan(20);
    expect(history.totals[counter]).toBe(
      history.result.reduce((sum, row) => sum + row[counter], 0),
    );
  });

  it("takes no other client's history for this one's", async () => {
    const { mac } = site.row('user', 'NAS');
    const data = [mac, 'ff:ff:ff:00:00:00'].map((user) => ({ user, time: 1, rx_bytes: 7 }));
    answer('stat/report', { meta: { rc: 'ok' }, data });
    expect((await site.run('get_usage_history', { client_mac: mac })).totals).toEqual({
      rx_bytes: 7,
    });
    expect(await site.error('get_usage_history', { device_mac: 'Core Switch' })).toContain(
      'neither',
    );
  });

  it('names the sections of a dashboard that do not fit', async () => {
    expect(await site.run('get_dashboard')).toHaveProperty('most_active_clients');
    answer('aggregated-dashboard', { wifi_activity: Array(50_000).fill(1), wifi_channels: [6] });
    expect(await site.run('get_dashboard')).toMatchObject({
      wifi_channels: [6],
      complete: false,
      omitted: ['wifi_activity'],
    });
    expect(await site.error('get_dashboard', { sections: ['wifi'] })).toContain('wifi_channels');
  });

  it('lists each neighbour once, as its loudest sighting', async () => {
    const data = [-80, -61, -75].map((signal, n) => ({
      bssid: n < 2 ? 'a' : 'b',
      signal,
      ap_mac: n,
    }));
    answer('rogueap', { meta: { rc: 'ok' }, data });
    expect(await site.run('list_neighbor_aps')).toEqual([
      { bssid: 'a', signal: -61, signal_dbm: -61, ap_mac: 1, heard_by: 2 },
      { bssid: 'b', signal: -75, signal_dbm: -75, ap_mac: 2, heard_by: 1 },
    ]);
  });

  it('shows allowed channels, and a scan once there is one', async () => {
    expect((await site.run('get_allowed_channels')).channels_ng).toHaveLength(11);
    const device = 'Lobby AP';
    expect((await site.run('get_rf_scan', { device_mac: device })).note).toContain('start_rf_scan');
    await site.run('start_rf_scan', { device_mac: device });
    expect((await site.run('get_rf_scan', { device_mac: device })).result[0]).toMatchObject({
      radio: 'ng',
      channel: 1,
      utilization: expect.any(Number),
    });
    expect(await site.refusal('start_rf_scan', { device_mac: 'Gateway' })).toContain(
      'no Wi-Fi radios',
    );
  });
});
