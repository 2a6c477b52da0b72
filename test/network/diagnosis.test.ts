import { beforeAll, describe, expect, it } from 'vitest';
import { useSite } from './site.js';

describe('diagnose_site', () => {
  const site = useSite();
  const diagnose = () => site.run('diagnose_site');
  const idsIn = ({ findings }: any) => findings.map(({ id }: any) => id);
  beforeAll(() => {
    for (const device of site.state().rows('device')) device.upgradable = false;
  });

  it('reports a recent alarm before threats that were blocked', async () => {
    const report = await diagnose();
    expect([report.verdict, ...idsIn(report)]).toEqual([
      'degraded',
      'alarms.active',
      'threats.detected',
    ]);
    expect(report.findings[0].observed[0].fact).toBe('1 entry');
    expect(report.rules_evaluated).toHaveLength(23);
  });

  it('is healthy only if every read that the firmware offers has worked', async () => {
    const { faults } = site.server.simulator;
    site.state().rows('system-log').length = 0;
    expect((await diagnose()).verdict).toBe('healthy');
    faults.add({ path: /system-log|traffic-flows/, status: 404 });
    expect((await diagnose()).verdict).toBe('healthy');
    faults.add({ path: 'stat/sta', status: 500 });
    const { verdict, not_evaluated, next } = await diagnose();
    expect([verdict, next[0].tool]).toEqual(['unknown', 'get_console_health']);
    expect(not_evaluated[0]).toMatchObject({ rule: 'wifi.weak_signal_clients' });
  });

  const withHealth = async (changed: Record<string, object>) => {
    const health = await site.run('get_site_health');
    const data = health.map((entry: any) => ({ ...entry, ...changed[entry.subsystem] }));
    site.server.simulator.faults.add({ path: 'stat/health', status: 200, body: { data } });
    return diagnose();
  };

  it('is degraded by a tunnel that is down', async () => {
    const tunnel = {
      _id: site.state().newId(),
      name: 'Branch',
      purpose: 'site-vpn',
      enabled: true,
    };
    site.state().rows('networkconf').push(tunnel);
    expect((await diagnose()).verdict).toBe('healthy');
    site.state().rows('unreachable-vpn').push({ _id: tunnel._id });
    const report = await diagnose();
    site.state().remove('networkconf', tunnel);
    expect(report.findings[0].observed[1].fact).toBe('1 of 1 site-to-site tunnels are inactive');
    expect([report.verdict, idsIn(report)[0]]).toEqual(['degraded', 'vpn.down']);
    expect((await site.server.call(report.next[0].tool, report.next[0].args)).ok).toBe(true);
  });

  it.each([
    ['wlan', 'unknown'],
    ['www', 'unknown'],
    ['vpn', 'healthy'],
  ])('names %s when the console does not know its state, and is %s', async (name, verdict) => {
    expect(await withHealth({ [name]: { status: 'unknown' } })).toMatchObject({
      verdict,
      summary: expect.stringContaining(`Not examined: ${name}.`),
    });
  });

  it('finds each fault, and suggests calls that work', async () => {
    site.row('device', 'Lobby AP').state = 0;
    site.row('device', 'Workshop AP').state = 5;
    site.row('device', 'Gateway').upgradable = true;
    site.row('device', 'Core Switch')['system-stats'] = { cpu: '97.5', mem: '90' };
    site.row('device', 'Workshop Switch')['system-stats'] = { cpu: '90', mem: '91' };
    const { mac } = site.row('device', 'Studio AP');
    const near = [...site.state().connections.values()].filter(({ ap_mac }) => ap_mac === mac);
    for (const connection of near.slice(0, 3)) connection.signal = -76;

    const report = await diagnose();
    expect(report.findings.map(({ id, subject }: any) => `${id} ${subject}`)).toEqual([
      'device.offline Lobby AP',
      'device.not_connected Workshop AP',
      'device.high_cpu Core Switch',
      'device.high_memory Workshop Switch',
      'health.subsystem_not_ok wlan',
      'wifi.weak_signal_clients Studio AP',
      'device.upgradable Gateway',
      'threats.detected intrusion detection',
    ]);
    for (const { tool, args } of report.findings.flatMap(({ next }: any) => next)) {
      expect((await site.server.call(tool, args)).ok).toBe(true);
    }
  });

  it('is critical without internet, and ignores the VPN warning', async () => {
    const data = [
      { subsystem: 'www', status: 'error' },
      { subsystem: 'vpn', status: 'warning' },
    ];
    site.server.simulator.faults.add({ path: 'stat/health', status: 200, body: { data } });
    const report = await diagnose();
    expect([report.verdict, idsIn(report)[0]]).toEqual(['critical', 'wan.down']);
    expect(idsIn(report)).not.toContain('health.subsystem_not_ok');
  });
});

describe('a large site in trouble', () => {
  const site = useSite(10, { simulator: { clients: 2000, devices: 200 } });

  it('gets replies below 48 KB that say what they left out', async () => {
    for (const [index, device] of site.state().rows('device').entries()) {
      const load = { cpu: '99', mem: '99' };
      Object.assign(device, { state: index % 3, upgradable: true, 'system-stats': load });
    }
    for (const connection of site.state().connections.values()) connection.signal = -80;
    const lists = ['clients', 'devices', 'events', 'top_talkers'].map((name) => `list_${name}`);
    for (const tool of ['diagnose_site', 'get_anomalies', 'get_client_sessions', ...lists]) {
      expect(JSON.stringify(await site.run(tool)).length, tool).toBeLessThan(48_000);
    }
    const restart = await site.preview('restart_device', { mac: 'Core Switch' });
    expect(JSON.stringify(restart).length).toBeLessThan(48_000);
    expect((await site.run('diagnose_site')).truncated).toContainEqual({
      rule: 'device.upgradable',
      shown: 10,
      total: 200,
    });
  });
});

describe('the console', () => {
  const site = useSite();
  const stateOf = async () => (await site.run('get_console_health')).state;

  it.each([
    ['healthy', { path: 'network/status', status: 500 }],
    ['network_app_starting', { path: '/proxy/network', status: 503 }],
    ['network_app_starting', { path: '/proxy/network', html: true }],
    ['network_app_down', { path: '/proxy/network', status: 502 }],
    ['network_app_down', { path: '/proxy/network', dropConnection: true }],
    ['credentials_invalid', { path: '/proxy/network', status: 401 }],
    ['unknown', { path: 'sysinfo', status: 401, body: { meta: { msg: 'api.err.NoSiteContext' } } }],
  ])('is %s with %j', async (state, fault) => {
    site.server.simulator.faults.add(fault);
    expect(await stateOf()).toBe(state);
  });

  it('describes itself even when its list of applications fails', async () => {
    expect((await site.run('get_console_info')).installed_apps).toContain('network');
    site.server.simulator.faults.add({ path: '/api/apps', status: 500 });
    expect(await site.run('get_console_info')).toMatchObject({
      model: 'UDMPRO',
      has_internet: true,
      installed_apps_error: expect.stringContaining('500'),
    });
  });

  it('logs in for the firmware, which a key does not open', async () => {
    expect(await site.run('get_console_firmware')).toEqual({
      firmware: {},
      shape: 'unverified-passthrough',
    });
  });

  it('is unreachable when nothing answers', async () => {
    await site.server.simulator.faults.gone();
    expect(await stateOf()).toBe('console_unreachable');
    await site.server.simulator.faults.back();
  });
});

describe.each([
  ['healthy', true, {}],
  ['credentials_invalid', true, { UNIFI_OS_PASSWORD: 'not-the-password' }],
  ['credentials_invalid', false, { UNIFI_OS_PASSWORD: 'not-the-password' }],
])('a login is %s where standalone is %s', (state, standalone, env) => {
  const site = useSite(10, {
    simulator: { standalone },
    env: { UNIFI_API_KEY: undefined, ...env },
  });

  it('to get_console_health', async () => {
    expect(await site.run('get_console_health')).toMatchObject({ state });
  });
});
