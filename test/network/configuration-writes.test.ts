import { describe, expect, it } from 'vitest';
import { openApi } from '../support/openapi.js';
import { withoutReference } from '../support/reference.js';
import { isOfficial, useSite } from './site.js';

const RECORDS = [
  { key: 'a.example.com', record_type: 'A', value: '192.168.1.5', ttl: 300 },
  { key: 'a.example.com', record_type: 'AAAA', value: '2001:db8::5' },
  { key: 'www.example.com', record_type: 'CNAME', value: 'a.example.com' },
  { key: 'example.com', record_type: 'MX', value: 'a.example.com', priority: 10 },
  { key: 'example.com', record_type: 'TXT', value: 'v=spf1 -all' },
  { key: '_sip._tcp.example.com', record_type: 'SRV', value: 'a.example.com', port: 5060 },
  { key: 'corp.example.net', record_type: 'NS', value: '10.0.0.53' },
];
const internal = { source_zone: 'Internal', destination_zone: 'Internal', action: 'block' };

describe.each([
  ['auto', true],
  ['private', false],
])('DNS records with UNIFI_WRITE_API=%s', (UNIFI_WRITE_API, official) => {
  const site = useSite(10, { env: { UNIFI_WRITE_API } });

  it.each(RECORDS)('stores and lists a $record_type record', async (record) => {
    expect((await site.writes('create_dns_record', record)).map(isOfficial)).toEqual([official]);
    expect(site.state().rows('static-dns').at(-1)).toMatchObject(record);
    expect((await site.run('list_dns_records')).at(-1)).toMatchObject(record);
  });
});

describe.skipIf(withoutReference)('requests to the Integration API', () => {
  const site = useSite();

  it("are what Ubiquiti's document describes", async () => {
    for (const record of RECORDS) {
      const { _id: id } = await site.run('create_dns_record', record);
      await site.run('update_dns_record', { id, updates: { enabled: false } });
      await site.run('delete_dns_record', { id });
    }
    const lists = {
      PORTS: ['53,8000-8010'],
      IPV4_ADDRESSES: ['10.0.0.1', '10.1.0.0/16', '10.2.0.1-10.2.0.9'],
      IPV6_ADDRESSES: ['2001:db8::1', '2001:db8::/64'],
    };
    for (const [type, members] of Object.entries(lists)) {
      await site.run('create_traffic_matching_list', { name: type, type, members });
      await site.run('update_traffic_matching_list', { id: type, name: `${type} again` });
    }
    await site.run('create_firewall_zone', { name: 'Lab', networks: ['IoT'] });
    await site.run('update_firewall_zone', { id: 'Lab', name: 'Bench' });
    await site.run('reorder_acl_rules', { order: ['Block SSH to NAS'] });
    await site.run('list_network_references', { network_id: 'IoT' });

    const sent = site.server.simulator.requests.filter(isOfficial);
    expect(sent.filter(({ write }) => write)).toHaveLength(30);
    expect(sent.findLast(({ write }) => write)?.path).toMatch(/acl-rules\/ordering$/);
    expect(sent.flatMap(openApi('network').checkRequest)).toEqual([]);
  });
});

describe('refusals', () => {
  const site = useSite();
  const dns = { key: 'new.example.com', value: '192.168.1.5' };
  const nat = { description: 'N', type: 'DNAT', interface: 'IoT', ip_address: '192.168.1.20' };
  const acl = { name: 'A', action: 'BLOCK' };
  const qos = { name: 'Q', download_limit_kbps: 1000 };
  const tunnel = {
    name: 'T',
    peer_host: '203.0.113.9',
    pre_shared_key: 'shared-words',
    remote_subnets: ['10.9.0.0/24'],
  };
  const natUpdate = (updates: object) => ({ id: 'Keep DNS local', updates });

  it.each<[string, object, string]>([
    ['create_dns_record', { ...dns, value: '2001:db8::1' }, 'an IPv4 address'],
    ['create_dns_record', { ...dns, key: 'http://new.example.com/' }, 'a domain name'],
    ['create_dns_record', { ...dns, record_type: 'TXT', ttl: 60 }, 'have no ttl'],
    [
      'create_dns_record',
      { key: 'NAS.example.com', record_type: 'CNAME', value: 'b.example.com' },
      'already has',
    ],
    ['create_dns_record', { key: 'nas.example.com', value: '192.168.1.20' }, 'already has'],
    ['create_dns_record', { ...dns, record_type: 'SRV', value: 'a.example.com' }, '_sip._tcp'],
    [
      'update_dns_record',
      { id: 'nas.example.com', updates: { vaule: 'x' } },
      "Did you mean 'value'?",
    ],
    ['create_nat_rule', nat, 'needs a destination'],
    ['create_nat_rule', { ...nat, destination_port: '53' }, 'needs protocol'],
    ['create_nat_rule', { ...nat, type: 'MASQUERADE' }, 'takes no ip_address'],
    ['create_nat_rule', { ...nat, destination: '10.0.0.300' }, 'No network'],
    ['create_nat_rule', { ...nat, destination: '10.0.0.1', source: '!' }, 'after the !'],
    [
      'update_nat_rule',
      natUpdate({ source_filter: { adress: '10.0.0.1' } }),
      'no field source_filter.adress',
    ],
    [
      'update_nat_rule',
      natUpdate({ source_filter: { filter_type: 'NETWORK_CONF', address: '10.0.0.1' } }),
      'filter_type',
    ],
    ['update_nat_rule', natUpdate({ 'source_filter.address': '10.0.0.1' }), 'top-level'],
    ['create_acl_rule', { ...acl, source: [' '] }, 'only empty entries'],
    ['create_acl_rule', { ...acl, source: ['aa:bb:cc:00:11:22'] }, 'needs the network'],
    ['create_acl_rule', { ...acl, destination_ports: [22] }, 'Ports need protocol'],
    ['create_qos_rule', { name: 'Q' }, 'needs a download_limit_kbps'],
    ['create_qos_rule', { ...qos, ips: ['10.0.0.1'], web_domains: ['example.com'] }, 'one of'],
    ['create_qos_rule', { ...qos, client_macs: [''] }, 'only empty entries'],
    ['create_firewall_zone', { name: 'internal' }, 'already a firewall zone'],
    ['create_firewall_zone', { name: 'Z', networks: ['Remote Staff'] }, 'not a LAN'],
    ['delete_firewall_zone', { id: 'DMZ' }, 'built into'],
    [
      'reorder_firewall_policies',
      { order: ['Block IoT to Staff', 'Block Known Scanners'] },
      'other zones',
    ],
    ['delete_traffic_matching_list', { id: 'Known Scanners' }, 'Block Known Scanners'],
    [
      'create_traffic_matching_list',
      { name: 'L', type: 'PORTS', members: [''] },
      'only empty entries',
    ],
    ['create_ap_group', { name: 'G', devices: ['Core Switch'] }, 'not an access point'],
    ['update_ap_group', { id: 'All APs', name: 'Some' }, 'built into'],
    ['create_bandwidth_group', { name: 'B', qos_rate_max_up: 0 }, '-1 for no limit'],
    ['create_vpn_server', { name: 'V', subnet: '10.8.0.0/24' }, "taken by 'Remote Staff'"],
    ['create_vpn_server', { name: 'V', subnet: '192.168.10.0/24', port: 5182 }, 'overlaps'],
    ['create_vpn_tunnel', { ...tunnel, remote_subnets: ['192.168.10.0/24'] }, "network 'Staff'"],
    ['create_vpn_tunnel', { ...tunnel, remote_subnets: [] }, 'remote_vpn_subnets cannot be empty'],
    ['create_vpn_tunnel', { ...tunnel, pre_shared_key: '' }, 'cannot be empty'],
    ['delete_vpn', { id: 'Staff' }, 'No VPN'],
    ['create_radius_account', { name: 'contractor', x_password: 'some words' }, 'already'],
    ['set_smart_queues', { download_kbps: 5000 }, 'upload_kbps'],
    ['set_snmp', { enabledV3: true }, 'username and a password'],
    ['set_netflow', { enabled: true }, 'server'],
    [
      'update_gateway_settings',
      { updates: { upnp_enabeld: true } },
      "Did you mean 'upnp_enabled'?",
    ],
    ['create_object_policy', { name: 'O', targets: ['Shared Equipment'] }, 'Give something'],
    ['create_hotspot_package', { name: 'H', hours: 2 }, 'A paid package'],
  ])('%s %j', async (tool, args, reason) => {
    expect(await site.refusal(tool, args)).toContain(reason);
  });
});

describe('records in use', () => {
  const site = useSite();

  it('keeps a zone that holds networks', async () => {
    await site.run('create_firewall_zone', { name: 'Lab', networks: ['Cameras'] });
    expect(await site.refusal('delete_firewall_zone', { id: 'Lab' })).toContain('Cameras');
  });

  it('keeps a client group that a policy targets', async () => {
    await site.run('create_object_policy', {
      name: 'Off',
      targets: ['Shared Equipment'],
      block_internet: true,
    });
    expect(await site.refusal('delete_client_group', { id: 'Shared Equipment' })).toContain(
      "'Off'",
    );
  });

  it('lets a WLAN name a bandwidth group, which then stays', async () => {
    const { _id } = await site.run('create_bandwidth_group', {
      name: 'Slow',
      qos_rate_max_down: 2000,
    });
    await site.run('update_wlan', { wlan_id: 'Harbour Guest', updates: { usergroup_id: 'slow' } });
    expect(site.row('wlanconf', 'Harbour Guest').usergroup_id).toBe(_id);
    expect(await site.refusal('delete_bandwidth_group', { id: 'Slow' })).toContain('Harbour Guest');
  });

  it('keeps a VPN that traffic is routed through', async () => {
    await site.run('create_qos_rule', {
      name: 'Remote',
      upload_limit_kbps: 500,
      networks: ['Contractors'],
    });
    expect(await site.refusal('delete_vpn', { id: 'Contractors' })).toContain("QoS rule 'Remote'");
  });
});

describe('order', () => {
  const site = useSite();
  const ownPolicies = async () =>
    (await site.run('list_firewall_policies', { search: 'Order ' }))
      .toSorted((a: any, b: any) => a.index - b.index)
      .map(({ name }: any) => name);

  it('puts the named policies first and keeps the order of the rest', async () => {
    for (const [place, name] of ['Order A', 'Order B', 'Order C', 'Order D'].entries()) {
      const source_addresses = [`192.168.20.${10 + place}`];
      await site.run('create_firewall_policy', { ...internal, name, source_addresses });
    }
    await site.run('reorder_firewall_policies', { order: ['order d', 'Order B', 'Order D'] });
    expect(await ownPolicies()).toEqual(['Order D', 'Order B', 'Order A', 'Order C']);
    await site.run('reorder_firewall_policies', { order: ['Order D'], after_built_in: true });
    expect(await ownPolicies()).toEqual(['Order B', 'Order A', 'Order C', 'Order D']);
  });

  it('names the rules in its summary', async () => {
    const { summary } = await site.preview('reorder_acl_rules', { order: ['block ssh to nas'] });
    expect(summary).toBe("Put ACL rule 'Block SSH to NAS' first");
  });
});

describe('a change that would cut this server off', () => {
  const site = useSite();
  const needsToken = async (tool: string, args: object) => {
    site.seatServerAs('maya-laptop');
    return (await site.server.call(tool, args)).body.preview === true;
  };

  it('is an ACL rule that covers its connection', async () => {
    const rule = { name: 'Wall', action: 'BLOCK' };
    expect(await needsToken('create_acl_rule', { ...rule, source: ['Staff'] })).toBe(true);
    expect(await needsToken('create_acl_rule', { ...rule, network: 'Staff' })).toBe(true);
    expect(
      await needsToken('create_acl_rule', { ...rule, source: ['IoT'], destination: ['Cameras'] }),
    ).toBe(false);
  });

  it('is a DNAT rule that redirects it', async () => {
    const rule = {
      description: 'Proxy',
      type: 'DNAT',
      interface: 'Staff',
      protocol: 'tcp',
      ip_address: '192.168.1.21',
    };
    expect(await needsToken('create_nat_rule', { ...rule, destination_port: '443' })).toBe(true);
    expect(await needsToken('create_nat_rule', { ...rule, destination_port: '53' })).toBe(false);
  });

  it('is a move of its network to another zone', async () => {
    expect(await needsToken('update_firewall_zone', { id: 'DMZ', add_networks: ['Staff'] })).toBe(
      true,
    );
  });

  it('is an order that puts a block first', async () => {
    const toGateway = { ...internal, destination_zone: 'Gateway' };
    await site.run('create_firewall_policy', { ...toGateway, name: 'Let in', action: 'allow' });
    await site.run('create_firewall_policy', { ...toGateway, name: 'Keep out' });
    expect(await needsToken('reorder_firewall_policies', { order: ['Keep out'] })).toBe(true);
  });
});

describe('settings', () => {
  const site = useSite(10, {
    env: { UNIFI_SITE: '*' },
    tokens: { tenant: 'network@default/east' },
    simulator: { sites: ['east'] },
  });

  it("keep the console's backup schedule from a caller with one site", async () => {
    const call = (tool: string) =>
      site.server.call(tool, { controller: 'default/east', enabled: false }, { as: 'tenant' });
    expect((await call('set_auto_backup')).body.error).toContain("spans the console's sites");
    expect((await call('set_site_leds')).ok).toBe(true);
  });

  it('turn lights that were never set back on', async () => {
    const mgmt = site.row('setting', 'mgmt', 'key');
    delete mgmt.led_enabled;
    await site.undo(
      await site.run('set_site_leds', { controller: 'default/default', enabled: false }),
    );
    expect(mgmt.led_enabled).toBe(true);
  });
});
