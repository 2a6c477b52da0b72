import { beforeEach, describe, expect, it } from 'vitest';
import { Descriptions } from '../../src/modules/network/core/index.js';
import { Catalogue } from '../../src/tools/catalogue/catalogue.js';
import { useResetServer } from '../support/reset-server.js';

const ALL_STATES = ['NEW', 'INVALID', 'ESTABLISHED', 'RELATED'];

function useRules(profile: 9 | 10) {
  const reset = useResetServer();
  let server: Awaited<ReturnType<typeof reset>>;
  beforeEach(async () => {
    server = await reset({ simulator: { profile } });
  });
  const state = () => server.simulator.state.network.site;
  return {
    get server() {
      return server;
    },
    state,
    run: (tool: string, args: object) => server.run(tool, args),
    undo: ({ change_id }) => server.run('undo_change', { change_id }),
    warnings: async (tool: string, args: object) =>
      String((await server.run(tool, { ...args, dry_run: true })).impact?.warnings ?? ''),
    verdict: async (from: string, to: string, port: number) =>
      (await server.run('check_access', { from, to, port, protocol: 'tcp' })).verdict,
    order: (table: string, field: string, isPeer = (_row: any) => true) =>
      (state().rows(table) as any[])
        .filter(isPeer)
        .sort((a, b) => a[field] - b[field])
        .map(({ name }) => name),
  };
}

describe('a site with zones', () => {
  const site = useRules(10);
  const inside = { source_zone: 'Internal', destination_zone: 'Internal' };
  const create = (name: string, action: string, args: object = {}) =>
    site.run('create_firewall_policy', { name, action, ...inside, ...args });
  const tcp = (destination_ports: string) => ({ protocol: 'tcp', destination_ports });
  const order = () => {
    const zone = site.state().idOf('firewall/zone', 'Internal');
    const isInside = ({ source, destination }) =>
      source.zone_id === zone && destination.zone_id === zone;
    return site.order('firewall-policies', 'index', isInside);
  };
  const WALL = 'Block IoT to Staff';
  const mqtt = {
    ...tcp('1883'),
    source_network_ids: ['IoT'],
    destination_addresses: ['192.168.10.5'],
  };
  const cameras = { source_network_ids: ['Cameras'] };

  it("lets a new IoT network reach MQTT, past the composite's own block", async () => {
    await site.run('create_iot_network', { name: 'Bulbs', vlan_id: 50, passphrase: 'long enough' });
    const before = site.server.simulator.snapshot();
    const made = await create('MQTT', 'allow', { ...mqtt, source_network_ids: ['Bulbs'] });
    expect(await site.verdict('10.0.50.9', '192.168.10.5', 1883)).toBe('allowed');
    expect(await site.verdict('10.0.50.9', '192.168.10.5', 22)).toBe('blocked');
    await site.undo(made);
    expect(site.server.simulator.snapshot()).toEqual(before);
  });

  it('places each rule of a set among those that the set makes', async () => {
    const calls = [
      { name: 'Wall', action: 'block', ...cameras },
      { name: 'Web', action: 'allow', ...cameras, ...tcp('1-1000') },
      { name: 'SSH', action: 'block', ...cameras, ...tcp('22') },
    ];
    const changes = calls.map((args) => ({
      tool: 'create_firewall_policy',
      arguments: { ...inside, ...args },
    }));
    await site.run('apply_changes', { changes });
    expect(order()).toEqual([WALL, 'SSH', 'Web', 'Wall']);
  });

  it('puts an exception no further ahead than needed', async () => {
    const one = { source_addresses: ['192.168.20.7'], position: 'first' };
    await create('One bulb', 'block', one);
    await create('MQTT', 'allow', mqtt);
    expect(order()).toEqual(['One bulb', 'MQTT', WALL]);
  });

  it('puts a rule ahead of several that hide it together', async () => {
    await create('Low', 'block', { ...cameras, ...tcp('1-1000') });
    await create('High', 'block', { ...cameras, ...tcp('1001-2000') });
    const across = { name: 'Across', action: 'allow', ...inside, ...cameras, ...tcp('900-1100') };
    expect(await site.warnings('create_firewall_policy', across)).toContain("before 'High'");
    await expect(create('Last', 'allow', { ...across, position: 'last' })).rejects.toThrow(
      "'Low', 'High' come first and together match",
    );
    await site.run('create_firewall_policy', across);
    expect(order()).toEqual([WALL, 'Across', 'Low', 'High']);
  });

  it.for([
    [' FIRST ', 0],
    [2, 1],
    ['before Other', 1],
    [`after '${WALL}'`, 1],
    ['last', 2],
  ] as const)('takes the position %j', async ([position, place]) => {
    await create('Other', 'block', { ...cameras, ...tcp('23') });
    await create('New', 'block', { ...cameras, ...tcp('22'), position });
    expect(order().indexOf('New')).toBe(place);
  });

  it.for([
    ['allow', { ...mqtt, position: 'last' }, `'${WALL}' comes first`],
    ['allow', { source_network_ids: ['IoT'], destination_network_ids: ['Staff'] }, 'never match'],
    ['block', mqtt, 'already blocked'],
    [
      'allow',
      { destination_zone: 'DMZ', destination_addresses: ['192.168.10.5'] },
      'zone Internal',
    ],
    ['block', { position: 'soon' }, 'position must be'],
    ['block', { position: 'before Allow Guest Printing' }, 'in the same list'],
  ] as const)('refuses to %s %j', async ([action, args, reason]) => {
    await expect(create('New', action, args)).rejects.toThrow(reason);
    expect(order()).toEqual([WALL]);
  });

  it('keeps a hidden policy possible while it is off, and through an undo', async () => {
    await create('Off', 'allow', { ...mqtt, position: 'last', enabled: false });
    const enable = () => site.run('update_firewall_policy', { policy: 'Off', enabled: true });
    await expect(enable()).rejects.toThrow('would never match');
    site.state().find('firewall-policies', 'Off', 'name')!.enabled = true;
    const renamed = { policy: 'Off', name: 'Hidden' };
    expect(await site.warnings('update_firewall_policy', renamed)).toContain('never matches');
    await site.undo(await site.run('delete_firewall_policy', { policy: 'Off' }));
    expect(order()).toEqual([WALL, 'Off']);
  });

  it('refuses a move that hides the moved policy, and warns of one that hides another', async () => {
    await create('MQTT', 'allow', mqtt);
    for (const args of [{ order: [WALL, 'MQTT'] }, { order: ['MQTT'], after_built_in: true }]) {
      await expect(site.run('reorder_firewall_policies', args)).rejects.toThrow('never match');
    }
    expect(await site.warnings('reorder_firewall_policies', { order: [WALL] })).toContain(
      "'MQTT' then never matches",
    );
  });

  it('spares the replies to allowed traffic, unless the states are given', async () => {
    const made = await create('Wall', 'block', cameras);
    expect(made.connection_states).toEqual(['NEW', 'INVALID']);
    expect(await site.verdict('Staff', 'Cameras', 443)).toBe('allowed');
    expect(await site.verdict('Cameras', 'Staff', 443)).toBe('blocked');
    await site.undo(made);
    await create('Wall', 'block', { ...cameras, connection_states: ALL_STATES });
    expect(await site.verdict('Staff', 'Cameras', 443)).toBe('blocked');
  });

  it.for([
    ['no connection comes the other way', { ...cameras, destination_zone: 'External' }],
    ['no reply goes to its port', { ...cameras, ...tcp('22') }],
    ['it blocks both ways', {}],
  ] as const)('blocks every state where %s', async ([, args]) => {
    expect((await create('Wall', 'block', args)).connection_state_type).toBe('ALL');
  });

  it('spares replies when an allow becomes a block', async () => {
    await create('Door', 'allow', cameras);
    await site.run('update_firewall_policy', { policy: 'Door', action: 'block' });
    expect(await site.verdict('Staff', 'Cameras', 443)).toBe('allowed');
  });

  const service = {
    name: 'Wiki',
    mac: '02:00:00:00:77:01',
    ip: '192.168.10.77',
    network_id: 'Staff',
    ports: [8080],
  };

  it('provisions a service ahead of a wider block, and adds no rule that it has', async () => {
    await create('Closed', 'block', { destination_network_ids: ['Staff'] });
    await site.run('provision_homelab_service', service);
    expect(order()).toEqual([WALL, 'Allow Wiki', 'Closed']);
    const again = { ...service, name: 'Again' };
    expect(await site.warnings('provision_homelab_service', again)).toContain('No rule is added');
    const exposed = { ...service, ip: '192.168.10.78', wan_expose: true };
    expect(await site.warnings('provision_homelab_service', exposed)).not.toContain('not reserved');
  });

  it('warns of a forward to an address that is not reserved', async () => {
    const { mac, ip, network_id } = service;
    await site.run('create_static_dhcp_lease', { mac, ip, network_id });
    const forward = { name: 'Wiki', dst_port: '8080', fwd_port: '8080', fwd: ip };
    const other = { fwd: '192.168.10.78' };
    const warning = '192.168.10.78 is not reserved';
    expect(await site.warnings('create_port_forward', forward)).not.toContain('not reserved');
    expect(await site.warnings('create_port_forward', { ...forward, ...other })).toContain(warning);
    await site.run('create_port_forward', forward);
    const edit = { forward_id: 'Wiki', updates: other };
    expect(await site.warnings('update_port_forward', edit)).toContain(warning);
  });

  it('makes room for an ACL exception, and undoes that', async () => {
    site.state().rows('acl-rules').length = 0;
    const acl = (name: string, action: string, args: object) =>
      site.run('create_acl_rule', { name, action, source: ['Cameras'], ...args });
    const wall = { name: 'Wall', action: 'BLOCK', source: ['Cameras'], destination: ['Staff'] };
    expect(await site.warnings('create_acl_rule', wall)).toContain('drops the replies');
    await site.run('create_acl_rule', wall);
    await acl('Other', 'BLOCK', { destination: ['IoT'] });
    const before = site.server.simulator.snapshot();

    const nvr = { destination: ['192.168.10.5'] };
    await expect(acl('NVR', 'ALLOW', { ...nvr, position: 'last' })).rejects.toThrow('never match');
    const made = await acl('NVR', 'ALLOW', nvr);
    expect(made).toMatchObject({ name: 'NVR', acl_index: 0 });
    expect(site.order('acl-rules', 'acl_index')).toEqual(['NVR', 'Wall', 'Other']);
    await expect(site.run('reorder_acl_rules', { order: ['Wall', 'NVR'] })).rejects.toThrow(
      'never match',
    );
    await expect(
      site.run('update_acl_rule', { id: 'NVR', updates: { acl_index: 9 } }),
    ).rejects.toThrow('never match');
    await site.undo(made);
    expect(site.server.simulator.snapshot()).toEqual(before);
  });

  it('asks before an undo brings back a VLAN that widens a port', async () => {
    await site.run('create_vlan', { name: 'Lab', vlan_id: 77, subnet: '10.0.77.0/24' });
    const { change_id } = await site.run('delete_vlan', { network_id: 'Lab' });
    await site.run('create_port_profile', { name: 'Some', tagged_networkconf_ids: ['IoT'] });
    const { body } = await site.server.call('undo_change', { change_id });
    expect(body.token).toEqual(expect.any(String));
    expect(JSON.stringify(body)).toContain("would carry the new one too: profile 'Some'");
  });

  it('makes a route from names, domains and ranges', async () => {
    const route = { description: 'Out', network_id: 'Internet 1', source_network_ids: ['IoT'] };
    const ip_addresses = ['203.0.113.0/24', '198.51.100.5-198.51.100.9'];
    expect(await site.run('create_traffic_route', { ...route, ip_addresses })).toMatchObject({
      matching_target: 'IP',
      target_devices: [{ type: 'NETWORK', network_id: site.state().idOf('networkconf', 'IoT') }],
      ip_addresses: [{ ip_or_subnet: '203.0.113.0/24', ip_version: 'v4' }],
      ip_ranges: [{ ip_start: '198.51.100.5', ip_stop: '198.51.100.9', ip_version: 'v4' }],
    });
    for (const [args, reason] of [
      [{ ip_addresses, domains: ['example.com'] }, 'not both'],
      [{ network_id: 'Staff' }, 'is a LAN'],
      [{ source_network_ids: [] }, 'whose traffic'],
      [{ all_clients: true }, 'whose traffic'],
    ] as const) {
      await expect(site.run('create_traffic_route', { ...route, ...args })).rejects.toThrow(reason);
    }
  });

  it("takes the days of a rule's schedule as those of a WLAN's", async () => {
    const repeat_on_days = ['Mondays', 'fri to sun', 'weekend'];
    const schedule = { mode: 'EVERY_WEEK', time_all_day: true, repeat_on_days };
    const edit = { policy: WALL, updates: { schedule } };
    const { schedule: stored } = await site.run('update_firewall_policy', edit);
    expect(stored.repeat_on_days).toEqual(['mon', 'fri', 'sat', 'sun']);
  });

  it('has each tool that a resource names', () => {
    const { app } = site.server;
    const purposes = ['remote-user-vpn', 'vpn-client', 'site-vpn'];
    const names = app
      .get(Descriptions)
      .resources.flatMap(({ tools, toolsOf }) => [
        tools,
        ...purposes.map((purpose) => toolsOf?.({ purpose }) ?? {}),
      ])
      .flatMap((tools) => Object.values(tools));
    expect(names.length).toBeGreaterThan(80);
    const writes = (name) => (app.get(Catalogue).find(name)?.effect ?? 'read') !== 'read';
    expect(names.filter((name) => !writes(name))).toEqual([]);
  });
});

describe('a site with legacy rules', () => {
  const site = useRules(9);
  const create = (name: string, action: string, args: object = {}) =>
    site.run('create_firewall_rule', { name, action, ruleset: 'LAN_IN', ...args });
  const order = () => site.order('firewallrule', 'rule_index', (row) => row.ruleset === 'LAN_IN');
  const to = (dst_port: string) => ({
    protocol: 'tcp',
    src_networkconf_id: 'IoT',
    dst_address: '192.168.10.5',
    dst_port,
  });
  const WALL = 'Block IoT to Staff';

  it('puts exceptions ahead, moves rules back where no index is free, and undoes that', async () => {
    await create('MQTT', 'accept', to('1883'));
    const before = site.server.simulator.snapshot();
    const made = await create('Web', 'accept', to('443'));
    expect(made).toMatchObject({ name: 'Web', rule_index: 20_001 });
    expect(order()).toEqual(['MQTT', 'Web', WALL]);
    expect(await site.verdict('IoT', '192.168.10.5', 443)).toBe('allowed');
    await site.undo(made);
    expect(site.server.simulator.snapshot()).toEqual(before);
  });

  it('puts a wide rule behind its exceptions', async () => {
    await create('Everything', 'accept', { src_networkconf_id: 'IoT' });
    expect(order()).toEqual([WALL, 'Everything']);
  });

  it.for([
    [{ ...to('1883'), rule_index: 20_500 }, `'${WALL}' comes first`],
    [{ ...to('1883'), rule_index: 40_000 }, `'${WALL}' comes first`],
    [{ src_networkconf_id: 'Guest' }, 'passes GUEST_IN, not LAN_IN'],
    [{ rule_index: 20_500, position: 'first' }, 'not both'],
  ] as const)('refuses %j', async ([args, reason]) => {
    await expect(create('New', 'accept', args)).rejects.toThrow(reason);
  });

  it('refuses an index that hides the rule', async () => {
    await create('MQTT', 'accept', to('1883'));
    const move = { rule_id: 'MQTT', updates: { rule_index: 20_500 } };
    await expect(site.run('update_firewall_rule', move)).rejects.toThrow('would never match');
  });

  it('spares replies only where there are any, and unless the states are given', async () => {
    const cameras = { src_networkconf_id: 'Cameras' };
    const out = await create('Out', 'drop', { ...cameras, dst_address: '198.51.100.200' });
    expect(out.state_new).toBeFalsy();
    const made = await create('Wall', 'drop', cameras);
    expect(await site.verdict('Staff', 'Cameras', 443)).toBe('allowed');
    await site.undo(made);
    await create('Wall', 'drop', { ...cameras, connection_states: ALL_STATES });
    expect(await site.verdict('Staff', 'Cameras', 443)).toBe('blocked');
  });
});
