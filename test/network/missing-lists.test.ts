import { describe, expect, it } from 'vitest';
import { Descriptions } from '../../src/modules/network/core/index.js';
import { LOGIN_ONLY } from '../support/server.js';
import { useSite } from './site.js';

// Any other section, and so a new one, may be missing from a console.
const ALWAYS_SERVED = `ap_groups bandwidth_groups dhcp_leases dynamic_dns firewall_groups
  firewall_policies firewall_rules firewall_zones networks port_forwards port_profiles
  radius_accounts radius_profiles static_routes wlans`.split(/\s+/);
const SERVED_FROM_10 = 'client_groups dns_records nat_rules traffic_routes traffic_rules'.split(
  ' ',
);

describe.each([
  ['Network 9', 9, {}],
  ['Network 10', 10, {}],
  ['Network 10 with a login', 10, LOGIN_ONLY],
] as const)('a 404 on %s', (_, profile, env) => {
  const site = useSite(profile, { env });
  const lose = (path: string) =>
    site.server.simulator.faults.add({ path: new RegExp(`/default/${path}$`), status: 404 });

  it('fails a backup, or the backup names what the firmware lacks', async () => {
    const { requests, faults } = site.server.simulator;
    const start = requests.length;
    const whole = Object.keys((await site.run('backup_config')).resources);
    const paths = requests
      .slice(start)
      .flatMap(({ path }) => /\/default\/(.+)/.exec(path)?.[1] ?? []);
    const named: string[] = [];
    for (const path of new Set(paths)) {
      lose(path);
      const { ok, body } = await site.server.call('backup_config');
      faults.clear();
      const lost = ok ? whole.filter((name) => !body.resources[name]) : [];
      expect(Object.keys(body.not_included ?? {})).toEqual(expect.arrayContaining(lost));
      named.push(...lost);
    }
    expect(paths.length).toBeGreaterThan(site.server.app.get(Descriptions).sections.size - 4);
    const served = [...ALWAYS_SERVED, ...(profile === 9 ? [] : SERVED_FROM_10)];
    expect(named.sort()).toEqual(whole.filter((name) => !served.includes(name)).sort());
  });

  it.each<[string, string, object]>([
    ['rest/wlanconf', 'delete_vlan', { network_id: 'IoT', dry_run: true }],
    ['rest/wlanconf', 'list_network_references', { network_id: 'IoT' }],
    ['rest/networkconf', 'audit_network_drift', { spec_yaml: 'wlans: []' }],
    ['rest/setting/usg', 'audit_open_ports', {}],
    ['apgroups', 'restore_config', { backup_json: '{"schema":"1","resources":{"wlans":[]}}' }],
  ])('of %s fails %s', async (path, tool, args) => {
    lose(path);
    expect(await site.error(tool, args)).toContain(`The console has ${path} but did not give it`);
  });

  it('of a list that the console may lack stops no delete', async () => {
    lose('qos-rules');
    const { _id } = await site.run('create_vlan', {
      name: 'X',
      vlan_id: 79,
      subnet: '10.79.0.0/24',
    });
    expect((await site.preview('delete_vlan', { network_id: _id })).steps).toHaveLength(1);
  });

  if (profile === 9) return;
  it('of the NAT rules fails the audit of open ports', async () => {
    lose('nat');
    expect(await site.error('audit_open_ports')).toContain('The console has nat');
  });

  it('of the zones does not pass for a legacy firewall', async () => {
    lose('firewall/zone');
    // With a key the zones can be had another way.
    const { error, firewall_model } = (await site.server.call('audit_open_ports')).body;
    expect(error ?? firewall_model).toContain(env === LOGIN_ONLY ? 'firewall/zone' : 'zone-based');
  });
});
