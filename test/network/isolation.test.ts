import { describe, expect, it } from 'vitest';
import { LOGIN_ONLY } from '../support/server.js';
import { policiesBetween } from './firewall-support.js';
import { useSite } from './site.js';

const iot = { name: 'Sensors', vlan_id: 50, passphrase: 'green-teapot' };
const guest = { name: 'Visitors', ssid: 'Lobby', vlan_id: 60, passphrase: 'green-teapot' };

describe.each([
  ['a key', {}],
  ['a login', LOGIN_ONLY],
])('isolation on a migrated site, with %s', (_, env) => {
  const site = useSite(10, { simulator: { migrated: true }, env });

  it('goes ahead of an older allow, and is undone though the order has changed since', async () => {
    const everything = { matching_target: 'ANY' };
    const updates = { name: 'Old', action: 'allow', source: everything, destination: everything };
    await site.run('update_firewall_policy', { policy: 'Block IoT to Staff', updates });
    const made = await site.run('create_iot_network', iot);
    expect(policiesBetween(site, 'Internal', 'Internal')).toEqual([
      'Block Sensors -> Main LAN',
      'Old',
    ]);

    await site.run('create_iot_network', { ...iot, name: 'Bulbs', vlan_id: 51 });
    await site.run('reorder_firewall_policies', { order: ['Old'] });
    await site.undo(made);
    expect(policiesBetween(site, 'Internal', 'Internal')).toEqual([
      'Old',
      'Block Bulbs -> Main LAN',
    ]);
  });

  it('is not made at all if it cannot go first', async () => {
    const before = site.server.simulator.snapshot();
    site.server.simulator.faults.add({ path: 'batch-reorder', status: 500 });
    const sent = await site.writesOf(() =>
      expect(site.run('create_iot_network', iot)).rejects.toThrow('reversed'),
    );
    expect(sent.filter(({ path }) => path.endsWith('batch-reorder'))).toHaveLength(1);
    expect(site.server.simulator.snapshot()).toEqual(before);
  });

  it('lets devices answer other networks, and guests not', async () => {
    const planned = async (tool, args) =>
      (await site.preview(tool, args)).would_create.firewall_policies;
    const each = (fields) => Array.from({ length: 4 }, () => ({ ip_version: 'BOTH', ...fields }));
    expect(await planned('create_iot_network', iot)).toMatchObject(
      each({ connection_state_type: 'CUSTOM', connection_states: ['NEW', 'INVALID'] }),
    );
    expect(await planned('create_guest_network', guest)).toMatchObject(
      each({ connection_state_type: 'ALL' }),
    );
  });
});

describe('legacy rules', () => {
  const site = useSite(9);
  const rule = { name: 'Rule', action: 'accept' };
  const order = (ruleset) =>
    (site.state().rows('firewallrule') as any[])
      .filter((row) => row.ruleset === ruleset)
      .sort((a, b) => a.rule_index - b.rule_index)
      .map(({ name }) => name);

  it('isolate ahead of an accept that has the first index, in both IP versions', async () => {
    await site.run('create_firewall_rule', { ...rule, ruleset: 'LAN_IN', position: 'first' });
    await site.run('create_firewall_rule', { ...rule, ruleset: 'LANv6_OUT' });
    const before = site.server.simulator.snapshot();
    const made = await site.run('create_iot_network', iot);

    expect(order('LAN_IN')).toEqual(['Block Sensors -> Main LAN', 'Rule', 'Block IoT to Staff']);
    expect(order('LANv6_OUT')).toEqual(['Block Sensors -> LANs (IPv6)', 'Rule']);
    const drop = { action: 'drop', state_new: true, state_invalid: true };
    const ipv6 = { ...drop, protocol_v6: 'all', src_networkconf_id: made.network._id };
    expect(made.firewall_rules).toMatchObject([
      { ...drop, ruleset: 'LAN_IN' },
      { ...ipv6, ruleset: 'LANv6_OUT' },
      { ...ipv6, ruleset: 'GUESTv6_OUT' },
    ]);
    expect(made.firewall_rules.some((each) => each.state_established)).toBe(false);

    await site.undo(made);
    expect(site.server.simulator.snapshot()).toEqual(before);
  });

  it('do not call a network isolated while a traffic rule lets all clients through', async () => {
    const open = {
      _id: site.state().newId(),
      description: 'Open house',
      enabled: true,
      action: 'ALLOW',
      matching_target: 'LOCAL_NETWORK',
      target_devices: [{ type: 'ALL_CLIENTS' }],
    };
    site.state().rows('trafficrules').push(open);
    const { body } = await site.server.call('create_iot_network', iot);
    expect(site.row('networkconf', 'Sensors')).toBeUndefined();
    const made = await site.run('confirm_destructive_action', { token: body.token });
    expect(made.summary).toContain('partly isolated');
    expect(made.warnings.join()).toContain("traffic rule 'Open house'");
    await site.undo(made);

    open.enabled = false;
    expect((await site.preview('create_iot_network', iot)).summary).toContain('Create isolated');
  });

  it('write the fields that an IPv6 ruleset reads', async () => {
    const args = {
      ruleset: 'WANv6_IN',
      protocol: 'tcp',
      dst_address: '2001:db8::5',
      dst_port: '22',
    };
    const { _id } = await site.run('create_firewall_rule', { ...rule, ...args });
    const [row] = await site.run('list_firewall_rules', { search: _id });
    expect(row).toMatchObject({
      rule_index: 25_000,
      protocol: 'tcp',
      protocol_v6: 'tcp',
      dst_address_ipv6: '2001:db8::5',
    });
    expect(row).not.toHaveProperty('dst_address');
  });

  it('keep their protocol and lose their IPv4 address when they move to an IPv6 ruleset', async () => {
    const args = { name: 'Mover', ruleset: 'WAN_IN', protocol: 'udp', dst_address: '192.168.1.20' };
    await site.run('create_firewall_rule', { ...rule, ...args });
    const before = site.server.simulator.snapshot();
    const updates = { ruleset: 'WANv6_IN', rule_index: 25_100, dst_address: '2001:db8::5' };
    const moved = await site.run('update_firewall_rule', { rule_id: 'Mover', updates });
    expect(moved).toMatchObject({
      protocol_v6: 'udp',
      dst_address: '',
      dst_address_ipv6: '2001:db8::5',
    });
    await site.undo(moved);
    expect(site.server.simulator.snapshot()).toEqual(before);
  });

  it.for([
    [{ ruleset: 'WANv6_IN', dst_address: '192.168.1.20' }, 'without v6'],
    [{ ruleset: 'WAN_IN', dst_address: '2001:db8::5' }, 'with v6'],
    [{ ruleset: 'WANv6_IN', rule_index: 20_100 }, '25000 or more'],
  ] as const)('refuse %j', async ([args, message]) => {
    expect(await site.refusal('create_firewall_rule', { ...rule, ...args })).toContain(message);
  });

  it('keep the states that they are given, and list them', async () => {
    site.row('firewallrule', 'Allow Guest Printing').setting_preference = 'auto';
    const updates = { state_established: true, protocol_match_excepted: true, ipsec: 'match-none' };
    await site.run('update_firewall_rule', { rule_id: 'Allow Guest Printing', updates });
    expect(await site.run('list_firewall_rules', { search: 'Printing' })).toMatchObject([updates]);
  });
});
