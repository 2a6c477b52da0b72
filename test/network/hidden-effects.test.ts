import { describe, expect, it } from 'vitest';
import { LOGIN_ONLY } from '../support/server.js';
import { SHUT_PORT } from './shut-port.js';
import { useSite } from './site.js';

describe('a change that does more or less than it seems to', () => {
  const site = useSite();
  const port = (port_idx, args) => ({ device_mac: 'Core Switch', port_idx, ...args });

  /** The request for a token, from a call that must not have written anything. */
  async function held(tool, args) {
    let body;
    const sent = await site.writesOf(async () => ({ body } = await site.server.call(tool, args)));
    expect(sent).toEqual([]);
    expect(body.token).toEqual(expect.any(String));
    return body;
  }
  const atOnce = async (tool, args) => {
    const { body } = await site.server.call(tool, args);
    expect(body.change_id).toEqual(expect.any(String));
    return body;
  };

  it('opens a port that was shut elsewhere as a trunk only with a token', async () => {
    site.row('device', 'Core Switch').port_overrides.push({ port_idx: 14, ...SHUT_PORT });
    const { impact } = await held('set_port_state', port(14, { enable: true }));
    expect(impact.confirm_because).toContain('every VLAN tagged');

    await site.run('create_port_profile', { name: 'Plain', forward: 'native' });
    await atOnce('set_port_state', port(14, { enable: true, portconf_id: 'Plain' }));
  });

  const wifi = { name: 'Lab', vlan_id: 71, passphrase: 'a long passphrase' };
  it.for([
    ['create_vlan', { name: 'Lab', vlan_id: 71, subnet: '10.0.71.0/24' }],
    ['create_iot_network', wifi],
    ['create_guest_network', { ...wifi, ssid: 'Lab' }],
  ] as const)('%s names the ports that would gain its VLAN', async ([tool, args]) => {
    await site.undo(await atOnce(tool, args));
    const changes = [
      await site.run('update_switch_port', port(12, { tagged_networks: ['IoT'] })),
      await site.run('create_port_profile', { name: 'Some', tagged_networkconf_ids: ['IoT'] }),
    ];
    const { impact, token } = await held(tool, args);
    expect(impact.confirm_because).toContain("profile 'Some', Core Switch port 12.");
    changes.push(await site.run('confirm_destructive_action', { token }));
    for (const change of changes.toReversed()) await site.undo(change);
  });

  it('leaves a block behind an allow for one IP version only with a token', async () => {
    const toDmz = { source_zone: 'Internal', destination_zone: 'DMZ' };
    await site.run('create_firewall_policy', { ...toDmz, name: 'Wide', action: 'allow' });

    const twin = await held('create_firewall_policy', { ...toDmz, name: 'No', action: 'block' });
    expect(twin.impact.confirm_because).toMatch(/allowed first by 'Wide'/);

    await site.run('confirm_destructive_action', { token: twin.token });
    await atOnce('update_firewall_policy', { policy: 'No', logging: true });
    await atOnce('update_firewall_policy', { policy: 'No', enabled: false });
    await held('update_firewall_policy', { policy: 'No', enabled: true });
  });

  it("disables the network of the console's address only with a token", async () => {
    const off = { network_id: 'IoT', updates: { enabled: false } };
    await site.undo(await atOnce('update_vlan', off));
    const iot = site.row('networkconf', 'IoT');
    const { ip_subnet } = iot;
    iot.ip_subnet = '127.0.0.1/24';
    const { impact } = await held('update_vlan', off);
    site.row('networkconf', 'IoT').ip_subnet = ip_subnet;
    expect(impact.cuts_off_server).toContain("network 'IoT'");
  });
});

describe('audit_open_ports', () => {
  const site = useSite();

  it('says so when its policies are not from v2', async () => {
    expect(await site.run('audit_open_ports')).not.toHaveProperty('complete');
    site.server.simulator.faults.add({ path: 'firewall-policies', status: 500 });
    const { complete, note, summary } = await site.run('audit_open_ports');
    expect([complete, note]).toEqual([false, expect.stringContaining('omits some filters')]);
    expect(summary).toContain(note);
  });
});

describe('with a login alone', () => {
  const site = useSite(10, { env: LOGIN_ONLY });

  it('the preview of a new matching list is refused', async () => {
    const list = { name: 'Web', type: 'PORTS', members: ['443'] };
    expect(await site.refusal('create_traffic_matching_list', list)).toContain('UNIFI_API_KEY');
  });
});
