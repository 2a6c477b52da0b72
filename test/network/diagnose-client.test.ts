import { describe, expect, it } from 'vitest';
import { parseGrants } from '../../src/auth/grants.js';
import { LOCAL_OPERATOR } from '../../src/auth/local-operator.js';
import { Dispatcher } from '../../src/tools/dispatch/dispatcher.js';
import { readReference, withoutReference } from '../support/reference.js';
import { useSite } from './site.js';

const site = useSite(10, { simulator: { troubled: true, clients: 300 } });
const diagnose = (client: string) => site.run('diagnose_client', { client });
const faultsIn = ({ findings }: any) =>
  findings.filter(({ severity }) => severity !== 'info').map(({ id }) => id);
const user = (hostname: string) => site.row('user', hostname, 'hostname');
const connection = (hostname: string) => site.state().connections.get(user(hostname).mac)!;

/** Runs `work` while a record has these fields. */
async function having<T>(record: object, fields: object, work: () => Promise<T>): Promise<T> {
  const before = Object.fromEntries(Object.keys(fields).map((key) => [key, record[key]]));
  Object.assign(record, fields);
  return work().finally(() => Object.assign(record, before));
}

async function without(denied: string[], tool: string, args: object): Promise<any> {
  const grants = parseGrants(['*', ...denied.map((name) => `!*/${name}`)].join('|'));
  const caller = { ...LOCAL_OPERATOR, grants };
  return (await site.server.app.get(Dispatcher).call({ caller, tool, args })).value;
}

async function expectCallsToWork({ findings }: any) {
  const sent = await site.writesOf(async () => {
    for (const { tool, args } of findings.flatMap(({ next = [] }) => next)) {
      const { ok, body } = await site.server.call(tool, args);
      expect(ok, `${tool}: ${body.error}`).toBe(true);
    }
  });
  expect(sent).toEqual([]);
}

describe('diagnose_client', () => {
  it("tells a slow laptop's story from its side, in the site's time", async () => {
    site.state().timeZone = 'Asia/Kolkata';
    const report = await diagnose('Jonas Laptop');
    expect(report.summary).toBe('jonas-laptop is online. Its signal is weak, at -78 dBm.');
    expect(report.connection).toMatchObject({
      device: { name: 'Floor 2 AP 3' },
      since: expect.stringMatching(/T\d\d:\d\d:\d\d\+05:30$/),
      download_link_mbps: 29,
      upload_link_mbps: 17,
      download_retries_pct: 38,
      path_to_gateway: [
        'Floor 2 AP 3',
        'Floor 2 Switch',
        'Floor 1 Switch',
        'Core Switch',
        'Gateway',
      ],
    });
    expect(Date.parse(report.connection.since) / 1000).toBe(connection('jonas-laptop').assoc_time);
    expect(report.history).toMatchObject({ disconnects: 7, quick_reconnects: 7, roams: 0 });
  });

  it.each([
    ['NAS', 'healthy', []],
    ['jonas-laptop', 'degraded', ['wifi.weak_signal', 'wifi.retries', 'client.drops']],
    ['maya-phone', 'degraded', ['wifi.roaming']],
    ['priya-workstation', 'degraded', ['link.errors']],
    ['yard-camera', 'degraded', ['link.flapping', 'client.drops']],
    ['meeting-room-tv', 'degraded', ['speed_limit']],
    ['laser-cutter', 'degraded', ['address.conflict']],
    ['kitchen-speaker', 'critical', ['address.none', 'wifi.busy_channel']],
    ['visitor-laptop', 'blocked', ['blocked.portal']],
    ['courier-phone', 'blocked', ['blocked.client']],
    ['old-laptop', 'offline', []],
  ])('finds %s %s, with calls that work and change nothing', async (name, verdict, faults) => {
    const report = await diagnose(name);
    expect([report.verdict, faultsIn(report)]).toEqual([verdict, faults]);
    expect(JSON.stringify(report).length).toBeLessThan(3500);
    await expectCallsToWork(report);
  });

  it('takes any spelling, and the last address of a client that has left', async () => {
    for (const typed of [' nas ', '02-00-00-01-00-01', '0200.0001.0001', '192.168.1.20 ']) {
      expect((await diagnose(typed)).client.name, typed).toBe('NAS');
    }
    expect(await diagnose('192.168.10.180')).toMatchObject({
      client: { name: 'old-laptop', online: false },
      last_connection: { device: { name: 'Studio AP' }, ssid: 'Harbour' },
      address: { network: 'Staff', vlan: 10 },
    });
    const errorOf = (client: string) => site.error('diagnose_client', { client });
    expect(await errorOf('jonas')).toContain('jonas-laptop');
    expect(await errorOf('AA:BB:CC:00:00:01')).toContain('No client has the MAC');
    expect(await errorOf('192.168.10.250')).toContain('No client uses');
    expect(await errorOf('192.168.20.114')).toContain('fits 2 records');
  });

  it('points from an old private MAC to the new one', async () => {
    const named = { name: 'Old phone', hostname: 'maya-phone' };
    const report = await having(user('old-laptop'), named, () => diagnose('Old phone'));
    expect(report.findings).toMatchObject([
      { id: 'client.new_mac', observed: expect.stringContaining('02:00:00:01:00:05 (online now)') },
    ]);
  });

  it.each(['jonas-laptop', 'old-laptop'])('reads each list once for %s', async (name) => {
    const seen = new Set(site.server.simulator.requests);
    await diagnose(name);
    const paths = site.server.simulator.requests
      .filter((request) => !seen.has(request) && !request.path.includes('system-log'))
      .map(({ path }) => path);
    expect(paths.filter((path, index) => paths.indexOf(path) < index)).toEqual([]);
  });

  it.each([
    ['device', 'Studio AP', { state: 0 }, 'device.offline'],
    ['wlanconf', 'Harbour', { enabled: false }, 'wifi.disabled'],
    [
      'wlanconf',
      'Harbour',
      { mac_filter_enabled: true, mac_filter_policy: 'allow' },
      'blocked.mac_filter',
    ],
  ])('explains an absence by %s %s with %j', async (table, name, fields, fault) => {
    const report = await having(site.row(table, name), fields, () => diagnose('old-laptop'));
    expect(faultsIn(report)).toEqual([fault]);
    await expectCallsToWork(report);
  });

  it('finds the disabled port of a wired client that has left', async () => {
    const { mac } = site.row('device', 'Workshop Switch');
    const wired = { is_wired: true, last_uplink_mac: mac, last_uplink_remote_port: 7 };
    await having(user('old-laptop'), wired, async () => {
      expect(faultsIn(await diagnose('old-laptop'))).toEqual(['port.no_link']);
      const change = await site.run('set_port_state', {
        device_mac: mac,
        port_idx: 7,
        enable: false,
      });
      const report = await diagnose('old-laptop');
      expect(faultsIn(report)).toEqual(['port.disabled']);
      await expectCallsToWork(report);
      await site.undo(change);
    });
  });

  it.each([
    [{ ip: '192.168.1.77' }, 'address.not_reserved'],
    [{ ip: '192.168.0.77' }, 'address.wrong_subnet'],
  ])('finds the fault in %j', async (fields, fault) => {
    expect(faultsIn(await having(connection('nas'), fields, () => diagnose('NAS')))).toEqual([
      fault,
    ]);
  });

  it('finds the port that keeps a VLAN from the gateway', async () => {
    const trunk = { device_mac: 'Core Switch', port_idx: 3, tagged_networks: ['Staff'] };
    const change = await site.run('update_switch_port', trunk);
    const { summary } = await diagnose('kitchen-speaker');
    await site.undo(change);
    expect(summary).toContain(
      "Core Switch port 3, on its way to the gateway, does not carry 'IoT'",
    );
  });

  it('stays under 6 KB when every link on the way is bad', async () => {
    const bad = { full_duplex: false, rx_errors: 9e6, link_down_count: 9e4 };
    const data = site
      .state()
      .rows('device')
      .map((device: any) => ({
        ...device,
        name: `${device.name} in the east wing`,
        port_table: device.port_table?.map((port) => ({ ...port, ...bad })),
      }));
    site.server.simulator.faults.add({ path: 'stat/device', status: 200, body: { data } });
    const report = await diagnose('jonas-laptop');
    expect(report.findings_not_shown).toEqual(['wan.outages']);
    expect(JSON.stringify(report).length).toBeLessThan(6000);
  });

  it('finds a slow uplink further along the way', async () => {
    const ap_mac = site.row('device', 'Workshop AP').mac;
    const report = await having(connection('maya-laptop'), { ap_mac }, () =>
      diagnose('maya-laptop'),
    );
    expect(report.summary).toContain('Core Switch port 24 (to Workshop Switch) runs at 100 Mbit/s');
  });

  it("asks the model about the network's own DNS server, and notices if that is off", async () => {
    const dns = { dhcpd_dns_enabled: true, dhcpd_dns_1: '192.168.10.22' };
    await having(site.row('networkconf', 'IoT'), dns, async () => {
      const report = await diagnose('thermostat');
      expect([report.access.dns.verdict, faultsIn(report)]).toEqual(['blocked', ['blocked.dns']]);
      await expectCallsToWork(report);
    });
    await having(site.row('networkconf', 'Staff'), dns, async () => {
      const report = await having(user('printer'), { blocked: true }, () =>
        diagnose('maya-laptop'),
      );
      expect(faultsIn(report)).toContain('dns.server_offline');
    });
  });

  it('names the policy that cuts the internet, and the one that limits the speed', async () => {
    const policy = {
      name: 'Grounded',
      targets: ['maya-laptop'],
      block_internet: true,
      upload_kbps: 500,
    };
    const change = await site.run('create_object_policy', policy);
    const report = await diagnose('maya-laptop');
    await expectCallsToWork(report);
    await site.undo(change);
    expect(report).toMatchObject({
      verdict: 'blocked',
      access: { internet: { verdict: 'blocked', decided_by: { name: 'Grounded' } } },
      speed_limits: [{ type: 'object_policy', name: 'Grounded', upload_mbps: 0.5 }],
    });
  });

  it("finds the limits of a Wi-Fi and of a guest's pass, the lowest first", async () => {
    const group = site
      .state()
      .find('usergroup', site.row('wlanconf', 'Harbour Guest').usergroup_id)!;
    const pass = site.row('guest', user('visitor-phone').mac, 'mac');
    const report = await having(group, { qos_rate_max_down: 20_000 }, () =>
      having(pass, { qos_rate_max_down: 1000 }, () => diagnose('visitor-phone')),
    );
    expect(report.speed_limits).toMatchObject([
      { type: 'guest_pass', download_mbps: 1 },
      { type: 'bandwidth_group', download_mbps: 20 },
    ]);
  });

  it('finds no fault in a rule on domains, but names it', async () => {
    const tv = () => diagnose('meeting-room-tv');
    const report = await having(site.row('qos-rules', 'TV limit'), { enabled: false }, tv);
    expect([report.verdict, report.access.internet.verdict]).toEqual(['healthy', 'filtered']);
    expect(report.findings[0].observed).toContain("'Block telemetry' may block more");
    const rule = site.row('trafficrules', 'Block telemetry', 'description');
    const unclear = await having(rule, { matching_target: 'NEW_KIND' }, tv);
    expect(unclear.summary).toContain('Not certain');
  });

  it('reads drops and roams from the events of earlier firmware', async () => {
    site.server.simulator.faults.add({ path: 'system-log', status: 404 });
    const body = { data: site.state().rows('event') };
    site.server.simulator.faults.add({ path: 'stat/event', status: 200, body });
    expect(faultsIn(await diagnose('maya-phone'))).toEqual(['wifi.roaming']);
    expect((await diagnose('yard-camera')).history.quick_reconnects).toBe(9);
  });

  it.each(['firewall-policies', 'qos-rules', 'system-log'])(
    'is not healthy without %s',
    async (path) => {
      site.server.simulator.faults.add({ path, status: 403 });
      const { verdict, not_read, connection } = await diagnose('NAS');
      expect([verdict, not_read.length, connection.port_idx]).toEqual(['unknown', 1, 6]);
    },
  );

  it.each([
    ['list_devices', 'jonas-laptop', '02:00:00:00:00:0e'],
    ['list_clients', 'jonas-laptop', '192.168.10.108'],
    ['list_qos_rules', 'meeting-room-tv', 'TV limit'],
    ['list_traffic_rules', 'meeting-room-tv', 'Block telemetry'],
    ['list_events', 'maya-phone', 'roamed'],
    ['list_switch_ports', 'priya-workstation', '184220'],
    ['get_device_radios', 'kitchen-speaker', '82% busy'],
    ['list_known_clients', 'old-laptop', '192.168.10.180'],
  ])('shows nothing of a denied %s', async (denied, client, secret) => {
    expect(JSON.stringify(await diagnose(client))).toContain(secret);
    const report = await without([denied], 'diagnose_client', { client });
    expect(JSON.stringify(report)).not.toContain(secret);
    expect(report.verdict).not.toBe('healthy');
  });
});

describe('diagnose_site', () => {
  it('finds each seeded fault, and suggests calls that work and change nothing', async () => {
    const report = await site.run('diagnose_site');
    expect(report.findings.map(({ id, subject }) => `${id} ${subject}`)).toEqual(
      expect.arrayContaining([
        'wifi.busy_channel Lobby AP',
        'wifi.overlapping_channels Lobby AP',
        'wifi.channel_width Lobby AP',
        'wifi.power Lobby AP',
        'wifi.overloaded Floor 1 AP 1',
        'wifi.very_weak_clients laptop-113, phone-206, tablet-299',
        'wan.outages Internet 1',
        'link.slow Core Switch port 24 (to Workshop Switch)',
        'link.errors Core Switch port 8 (to priya-workstation)',
        'link.flapping Core Switch port 9 (to yard-camera)',
        'dhcp.pool_low Campus',
      ]),
    );
    await expectCallsToWork(report);
  });

  it('gives a client with little room the same findings within 6 KB', async () => {
    const request = {
      caller: LOCAL_OPERATOR,
      tool: 'diagnose_site',
      args: {},
      maxPageBytes: 12_000,
    };
    const brief = async (): Promise<any> => {
      const { text } = await site.server.app.get(Dispatcher).call(request);
      expect(text.length).toBeLessThan(6000);
      return JSON.parse(text);
    };
    const { verdict, findings } = await site.run('diagnose_site');
    expect(await brief()).toMatchObject({
      verdict,
      findings: findings.map(({ id, inferred, next }) => ({ id, inferred, next })),
    });
    const outdated = site
      .state()
      .rows('device')
      .reduce((inner, device) => () => having(device, { upgradable: true }, inner), brief);
    expect((await outdated()).truncated).toMatchObject([{ rule: 'device.upgradable', total: 18 }]);
  });
});

describe('radios and ports', () => {
  it('shows the channel that auto has chosen, and none for a device that is offline', async () => {
    const fast = async () =>
      (await site.run('get_device_radios', { device_mac: 'Lobby AP' })).radios[1];
    expect(await fast()).toMatchObject({
      channel: 'auto',
      channel_in_use: 100,
      width_in_use_mhz: 80,
    });
    expect(
      (await having(site.row('device', 'Lobby AP'), { state: 0 }, fast)).channel_in_use,
    ).toBeNull();
    const change = await site.run('set_radio_channel', {
      device_mac: 'Lobby AP',
      band: '5g',
      channel: '44',
    });
    expect((await fast()).channel_in_use).toBe(44);
    await site.undo(change);
  });

  it('names the VLAN and what is plugged in, unless that is denied', async () => {
    const args = { device_mac: 'Core Switch' };
    const [uplink, toAccessPoint, , camera] = await site.run('list_switch_ports', args);
    expect(uplink.connected).toMatchObject([{ name: 'Gateway' }]);
    expect(toAccessPoint).toMatchObject({
      native_network: 'Default',
      vlan: 1,
      connected: [{ name: 'Studio AP' }],
    });
    expect(camera).toMatchObject({
      native_network: 'Cameras',
      vlan: 40,
      profile: 'Camera',
      connected: [{ name: 'front-door-camera' }],
    });
    const denied = await without(['list_clients', 'list_networks'], 'list_switch_ports', args);
    expect(JSON.stringify(denied)).not.toMatch(/front-door-camera|Cameras/);
  });
});

describe.skipIf(withoutReference)('recorded replies', () => {
  const replay = (path: string, file: string) => {
    const body = readReference('unifi', 'recorded', 'network', `${file}.json`);
    site.server.simulator.faults.add({ path: new RegExp(`${path}$`), status: 200, body });
  };

  it.each(['aiounifi', 'jtauschl', 'layertm'])(
    'raise no alarm on the devices of %s',
    async (source) => {
      replay('stat/device', `stat-device.${source}`);
      replay('stat/sta', 'stat-sta.aiounifi');
      const { findings } = await site.run('diagnose_site');
      expect(findings.filter(({ id }) => /^(wifi|link|dhcp)\./.test(id))).toEqual([]);
    },
  );

  it('give the figures of real clients and radios', async () => {
    replay('stat/device', 'stat-device.aiounifi');
    replay('stat/sta', 'stat-sta.aiounifi');
    const wireless = await diagnose('Client 1');
    expect(wireless.connection).toMatchObject({
      device: { name: 'ACCESS POINT AC PRO' },
      download_link_mbps: 216,
      download_retries_pct: 17,
      channel_busy_pct: 2,
      path_to_gateway: ['ACCESS POINT AC PRO', 'Switch 8', 'USG'],
    });
    const wired = await diagnose('camera-acccde123456');
    expect(wired.connection).toMatchObject({ port_idx: 3, link_mbps: 1000, port_errors: 0 });
    expect([...faultsIn(wireless), ...faultsIn(wired)]).toEqual([]);
    const { radios } = await site.run('get_device_radios', { device_mac: 'ACCESS POINT AC PRO' });
    expect(radios[1]).toMatchObject({ channel: 'auto', channel_in_use: 44, width_in_use_mhz: 40 });
    const ports = await site.run('list_switch_ports', { device_mac: 'Switch 16' });
    expect(ports[0].connected).toMatchObject([{ name: 'Switch 8' }]);
  });

  it('find no fault in an idle client of a recent console', async () => {
    replay('stat/sta', 'stat-sta.alco');
    const report = await diagnose('It');
    expect([report.connection.upload_link_mbps, faultsIn(report)]).toEqual([6, []]);
  });
});
