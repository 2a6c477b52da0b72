import { describe, expect, it } from 'vitest';
import { useSite } from './site.js';

const iot = { name: 'Sensors', vlan_id: 50, passphrase: 'green-teapot' };
const guest = { name: 'Visitors', ssid: 'Lobby', vlan_id: 60, passphrase: 'green-teapot' };
const service = {
  name: 'Media',
  mac: '02-00-00-AA-BB-01',
  ip: '192.168.1.60',
  network_id: 'Default',
  ports: [8096, 8920, 8096],
  wan_expose: true,
};
const composites = [
  ['create_iot_network', iot],
  ['create_guest_network', guest],
  ['provision_homelab_service', service],
] as const;

describe.each([9, 10, 11] as const)('on Network %i', (profile) => {
  const site = useSite(profile);

  it.for(composites)('%s leaves nothing behind, whichever write fails', async ([tool, args]) => {
    const { simulator } = site.server;
    const before = simulator.snapshot();
    let made;
    const count = (await site.writesOf(async () => (made = await site.run(tool, args)))).length;
    await site.undo(made);
    expect(count).toBeGreaterThan(3);

    for (let nth = 1; nth <= count; nth += 1) {
      simulator.faults.failWrite(nth);
      const { ok, body } = await site.server.call(tool, args);
      simulator.faults.clear();
      expect({ nth, ok }).toEqual({ nth, ok: false });
      expect(body).toMatchObject({ partial: expect.any(Object), rolled_back: expect.any(Array) });
      expect(JSON.stringify(body)).not.toContain('green-teapot');
      expect(simulator.snapshot()).toEqual(before);
    }
  });

  it('makes a guest network that is stored as one', async () => {
    const made = await site.run('create_guest_network', {
      ...guest,
      schedule: 'Mon-Fri | 08:00-18:00,',
    });
    expect(made.network).toMatchObject({ purpose: 'guest', ip_subnet: '10.0.60.1/24' });
    expect(made.wlan).toMatchObject({
      name: 'Lobby',
      is_guest: true,
      networkconf_id: made.network._id,
      x_passphrase: '[REDACTED]',
      schedule_enabled: true,
      l2_isolation: true,
    });
    await site.undo(made);
  });

  it.for([
    [{ vlan_id: 20 }, /VLAN 20 is taken/],
    [{ vlan_id: 300 }, /Give a subnet/],
    [{ passphrase: 'short' }, /8 to 63/],
    [{ name: 'n'.repeat(33) }, /SSID/],
    [{ subnet: '192.168.10.0/24' }, /overlaps/],
    [{ main_lan_subnet: '192.168.99.0/24' }, /overlaps no network/],
  ] as const)('refuses %o before any write', async ([args, message]) => {
    expect(await site.refusal('create_iot_network', { ...iot, ...args })).toMatch(message);
  });

  it('refuses a service that could not work', async () => {
    const refusal = (args) => site.refusal('provision_homelab_service', { ...service, ...args });
    expect(await refusal({ ports: [8443] })).toMatch(/already forwards/);
    expect(await refusal({ ports: [] })).toMatch(/wan_expose needs/);
    expect(await refusal({ ports: [0] })).toMatch(/1 to 65535/);
    expect(await refusal({ ip: '192.168.10.60' })).toMatch(/not a host address/);
  });

  it('isolates before the SSID goes on the air, and only if asked', async () => {
    const types = async (args) =>
      (await site.preview('create_iot_network', args)).steps.map(({ type }) => type);
    expect((await types(iot)).at(-1)).toBe('wlan');
    expect(await types({ ...iot, isolate: false })).toEqual(['network', 'wlan']);
  });
});

describe('with legacy rules', () => {
  const site = useSite(9);

  it('blocks every private range, and what the site uses outside them', async () => {
    await site.run('create_vlan', { name: 'Carrier', vlan_id: 80, subnet: '100.64.8.0/24' });
    const { firewall_rule, firewall_group } = await site.run('create_iot_network', iot);
    expect(firewall_rule).toMatchObject({
      name: 'Block Sensors -> Main LAN',
      ruleset: 'LAN_IN',
      rule_index: 20_050,
      action: 'drop',
      src_address: '10.0.50.0/24',
      dst_firewallgroup_ids: [firewall_group._id],
    });
    expect(firewall_group.group_members).toEqual([
      '10.0.0.0/8',
      '172.16.0.0/12',
      '192.168.0.0/16',
      '100.64.8.0/24',
    ]);
  });

  it('blocks guests in the guest rules, ahead of a rule that lets guests through', async () => {
    const { firewall_rule, warnings } = await site.run('create_guest_network', guest);
    expect(firewall_rule).toMatchObject({ ruleset: 'GUEST_IN', rule_index: 20_000 });
    expect(warnings).toEqual([expect.stringMatching(/confirms the IPv6 rules/)]);
  });

  it('keeps a service out of reach of an isolated network', async () => {
    await site.run('create_iot_network', {
      ...iot,
      name: 'High',
      vlan_id: 700,
      subnet: '10.7.0.0/24',
    });
    const made = await site.run('provision_homelab_service', service);
    expect(made.firewall_rule).toMatchObject({ rule_index: 20_701, dst_port: '8096,8920' });
    expect(made.port_forwards.map(({ name }) => name)).toEqual(['Media :8096', 'Media :8920']);
    await site.undo(made);
  });

  it('audits the rules that let new connections in', async () => {
    const rules = [
      { name: 'v4', ruleset: 'WAN_IN' },
      { name: 'v6 to the gateway', ruleset: 'WANv6_LOCAL' },
      { name: 'new too', ruleset: 'WAN_LOCAL', state_new: true, state_established: true },
      { name: 'replies', ruleset: 'WAN_IN', state_established: true, state_related: true },
      { name: 'outbound', ruleset: 'WAN_OUT' },
      { name: 'off', ruleset: 'WAN_IN', enabled: false },
    ];
    site
      .state()
      .rows('firewallrule')
      .push(...rules.map((rule) => ({ action: 'accept', ...rule })));
    const audit = await site.run('audit_open_ports');
    expect(audit.wan_accept_rules.map(({ name }) => name)).toEqual([
      'v4',
      'v6 to the gateway',
      'new too',
    ]);
    expect(audit).toMatchObject({
      firewall_model: 'legacy',
      port_forwards: [{ name: 'NAS HTTPS' }],
      wan_accept_policies: [],
      vpn_servers: [{ name: 'Remote Staff', local_port: 51_820 }],
    });
  });
});

describe('with zones', () => {
  const site = useSite(10);

  it.for([
    ['create_iot_network', iot],
    ['create_guest_network', guest],
  ] as const)('%s is blocked first toward each inner zone', async ([tool, args]) => {
    const made = await site.run(tool, args);
    const [zones, policies] = await Promise.all([
      site.run('list_firewall_zones'),
      site.run('list_firewall_policies', { fields: ['*'], limit: 500 }),
    ]);
    const firstMatch = (zone) =>
      policies
        .filter(
          ({ source, destination }) =>
            source.zone_id === made.network.firewall_zone_id &&
            destination.zone_id === zone._id &&
            (source.network_ids?.includes(made.network._id) ?? true),
        )
        .sort((a, b) => a.index - b.index)[0];
    const cutOff = zones.filter((zone) => {
      const { action, protocol, ip_version, predefined } = firstMatch(zone);
      return action === 'BLOCK' && protocol === 'all' && ip_version === 'BOTH' && !predefined;
    });
    expect(cutOff.map(({ name }) => name)).toEqual(['Internal', 'VPN', 'Hotspot', 'DMZ']);
    expect(made.firewall_policy.name).toBe(`Block ${args.name} -> Main LAN`);
  });

  it('audits the policies that let new connections in', async () => {
    const allow = { action: 'allow', source_zone: 'External', destination_zone: 'Gateway' };
    await site.run('create_firewall_policy', { ...allow, name: 'Admin' });
    await site.run('create_firewall_policy', { ...allow, name: 'Off', enabled: false });
    await site.run('create_firewall_policy', {
      ...allow,
      name: 'Replies',
      position: 'first',
      connection_states: ['ESTABLISHED'],
    });
    const audit = await site.run('audit_open_ports');
    expect(audit).toMatchObject({
      firewall_model: 'zone-based',
      wan_zone_resolved: true,
      port_forward_mirror_policies: 1,
      return_traffic_policies_excluded: 7,
      wan_accept_rules: [],
      wan_accept_policies: [
        {
          name: 'Admin',
          source_zone: 'External',
          destination_zone: 'Gateway',
          duplicates_port_forward: false,
        },
        { name: 'Allow Port Forward NAS HTTPS', duplicates_port_forward: true },
        { name: 'Allow WireGuard VPNs', destination: { port: '51820' } },
        { name: 'Allow Neighbor Solicitations' },
        { name: 'Allow Neighbor Advertisements' },
        { name: 'Allow Link-Local DHCPv6' },
        { name: 'Allow DHCPv6' },
        { name: 'Allow Router Advertisements' },
      ],
    });
  });

  it('audits a NAT rule that takes traffic from the WAN', async () => {
    const rule = { type: 'DNAT', enabled: true, ip_address: '192.168.1.21' };
    const from = (name) => ({
      ...rule,
      description: name,
      in_interface: site.row('networkconf', name)._id,
    });
    site.state().rows('nat').push(from('Internet 1'), from('Staff'));
    expect((await site.run('audit_open_ports')).wan_nat_rules).toMatchObject([
      { description: 'Internet 1' },
    ]);
  });

  it.for(['firewall-policies', 'portforward'])(
    'fails the audit if %s cannot be read',
    async (path) => {
      site.server.simulator.faults.add({ path, status: 403 });
      await expect(site.run('audit_open_ports')).rejects.toThrow(/403/);
    },
  );

  it('quarantines a client however its MAC is spelt', async () => {
    const [{ mac }] = await site.run('list_clients');
    const typed = mac.toUpperCase().replaceAll(':', '-');
    expect(await site.run('quarantine_client', { mac: typed, reason: 'Scanning' })).toMatchObject({
      quarantined: true,
      mac,
      reason: 'Scanning',
    });
    expect(site.row('user', mac, 'mac').blocked).toBe(true);
  });
});

describe('a client that is denied one step', () => {
  const denials = [
    ['create_iot_network', 'create_firewall_policy', iot],
    ['create_guest_network', 'create_wlan', guest],
    ['provision_homelab_service', 'create_port_forward', service],
    ['quarantine_client', 'block_client', { mac: service.mac }],
    [
      'restore_config',
      'delete_port_forward',
      { backup_json: '{"schema":"1","resources":{"port_forwards":[]}}' },
    ],
  ] as const;
  const tokens = Object.fromEntries(
    denials.map(([tool, step]) => [tool, `network|!network/${step}`]),
  );
  const site = useSite(10, { tokens });

  it.for(denials)('cannot use %s to get around !%s', async ([tool, , args]) => {
    const sent = await site.writesOf(async () => {
      const reply = await site.server.call(tool, { ...args, dry_run: false }, { as: tool });
      expect(reply).toMatchObject({
        status: 403,
        body: { error: expect.stringMatching(/A step/) },
      });
    });
    expect(sent).toEqual([]);
  });
});
