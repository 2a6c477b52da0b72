import { describe, expect, it } from 'vitest';
import { useSite } from './site.js';

function cutOffBy(site: ReturnType<typeof useSite>) {
  return async (tool: string, args: object) =>
    (await site.preview(tool, args)).impact.cuts_off_server !== undefined;
}

describe('a change that would cut the server off', () => {
  const site = useSite();
  const cutsOff = cutOffBy(site);

  it('waits for a token though its tool needs none', async () => {
    site.seatServerAs('maya-laptop');
    const { body } = await site.server.call('update_wlan', {
      wlan_id: 'Harbour',
      updates: { enabled: false },
    });
    expect(body).toMatchObject({ preview: true, token: expect.any(String) });
    expect(site.row('wlanconf', 'Harbour').enabled).toBe(true);
  });

  it.each([
    [true, 'update_wlan', { wlan_id: 'Harbour', updates: { x_passphrase: 'battery staple' } }],
    [true, 'delete_wlan', { wlan_id: 'Harbour' }],
    [false, 'update_wlan', { wlan_id: 'Harbour', updates: { uapsd_enabled: true } }],
    [false, 'delete_wlan', { wlan_id: 'Harbour IoT' }],
    [true, 'update_vlan', { network_id: 'Staff', updates: { vlan: 11 } }],
    [true, 'update_vlan', { network_id: 'Staff', updates: { enabled: false } }],
    [false, 'update_vlan', { network_id: 'Staff', updates: { name: 'Crew' } }],
    [false, 'update_vlan', { network_id: 'IoT', updates: { vlan: 21 } }],
    [true, 'create_route', { name: 'R', destination: '127.0.0.0/24', next_hop: '192.168.1.21' }],
    [false, 'create_route', { name: 'R', destination: '10.9.0.0/24', next_hop: '192.168.1.21' }],
  ])('on Wi-Fi is %s for %s %j', async (expected, tool, args) => {
    site.seatServerAs('maya-laptop');
    expect(await cutsOff(tool, args)).toBe(expected);
  });

  it("follows the server's own port and the uplinks behind it", async () => {
    const disable = { profile_id: 'Desk', updates: { forward: 'disabled' } };
    const { ap_mac } = site.seatServerAs('maya-laptop');
    const { uplink } = site.row('device', ap_mac as string, 'mac');
    const core = site.row('device', uplink.uplink_mac, 'mac');
    const use = (port_idx: number) =>
      (core.port_overrides = [{ port_idx, portconf_id: site.row('portconf', 'Desk')._id }]);

    use(uplink.uplink_remote_port);
    expect(await cutsOff('update_port_profile', disable)).toBe(true);
    expect(await cutsOff('update_port_profile', { ...disable, updates: { name: 'Table' } })).toBe(
      false,
    );
    use(8);
    expect(await cutsOff('update_port_profile', disable)).toBe(false);
    site.seatServerAs('priya-workstation');
    expect(await cutsOff('update_port_profile', disable)).toBe(true);
  });

  const block = {
    name: 'Block',
    action: 'block',
    source_zone: 'Internal',
    destination_zone: 'Gateway',
  };

  it.each([
    [true, {}],
    [true, { source_network_ids: ['Staff'], protocol: 'tcp', destination_ports: '400-500' }],
    [true, { source_addresses: ['127.0.0.0/8'] }],
    [false, { source_network_ids: ['IoT'] }],
    [false, { protocol: 'tcp', destination_ports: '22' }],
    [false, { protocol: 'udp' }],
    [false, { destination_zone: 'External' }],
    [false, { connection_states: ['INVALID'] }],
    [false, { enabled: false }],
    [false, { action: 'allow' }],
  ])('is %s for a policy with %j', async (expected, args) => {
    site.seatServerAs('maya-laptop');
    expect(await cutsOff('create_firewall_policy', { ...block, ...args })).toBe(expected);
  });

  it('includes switching off the policy that lets the server past a block', async () => {
    await site.run('create_firewall_policy', { ...block, name: 'Admins', action: 'allow' });
    const disable = { policy: 'Admins', enabled: false };
    expect(await cutsOff('update_firewall_policy', disable)).toBe(false);
    await site.run('create_firewall_policy', block);
    expect(await cutsOff('update_firewall_policy', disable)).toBe(true);
  });
});

describe('a legacy rule that would cut the server off', () => {
  const site = useSite(9);

  it.each([
    [true, {}],
    [true, { src_networkconf_id: 'Staff', protocol: 'tcp', dst_firewallgroup_ids: ['Web Ports'] }],
    [false, { src_networkconf_id: 'IoT' }],
    [false, { src_firewallgroup_ids: ['Known Scanners'] }],
    [false, { protocol: 'tcp', dst_port: '22' }],
    [false, { ruleset: 'WAN_LOCAL' }],
    [false, { action: 'accept' }],
  ])('is %s with %j', async (expected, args) => {
    site.seatServerAs('maya-laptop');
    const rule = { name: 'Block', ruleset: 'LAN_LOCAL', action: 'drop', ...args };
    expect(await cutOffBy(site)('create_firewall_rule', rule)).toBe(expected);
  });
});

describe.each([9, 10] as const)('a group that a block rule names, on Network %i', (profile) => {
  const site = useSite(profile);

  it('cuts the server off once it holds its address', async () => {
    site.seatServerAs('maya-laptop');
    const group_id = site.row('firewallgroup', 'Known Scanners')._id;
    const holding = (member: string) =>
      cutOffBy(site)('update_firewall_group', { group_id, members: [member] });
    expect(await holding('127.0.0.1')).toBe(false);

    if (profile === 9) {
      const rule = { name: 'Block', ruleset: 'LAN_LOCAL', action: 'drop' };
      await site.run('create_firewall_rule', { ...rule, src_firewallgroup_ids: [group_id] });
    } else {
      const zones = { source_zone: 'Internal', destination_zone: 'Gateway' };
      const policy = { name: 'Block', action: 'block', source_addresses: ['10.9.9.9'], ...zones };
      await site.run('create_firewall_policy', policy);
      const { source } = site.row('firewall-policies', 'Block');
      Object.assign(source, { matching_target_type: 'OBJECT', ip_group_id: group_id, ips: [] });
    }
    expect(await holding('10.9.9.9')).toBe(false);
    expect(await holding('127.0.0.1')).toBe(true);
  });
});
