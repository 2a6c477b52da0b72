import { describe, expect, it } from 'vitest';
import { readReference, withoutReference } from '../support/reference.js';
import { KEY_ONLY, LOGIN_ONLY } from '../support/server.js';
import { useSite } from './site.js';

const LISTS = {
  list_dns_records: { key: 'nas.example.com', record_type: 'A', value: '192.168.1.20' },
  list_nat_rules: { description: 'Keep DNS local', type: 'DNAT' },
  list_acl_rules: { name: 'Block SSH to NAS', action: 'BLOCK', acl_index: 1 },
  list_qos_rules: { name: 'Calls first', objective: 'PRIORITIZE' },
  list_vpn_servers: { name: 'Remote Staff', vpn_type: 'wireguard-server' },
  list_radius_profiles: { name: 'Default' },
  list_radius_accounts: { name: 'contractor' },
  list_client_groups: { name: 'Shared Equipment' },
  list_bandwidth_groups: { name: 'Default', qos_rate_max_down: -1 },
  list_object_policies: { name: 'Offline printer' },
  list_device_tags: { name: 'Core' },
  list_hotspot_packages: { trial_duration_minutes: 30 },
  list_dpi_restrictions: { groups: ['No Media'] },
  list_content_filter_categories: { category: 'ADVERTISEMENT' },
  list_active_routes: { destination: '192.168.10.0/24' },
  list_wans: { name: 'Internet 1' },
};

const CREDENTIALS = {
  'an API key': KEY_ONLY,
  'a login': LOGIN_ONLY,
};

describe.each([9, 10, 11] as const)('on Network %i', (profile) => {
  describe.each(Object.entries(CREDENTIALS))('with %s alone', (credential, env) => {
    const site = useSite(profile, { env });

    it('each list needs no arguments, and shows no secret in a whole record', async () => {
      for (const [tool, row] of Object.entries(LISTS)) {
        expect(await site.run(tool), tool).toContainEqual(expect.objectContaining(row));
        expect(JSON.stringify(await site.run(tool, { fields: ['*'] }))).not.toContain('simulated-');
      }
    });

    it('lists traffic matching lists, or says why not', async () => {
      const { body } = await site.server.call('list_traffic_matching_lists');
      const usual = profile === 9 ? 'newer UniFi Network' : 'Known Scanners';
      expect(JSON.stringify(body)).toContain(credential === 'a login' ? 'UNIFI_API_KEY' : usual);
    });
  });
});

describe('configuration reads', () => {
  const site = useSite();

  it('names what uses a network', async () => {
    const use = await site.run('list_network_references', { network_id: 'staff' });
    expect(use.result).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ type: 'wlan', name: 'Harbour', blocks_delete: true }),
        expect.objectContaining({ type: 'port_profile', name: 'Desk' }),
      ]),
    );
    expect(use.connected_clients).toBeGreaterThan(0);
    expect(use.counted_by_console).toEqual({ WIFI: 1 });
  });

  it('reads the classic routing table where there is no v2 one', async () => {
    const { faults } = site.server.simulator;
    const data = [{ pfx: '0.0.0.0/0', nh: [{ via: '203.0.113.1' }] }];
    faults.add({ path: /\/routes$/, status: 404 });
    faults.add({ path: 'stat/routing', status: 200, body: { meta: { rc: 'ok' }, data } });
    expect(await site.run('list_active_routes')).toEqual(data);
  });

  it('does not take a failed read of DNS policies for their absence', async () => {
    site.server.simulator.faults.add({ path: 'dns/policies', status: 403 });
    expect((await site.server.call('list_dns_records')).ok).toBe(false);
  });

  it('shows one section of the settings, and suggests a misspelt one', async () => {
    expect(await site.run('get_site_settings', { section: ' USG' })).toMatchObject({
      usg: { upnp_enabled: false },
    });
    const { body } = await site.server.call('get_site_settings', { section: 'netflw' });
    expect(body.error).toContain("Did you mean 'netflow'?");
  });
});

describe.skipIf(withoutReference)('on recorded replies', () => {
  const site = useSite(9);
  const replay = (path: RegExp, file: string) => {
    const body = readReference('unifi', 'recorded', 'network', `${file}.json`);
    site.server.simulator.faults.add({ method: 'GET', path, status: 200, body });
  };

  it.each([
    [
      'list_dns_records',
      /static-dns$/,
      'v2-static-dns.lexfrei',
      { key: 'testhost1.local', value: '192.168.100.1' },
    ],
    [
      'list_radius_profiles',
      /radiusprofile$/,
      'rest-radiusprofile.abl030',
      { auth_servers: [{ ip: '192.168.1.1', port: 1812, x_secret: '[REDACTED]' }] },
    ],
    ['list_bandwidth_groups', /usergroup$/, 'rest-usergroup.abl030', { qos_rate_max_up: -1 }],
    [
      'list_object_policies',
      /configs$/,
      'v2-object-oriented-network-configs.aiounifi',
      { targets: ['98:b6:e9:00:ff:01'] },
    ],
    ['list_dpi_restrictions', /dpiapp$/, 'rest-dpiapp.aiounifi', { cats: ['4'], blocked: true }],
    ['list_wans', /networkconf$/, 'rest-networkconf.colinscott', { wan_dns1: '1.1.1.1' }],
  ])('%s shows the first record', async (tool, path, file, row) => {
    replay(path, file);
    expect((await site.run(tool))[0]).toMatchObject(row);
  });

  it('get_site_settings shows the gateway and masks the keys', async () => {
    replay(/get\/setting$/, 'get-setting.abl030');
    const settings = await site.run('get_site_settings');
    expect(settings.usg.upnp_enabled).toBe(false);
    expect(JSON.stringify(settings)).not.toMatch(/PLACEHOLDER-\w*psk/);
  });
});
