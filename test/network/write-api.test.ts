import { describe, expect, it } from 'vitest';
import { openApi } from '../support/openapi.js';
import { withoutReference } from '../support/reference.js';
import { isOfficial, useSite } from './site.js';

const vlan = { name: 'Lab', vlan_id: 50, subnet: '10.0.50.0/24' };
const wifi = { name: 'Lab', passphrase: 'correct horse', network_id: 'Lab' };
const policy = {
  name: 'Lab',
  action: 'block',
  source_zone: 'Internal',
  destination_zone: 'External',
};

async function routesTaken(site: ReturnType<typeof useSite>) {
  const writes = [
    ...(await site.writes('create_vlan', vlan)),
    ...(await site.writes('create_wlan', wifi)),
    ...(await site.writes('update_wlan', { wlan_id: 'Lab', updates: { hide_ssid: true } })),
    ...(await site.writes('delete_wlan', { wlan_id: 'Lab' })),
    ...(await site.writes('delete_vlan', { network_id: 'Lab' })),
  ];
  return writes.map(isOfficial);
}

describe('UNIFI_WRITE_API=auto', () => {
  const site = useSite();

  it('creates and deletes through the Integration API, and updates through the classic one', async () => {
    expect(await routesTaken(site)).toEqual([true, true, false, true, true]);
  });

  it.each([{ is_guest: true }, { wlan_band: '5g' }, { security: 'open' }, { network_id: 'Guest' }])(
    'keeps a WLAN with %j on the classic API',
    async (args) => {
      const writes = await site.writes('create_wlan', {
        ...wifi,
        network_id: 'Staff',
        name: Object.keys(args)[0],
        ...args,
      });
      expect(writes.map(isOfficial)).toEqual([false]);
    },
  );

  it.skipIf(withoutReference)("sends what Ubiquiti's document describes", async () => {
    const policies = [
      {
        action: 'allow',
        protocol: 'tcp',
        destination_ports: '53,8000-8010',
        connection_states: ['new'],
        description: 'Ports',
      },
      {
        action: 'reject',
        protocol: 'tcp_udp',
        source_network_ids: ['IoT'],
        destination_addresses: ['203.0.113.1', '203.0.113.8/29', '203.0.113.20-203.0.113.30'],
        destination_ports: '53',
      },
      { protocol: 'icmp' },
      { protocol: 'icmpv6', ip_version: 'IPV6', source_addresses: ['2001:db8::/64'] },
      { protocol: 'udp', ip_version: 'IPV4_AND_IPV6' },
    ];
    await routesTaken(site);
    await site.run('create_wlan', { ...wifi, name: 'Native', network_id: 'Default' });
    for (const [index, args] of policies.entries()) {
      await site.run('create_firewall_policy', { ...policy, ...args, name: `P${index}` });
      await site.run('update_firewall_policy', { policy: `P${index}`, logging: true });
    }
    await site.undo(await site.run('delete_firewall_policy', { policy: 'P0' }));

    const sent = site.server.simulator.requests.filter(isOfficial);
    expect(sent.filter(({ write }) => write).length).toBeGreaterThan(15);
    expect(sent.flatMap(openApi('network').checkRequest)).toEqual([]);
  });
});

describe('UNIFI_WRITE_API=private', () => {
  const site = useSite(10, { env: { UNIFI_WRITE_API: 'private' } });

  it('never writes through the Integration API', async () => {
    expect(await routesTaken(site)).toEqual([false, false, false, false, false]);
    expect(await site.refusal('create_firewall_policy', policy)).toContain('UNIFI_WRITE_API');
    expect(await site.run('list_firewall_policies', { search: 'Guest Printing' })).toHaveLength(1);
  });
});

describe('a login without an API key', () => {
  const site = useSite(10, { env: { UNIFI_API_KEY: '' } });

  it('uses the classic API, and says what zone policies need', async () => {
    expect(await routesTaken(site)).toEqual([false, false, false, false, false]);
    expect(await site.refusal('create_firewall_policy', policy)).toContain('UNIFI_API_KEY');
    expect(await site.error('list_firewall_rules')).toContain('list_firewall_policies');
    expect(await site.refusal('delete_firewall_group', { group_id: 'Known Scanners' })).toContain(
      'Block Known Scanners',
    );
  });
});
