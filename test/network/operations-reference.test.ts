import { describe, expect, it } from 'vitest';
import { uuid } from '../../src/simulator/ids.js';
import { wire } from '../simulator/wire.js';
import { openApi } from '../support/openapi.js';
import { readReference, withoutReference } from '../support/reference.js';
import { LOGIN_ONLY } from '../support/server.js';
import { useSite } from './site.js';

const ROOT = '/proxy/network/integration/v1';
const order = { name: 'Crew', minutes: 60, down_kbps: 800, up_kbps: 200, data_limit_mb: 9 };

describe.skipIf(withoutReference).each([
  [9, 'network-9'],
  [10, 'network'],
] as const)("Network %i against Ubiquiti's document", (profile, document) => {
  const site = useSite(profile);

  it('our requests are valid', async () => {
    await site.undo(await site.run('create_vouchers', order));
    const newer = ['list_switch_groups', 'list_pending_devices', 'list_countries'];
    for (const tool of profile > 9 ? [...newer, 'list_application_usage'] : [])
      await site.run(tool);
    const sent = site.server.simulator.requests.filter(({ path }) => path.startsWith(ROOT));
    const ours = sent.filter(({ path }) => profile > 9 || path.includes('hotspot'));
    expect(new Set(ours.map(({ method }) => method))).toEqual(new Set(['GET', 'POST', 'DELETE']));
    const api = openApi(document);
    expect(ours.flatMap((request) => api.checkRequest(request))).toEqual([]);
  });
});

describe.skipIf(withoutReference)("the simulator against Ubiquiti's document", async () => {
  const { send, official, site } = await wire();

  it('its replies are valid', async () => {
    const api = openApi('network');
    const faults: string[] = [];
    const ask = async (method, path, body?) => {
      const reply = await send(method, path, body);
      faults.push(...api.checkReply({ method, path, ...reply }));
      return reply.body;
    };
    const vouchers = `${official}/hotspot/vouchers`;
    const made = await ask('POST', vouchers, { name: 'Crew', timeLimitMinutes: 60, count: 2 });
    await ask('GET', `${vouchers}/${made.vouchers[0].id}`);
    await ask('DELETE', `${vouchers}/${made.vouchers[0].id}`);

    const aggregate = { port_idx: 11, op_mode: 'aggregate', aggregate_members: [11, 12] };
    site.find('device', 'Core Switch', 'name')!.port_overrides = [aggregate];
    const outside = ['pending-devices', 'countries', 'dpi/applications', 'dpi/categories'];
    const lists = [vouchers, `${official}/switching/lags`, ...outside.map((it) => `${ROOT}/${it}`)];
    for (const path of lists) expect((await ask('GET', path)).data, path).not.toEqual([]);
    expect(faults).toEqual([]);
  });
});

describe.skipIf(withoutReference)('stacks and MC-LAG domains as the document has them', () => {
  const site = useSite();

  it('are listed with their members', async () => {
    const members = ['Core Switch', 'Workshop Switch'].map((name) => ({
      deviceId: uuid(site.row('device', name)._id),
    }));
    const peers = ['TOP', 'BOTTOM'].map((role, index) => ({
      ...members[index],
      role,
      linkPortIdxs: [7],
    }));
    const group = {
      id: uuid('group'),
      name: 'Rack',
      lags: [],
      metadata: { origin: 'USER_DEFINED' },
    };
    const groups = {
      'switch-stacks': { ...group, members },
      'mc-lag-domains': { ...group, peers },
    };
    const api = openApi('network');
    for (const [table, row] of Object.entries(groups)) {
      const path = `${ROOT}/sites/a/switching/${table}/b`;
      expect(api.checkReply({ method: 'GET', path, body: row })).toEqual([]);
      site.state().rows(table).push(row);
    }
    expect(await site.run('list_switch_groups')).toMatchObject([
      { kind: 'stack', members: [{ device: 'Core Switch' }, { device: 'Workshop Switch' }] },
      { kind: 'mc_lag', members: [{ device: 'Core Switch', role: 'TOP' }, { role: 'BOTTOM' }] },
    ]);
  });
});

describe.skipIf(withoutReference)('recorded replies', () => {
  const site = useSite(10, { env: LOGIN_ONLY });
  const replay = (path, file) =>
    site.server.simulator.faults.add({
      path,
      status: 200,
      body: readReference('unifi', 'recorded', 'network', `${file}.json`),
    });

  it('give vouchers, sites, channels and the dashboard', async () => {
    replay('stat/voucher', 'stat-voucher.aiounifi');
    replay('self/sites', 'self-sites.abl030');
    replay('current-channel', 'stat-current-channel.abl030');
    replay('aggregated-dashboard', 'v2-aggregated-dashboard.lexfrei');
    expect(await site.run('list_vouchers')).toMatchObject([
      { authorizedGuestCount: 2, createdAt: '2021-12-01T07:13:38+00:00' },
      { timeLimitMinutes: 480, rxRateLimitKbps: 5000, txRateLimitKbps: 2000, expired: false },
    ]);
    expect(await site.run('list_sites')).toMatchObject([{ name: 'Default' }]);
    expect((await site.run('get_allowed_channels')).channels_na_dfs).toContain(52);
    expect(await site.run('get_dashboard')).toHaveProperty('wifi_channels');
  });

  it('give ports, outlets and the topology', async () => {
    replay('stat/device', 'stat-device.aiounifi');
    const ports = await site.run('list_switch_ports', { device_mac: 'Switch 8' });
    expect(ports[1]).toMatchObject({ port_idx: 2, is_uplink: true, 'rx_bytes-r': 240_953 });
    expect(await site.run('list_outlets')).toContainEqual(
      expect.objectContaining({ name: 'USB Outlet 1', relay_state: true }),
    );
    const { nodes } = await site.run('get_topology', { root: 'USG', clients: false });
    expect(nodes.map(({ name }) => name)).toEqual([
      'USG',
      'Switch 8',
      'Switch 16',
      'ACCESS POINT AC PRO',
    ]);
  });
});
