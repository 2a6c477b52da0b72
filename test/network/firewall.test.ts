import { describe, expect, it } from 'vitest';
import { useSite } from './site.js';

const rule = { name: 'Rule', ruleset: 'LAN_IN', action: 'drop' };
const policy = {
  name: 'Policy',
  action: 'block',
  source_zone: 'Internal',
  destination_zone: 'External',
};

describe('a site with zones', () => {
  const site = useSite();

  it('names the policy tools instead of listing or writing legacy rules', async () => {
    expect(await site.error('list_firewall_rules')).toContain('list_firewall_policies');
    expect(await site.refusal('create_firewall_rule', { ...rule, rule_index: 2000 })).toContain(
      'create_firewall_policy',
    );
  });

  it('stores several ports as the one string that the console takes', async () => {
    const made = await site.run('create_firewall_policy', {
      ...policy,
      name: 'DNS',
      protocol: 'TCP_UDP',
      destination_ports: ' 53, 853,',
    });
    expect(made.id).toEqual(expect.any(String));
    expect(site.row('firewall-policies', 'DNS').destination).toMatchObject({
      port: '53,853',
      port_matching_type: 'SPECIFIC',
    });
  });

  it('edits a policy whose side is an address group', async () => {
    const { source } = site.row('firewall-policies', 'Block Known Scanners');
    await site.run('update_firewall_policy', { policy: 'Block Known Scanners', enabled: false });
    expect(site.row('firewall-policies', 'Block Known Scanners')).toMatchObject({
      enabled: false,
      source,
    });
  });

  it('takes the ids that the list tools show', async () => {
    const [zone] = await site.run('list_firewall_zones', { search: 'DMZ' });
    await site.run('create_firewall_policy', { ...policy, name: 'By id', source_zone: zone._id });
    const [listed] = await site.run('list_firewall_policies', { search: 'By id' });
    expect(listed.source.zone_id).toBe(zone._id);
    expect(await site.run('delete_firewall_policy', { policy: listed._id })).toMatchObject({
      deleted: true,
    });
  });

  it('lists the candidates for a name that repeats', async () => {
    const one = await site.run('create_firewall_policy', { ...policy, name: 'Twice' });
    const other = await site.run('create_firewall_policy', {
      ...policy,
      name: 'Twice',
      destination_zone: 'DMZ',
    });
    expect(await site.refusal('delete_firewall_policy', { policy: 'twice' })).toContain(
      `${one.id}, ${other.id}`,
    );
    const [, listed] = await site.run('list_firewall_policies', { search: 'Twice' });
    expect((await site.run('delete_firewall_policy', { policy: listed._id })).policy_id).toBe(
      other.id,
    );
  });

  it('puts undeleted policies back in their order', async () => {
    const names = ['A', 'B', 'C'];
    for (const [place, name] of names.entries()) {
      const own = { name, source_zone: 'VPN', source_addresses: [`10.9.0.${place}`] };
      await site.run('create_firewall_policy', { ...policy, ...own });
    }
    const first = await site.run('delete_firewall_policy', { policy: 'A' });
    await site.undo(await site.run('delete_firewall_policy', { policy: 'B' }));

    const stop = site.server.simulator.faults.add({ path: 'batch-reorder', status: 400 });
    await expect(site.undo(first)).rejects.toThrow('firewall policy place');
    expect(site.row('firewall-policies', 'A')).toBeUndefined();
    stop();

    await site.undo(first);
    const indexOf = (name: string) => site.row('firewall-policies', name).index;
    expect(names.toReversed().sort((a, b) => indexOf(a) - indexOf(b))).toEqual(names);
  });

  it.each([
    [{ destination_ports: '53' }, 'needs protocol'],
    [{ protocol: 'tcp', destination_ports: '70000' }, '1 to 65535'],
    [{ source_zone: 'Inside' }, 'No firewall zone'],
    [{ source_network_ids: ['Nowhere'] }, 'No network'],
    [{ source_network_ids: ['IoT'], source_addresses: ['10.0.0.1'] }, 'not both'],
    [{ source_addresses: [' '] }, 'only empty'],
    [{ source_addresses: ['2001:db8::1'], ip_version: 'IPV4' }, 'ip_version IPV4'],
    [{ protocol: 'icmpv6', ip_version: 'IPV4' }, 'ip_version IPV6'],
    [{ connection_states: ['OLD'] }, 'connection_states'],
  ])('refuses a policy with %j', async (args, message) => {
    expect(await site.refusal('create_firewall_policy', { ...policy, ...args })).toContain(message);
  });

  it.each([
    [{}, 'at least one field'],
    [{ updates: { action: 'DROP' } }, 'action must be'],
    [{ updates: { colour: 'red' } }, 'no field colour'],
    [{ updates: { index: 1 } }, 'assigns index'],
    [
      { updates: { destination: { zoneId: 'Internal', ports: [53, 853] } } },
      'no field destination.ports',
    ],
    [
      {
        updates: {
          source: {
            zoneId: 'Internal',
            trafficFilter: {
              type: 'IP_ADDRESS',
              ipAddressFilter: { type: 'IP_ADDRESSES', items: [] },
            },
          },
        },
      },
      'needs ips',
    ],
    [{ policy: 'Allow Port Forward NAS HTTPS', enabled: false }, 'built into'],
  ])('refuses the policy update %j', async (args, message) => {
    expect(
      await site.refusal('update_firewall_policy', { policy: 'Block IoT to Staff', ...args }),
    ).toContain(message);
  });
});

describe('a site with legacy rules', () => {
  const site = useSite(9);

  it('names the rule tools instead of listing or writing policies', async () => {
    expect(await site.error('list_firewall_policies')).toContain('list_firewall_rules');
    expect(await site.refusal('create_firewall_policy', policy)).toContain('create_firewall_rule');
  });

  it('leaves out what was not given and finds the default index a free place', async () => {
    const [{ body }] = await site.writes('create_firewall_rule', {
      ...rule,
      src_networkconf_id: 'Cameras',
    });
    expect(body).toEqual({
      ...rule,
      enabled: true,
      protocol: 'all',
      rule_index: 20_000,
      setting_preference: 'manual',
      state_new: true,
      state_invalid: true,
      src_networkconf_id: site.row('networkconf', 'Cameras')._id,
      src_networkconf_type: 'NETv4',
    });
    expect((await site.run('create_firewall_rule', { ...rule, name: 'Next' })).rule_index).toBe(
      20_002,
    );
  });

  it('adds the address type that a newly named network needs', async () => {
    await site.run('create_firewall_rule', { ...rule, name: 'Bare', ruleset: 'wan_in' });
    const updated = await site.run('update_firewall_rule', {
      rule_id: 'Bare',
      updates: { dst_networkconf_id: 'Staff' },
    });
    expect(updated).toMatchObject({
      dst_networkconf_type: 'NETv4',
      verification: { verified: true },
    });
  });

  it.each([
    [{ rule_index: 2000 }, '20000 or more'],
    [{ rule_index: 20_001 }, 'is taken in LAN_IN'],
    [{ ruleset: 'LAN' }, 'ruleset must be'],
    [{ dst_port: '53' }, 'needs protocol'],
    [{ src_address: '10.0.0.300' }, 'src_address must be'],
    [{ src_firewallgroup_ids: ['Nobody'] }, 'No firewall group'],
  ])('refuses a rule with %j', async (args, message) => {
    expect(await site.refusal('create_firewall_rule', { ...rule, ...args })).toContain(message);
  });
});

describe('a current console that has not moved to zones', () => {
  const site = useSite();

  it('follows the model that the site has at each call', async () => {
    site.state().zoneBased = false;
    expect((await site.server.call('list_firewall_rules')).ok).toBe(true);
    site.state().zoneBased = true;
    expect((await site.server.call('list_firewall_rules')).ok).toBe(false);
  });
});

describe('groups, forwards and routes', () => {
  const site = useSite();
  const forward = { name: 'Game', fwd: '192.168.1.21', fwd_port: '25565', dst_port: '25565' };
  const route = { name: 'Route', destination: '172.21.0.0/24', next_hop: '192.168.1.21' };

  it('sends a group whole, and empties it only when asked to', async () => {
    const args = { group_id: 'Web Ports', name: 'Web Ports', members: [] };
    const whole = { name: 'Web Ports', group_type: 'port-group', group_members: ['80', '443'] };
    expect(await site.writes('update_firewall_group', args)).toMatchObject([{ body: whole }]);
    const emptied = await site.run('update_firewall_group', { ...args, clear: ['members'] });
    expect(emptied.group_members).toEqual([]);
    await site.undo(emptied);
  });

  it('tidies the members of a group', async () => {
    const members = [' 53, 853', '', '53', '8000 - 8010'];
    const group = await site.run('create_firewall_group', {
      name: 'DNS',
      group_type: 'port-group',
      members,
    });
    expect(group.group_members).toEqual(['53', '853', '8000-8010']);
  });

  it('warns of a forward that is open to all, and switches on the limit of one that is not', async () => {
    expect((await site.preview('create_port_forward', forward)).impact.warnings.join()).toContain(
      'Anyone',
    );
    const limited = await site.preview('create_port_forward', {
      ...forward,
      src: '203.0.113.0/24',
    });
    expect(limited.impact.warnings).toEqual([]);
    expect(limited.would_create.port_forward.src_limiting_enabled).toBe(true);
  });

  it.for([
    ['ip', { src: '203.0.113.0/24' }],
    ['firewall_group', { src_firewall_group_id: 'Known Scanners' }],
  ] as const)('switches on a limit by %s, and lists it', async ([kind, updates]) => {
    const off = { src: '203.0.113.0/24', src_limiting_enabled: false };
    await site.run('create_port_forward', { ...forward, name: kind, dst_port: '7001' });
    Object.assign(site.row('portforward', kind), off);
    const listed = async () =>
      (await site.run('list_port_forwards')).find(({ name }) => name === kind);
    expect(await listed()).toMatchObject(off);
    await site.run('update_port_forward', { forward_id: kind, updates });
    expect(await listed()).toMatchObject({ src_limiting_enabled: true });
    expect(site.row('portforward', kind).src_limiting_type).toBe(kind);
    await site.run('delete_port_forward', { forward_id: kind });
  });

  it('writes the fields that the console keeps', async () => {
    const updates = { fwd_ip: '192.168.1.30', fwd_port: 23 };
    const { port_forward } = await site.run('update_port_forward', {
      forward_id: 'Build SSH',
      updates,
    });
    expect(port_forward).toMatchObject({ fwd: '192.168.1.30', fwd_port: '23' });
  });

  it('sends a v2 record back whole, less what is set to null', async () => {
    const before = Object.assign(site.row('trafficrules', 'Block telemetry', 'description'), {
      bandwidth_limit: { enabled: false },
    });
    await site.run('update_traffic_rule', {
      rule_id: 'Block telemetry',
      updates: { enabled: false, bandwidth_limit: null },
    });
    expect(site.row('trafficrules', 'Block telemetry', 'description')).toEqual({
      ...before,
      enabled: false,
      bandwidth_limit: undefined,
    });
  });

  it.each([
    ['create_firewall_group', { name: 'G', group_type: 'address-group', members: ['80'] }, 'IPv4'],
    ['update_firewall_group', { group_id: 'Web Ports', members: ['10.0.0.1'] }, 'ports'],
    ['update_firewall_group', { group_id: 'Web Ports' }, 'at least one field'],
    ['delete_firewall_group', { group_id: 'Known Scanners' }, "'Block Known Scanners'"],
    ['delete_port_profile', { profile_id: 'Camera' }, 'in use by switch port'],
    ['create_port_forward', { ...forward, dst_port: '8440-8450' }, "'NAS HTTPS' already forwards"],
    ['create_port_forward', { ...forward, fwd: '192.168.1.300' }, 'fwd must be'],
    ['create_port_forward', { ...forward, fwd_port: '0' }, 'fwd_port must be'],
    ['create_port_forward', { ...forward, src: 'nowhere' }, 'src'],
    ['create_route', { ...route, destination: '172.21.0.0' }, 'subnet'],
    ['create_route', { ...route, next_hop: '2001:db8::1' }, 'same IP version'],
    ['create_traffic_rule', { rule: {} }, 'action cannot be empty'],
    [
      'update_content_filter',
      { filter_id: 'Guest Filter', updates: { categories: 'ADULT' } },
      'must be a list',
    ],
    [
      'create_dynamic_dns',
      { service: 'custom', host_name: 'a.example.com', login: 'me', password: 'long-enough' },
      'needs a server',
    ],
  ])('%s refuses %j', async (tool, args, message) => {
    expect(await site.refusal(tool, args)).toContain(message);
  });
});
