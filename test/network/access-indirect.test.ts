import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { useResetServer } from '../support/reset-server.js';

const FILE = `
never:
  - { name: No remote desktop, from: internet, to: any, port: 3389 }
  - { name: Only the web, from: internet, to: Build Server, except: [{ port: 443 }] }
`;

describe('changes that open access in less plain ways', () => {
  const folder = mkdtempSync(join(tmpdir(), 'guardrails-'));
  const path = join(folder, 'guardrails.yaml');
  writeFileSync(path, FILE);
  const fresh = useResetServer();
  afterAll(() => rmSync(folder, { recursive: true }));

  async function start() {
    const server = await fresh({ env: { MCP_UNIFI_GUARDRAILS_FILE: path } });
    const preview = async (tool: string, args: object) =>
      (await server.call(tool, { ...args, dry_run: true })).body;
    const access = async (tool: string, args: object) => {
      const { error, impact } = await preview(tool, args);
      return error ?? impact.access;
    };
    return { server, site: server.simulator.state.network.site, preview, access };
  }
  const toNas = (destination_ports: string, more = {}) => ({
    name: 'Way in',
    action: 'allow',
    source_zone: 'External',
    destination_zone: 'Internal',
    destination_addresses: ['192.168.1.20'],
    protocol: 'tcp',
    destination_ports,
    enabled: false,
    ...more,
  });
  const edit = (updates: object) => ({ policy: 'Way in', updates: { enabled: true, ...updates } });
  const from = (...regions: string[]) => edit({ source: { matching_target: 'REGION', regions } });
  const mayReachNas = {
    unknown: [expect.stringMatching(/^The internet may now reach NAS .* on TCP 22:/)],
    conditions: ['opens-to-internet'],
  };

  it('counts a rule that admits only an unusual source port', async () => {
    const { server, access } = await start();
    await server.run('create_firewall_policy', toNas('22'));
    const source = { port_matching_type: 'SPECIFIC', port: '53' };
    expect(await access('update_firewall_policy', edit({ source }))).toMatchObject({
      opens: [expect.stringContaining('NAS (192.168.1.20) on TCP 22, from source port 53.')],
      closes: [],
      conditions: ['opens-to-internet'],
    });
    expect(
      await access('update_firewall_policy', edit({ source, destination: { port: '3389' } })),
    ).toContain("break guardrail 'No remote desktop'");
  });

  it('tells a longer list of regions from a shorter one', async () => {
    const { server, access } = await start();
    await server.run('create_firewall_policy', toNas('22'));
    await server.run('update_firewall_policy', from('US', 'CA'));
    const editTo = (...regions: string[]) => access('update_firewall_policy', from(...regions));
    expect(await editTo('US', 'CA', 'FR')).toMatchObject(mayReachNas);
    const { unknown, conditions } = await editTo('US');
    expect(unknown).toEqual([expect.stringMatching(/^The internet may no longer reach NAS/)]);
    expect(conditions).toBeUndefined();
    expect(await editTo('CA', 'US')).toEqual({ opens: [], closes: [] });
  });

  it('counts what opens further behind region blocking', async () => {
    const { server, site, access } = await start();
    Object.assign(site.find('setting', 'usg', 'key')!, {
      geo_ip_filtering_enabled: true,
      geo_ip_filtering_block: 'allow',
      geo_ip_filtering_countries: 'US',
      geo_ip_filtering_traffic_direction: 'ingress',
    });
    await server.run('create_firewall_policy', toNas('22'));
    await server.run('update_firewall_policy', from('US'));
    const plain = toNas('22', { name: 'All', enabled: true });
    expect(await access('create_firewall_policy', plain)).toMatchObject(mayReachNas);
    const updates = { geo_ip_filtering_countries: 'US,FR' };
    expect((await access('update_gateway_settings', { updates })).conditions).toEqual([
      'opens-to-internet',
    ]);
  });

  it('counts UPnP, where a network may use it', async () => {
    const { site, access } = await start();
    const upnpOn = { updates: { upnp_enabled: true } };
    expect(await access('update_gateway_settings', upnpOn)).toMatch(
      /keeps guardrail 'No remote desktop'. The internet might reach Default on TCP 3389: that depends on 'UPnP'/,
    );
    for (const network of site.rows('networkconf')) network.upnp_lan_enabled = false;
    expect(await access('update_gateway_settings', upnpOn)).toEqual({ opens: [], closes: [] });
    site.find('setting', 'usg', 'key')!.upnp_enabled = true;
    const updates = { upnp_lan_enabled: true };
    expect(await access('update_vlan', { network_id: 'IoT', updates })).toContain('reach IoT');
  });

  it('tells that forgetting a client lifts its block', async () => {
    const { server, access } = await start();
    await server.run('block_client', { mac: 'Printer' });
    const forgetting = await access('forget_client', { mac: 'Printer' });
    expect(forgetting.opens).toContainEqual(
      expect.stringMatching(/^Printer can reach the internet/),
    );
    expect(forgetting.opens.filter((each) => each.startsWith('Guest'))).toEqual([
      'Guest can reach Printer on TCP 53, 631, 9100 and UDP 53.',
    ]);
    expect(forgetting.conditions).toEqual(['opens-between-networks']);
  });

  it("does not lend a moved host another host's forward", async () => {
    const { server, site, access } = await start();
    const native_networkconf_id = site.find('networkconf', 'Default', 'name')!._id;
    const move = { profile_id: 'Desk', updates: { native_networkconf_id } };
    const moved = await access('update_port_profile', move);
    expect(moved.conditions).toContain('opens-between-networks');
    expect(moved.conditions).not.toContain('opens-to-internet');

    await server.run('block_client', { mac: 'maya-phone' });
    expect((await access('unblock_client', { mac: 'maya-phone' })).conditions).toEqual([
      'opens-between-networks',
    ]);
    await server.run('block_client', { mac: 'NAS' });
    expect((await access('unblock_client', { mac: 'NAS' })).conditions).toContain(
      'opens-to-internet',
    );
    expect((await access('update_port_profile', move)).fingerprint).toBe(moved.fingerprint);
  });

  it('tells what a further private key reaches, and closes nothing for the others', async () => {
    const server = await fresh({ simulator: { privateKeys: true } });
    const key = { wlan_id: 'Harbour Shared', passphrase: 'a third key', network_id: 'IoT' };
    expect((await server.run('add_wlan_key', key)).impact.access).toMatchObject({
      opens: expect.arrayContaining([
        expect.stringMatching(/^Wi-Fi Harbour Shared can reach .*IoT/),
      ]),
      closes: [],
      conditions: ['opens-between-networks'],
    });
  });

  it('judges a forward by the ports that the guardrail names', async () => {
    const { access } = await start();
    const forward = (fwd: string, dst_port: string, fwd_port: string) =>
      access('create_port_forward', { name: 'New', proto: 'tcp', fwd, dst_port, fwd_port });
    expect(await forward('192.168.1.20', '3000-4000', '3000-4000')).toContain(
      'on TCP 3389, through outside port 3389.',
    );
    expect((await forward('192.168.1.21', '4443', '443')).opens).toHaveLength(1);
    expect(await forward('192.168.1.21', '443', '22')).toContain('Only the web');
  });
});
