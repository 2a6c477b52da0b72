import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { useResetServer } from '../support/reset-server.js';

const ssh = { name: 'SSH', dst_port: '4443', fwd: '192.168.1.20', fwd_port: '22', proto: 'tcp' };
const sshOpens =
  /^The internet can reach NAS \(192\.168\.1\.20\) on TCP 22, through outside port 4443\./;
const policy = (action: string, source_zone: string, destination_zone: string, more = {}) => ({
  name: 'Test',
  action,
  source_zone,
  destination_zone,
  ...more,
});
const tokens = { bot: 'network', writer: 'network.write', blind: 'network|!network/list_clients' };

describe('what a change opens and closes', () => {
  const fresh = useResetServer();
  const start = async (env = {}) => {
    const server = await fresh({ tokens, env });
    const site = server.simulator.state.network.site;
    const preview = async (tool: string, args: object, as = 'bot') =>
      (await server.call(tool, { ...args, dry_run: true }, { as })).body;
    return { server, site, preview };
  };

  it('is in the preview, the result and the undo', async () => {
    const { server, preview } = await start();
    const { access } = (await preview('create_port_forward', ssh)).impact;
    expect(access).toMatchObject({ opens: [expect.stringMatching(sshOpens)], closes: [] });
    const { impact, change_id } = (await server.call('create_port_forward', ssh)).body;
    expect(impact.access).toEqual(access);
    expect((await server.run('undo_change', { change_id })).impact.access).toMatchObject({
      opens: [],
      closes: [expect.stringContaining('The internet can no longer reach NAS')],
    });
  });

  it('says what an exception means', async () => {
    const { preview } = await start();
    const off = { wlan_id: 'Harbour Guest', updates: { enabled: false } };
    expect((await preview('update_wlan', off)).impact.access.closes.join('\n')).toContain(
      'on all ports except TCP/UDP 53. The excepted ports may be closed too.',
    );
    expect((await preview('create_port_forward', ssh)).impact.access.opens[0]).toContain(
      'This leaves out 198.51.100.0/25, which a rule treats separately.',
    );
  });

  it('nests no exceptions in a cell of the matrix', async () => {
    const { server, site } = await start();
    site.rows('content-filtering')[0].network_ids = [
      site.find('networkconf', 'Staff', 'name')!._id,
    ];
    const { rows } = await server.run('get_access_matrix', { from: 'Staff' });
    expect(rows[0].partial).toContain(
      'internet: blocked for traffic to 198.51.100.0/25 (on all ports except TCP/UDP 53) and on TCP/UDP 53 (forwarded to the gateway); the rest is open',
    );
  });

  it('tells of a forward that only changes its outside port', async () => {
    const { preview } = await start();
    const args = { forward_id: 'NAS HTTPS', updates: { dst_port: '3389' } };
    expect((await preview('update_port_forward', args)).impact.access).toMatchObject({
      opens: [expect.stringContaining('through outside port 3389')],
      closes: [expect.stringContaining('through outside port 8443')],
    });
  });

  it('follows an SSID, a port, a client and a network', async () => {
    const { site, preview } = await start();
    const idOf = (name: string) => site.find('networkconf', name, 'name')!._id;
    const told = async (tool: string, args: object) => {
      const { opens, closes } = (await preview(tool, args)).impact.access;
      return [...opens, ...closes].join('\n');
    };
    const wlan_id = 'Harbour IoT';
    expect(
      await told('update_wlan', { wlan_id, updates: { networkconf_id: idOf('Staff') } }),
    ).toMatch(/Wi-Fi Harbour IoT can reach .*Staff on all ports/);
    expect(await told('update_wlan', { wlan_id, updates: { enabled: false } })).toContain(
      'Wi-Fi Harbour IoT can no longer reach',
    );
    expect(
      await told('update_port_profile', {
        profile_id: 'Desk',
        updates: { native_networkconf_id: idOf('IoT') },
      }),
    ).toMatch(/A host on Core Switch port 5.* can no longer reach Staff/);
    const { mac } = site.find('user', 'maya-laptop', 'hostname')!;
    expect(await told('block_client', { mac })).toMatch(
      /maya-laptop \(.*\) can no longer reach the internet/,
    );
    expect(
      await told('create_vlan', { name: 'Lab', vlan_id: 77, subnet: '10.0.77.1/24' }),
    ).toContain('Lab can reach the internet');
  });

  it('finds nothing in a network that is only renumbered', async () => {
    const { server, preview } = await start();
    await server.run('create_vlan', { name: 'Lab', vlan_id: 77, subnet: '10.0.77.1/24' });
    const updates = {
      ip_subnet: '10.0.78.1/24',
      dhcpd_start: '10.0.78.6',
      dhcpd_stop: '10.0.78.99',
    };
    expect((await preview('update_vlan', { network_id: 'Lab', updates })).impact.access).toEqual({
      opens: [],
      closes: [],
    });
  });

  it('names no client to a caller who may not list them', async () => {
    const { preview } = await start();
    const [sentence] = (await preview('create_port_forward', ssh, 'blind')).impact.access.opens;
    expect(sentence).toContain('can reach 192.168.1.20 on TCP 22');
  });

  it.each([
    [
      'a whole network',
      policy('allow', 'External', 'Internal', { protocol: 'tcp', destination_ports: '80' }),
    ],
    [
      'all ports of a host',
      policy('allow', 'External', 'Internal', { destination_addresses: ['192.168.1.20'] }),
    ],
    [
      "the gateway's management",
      policy('allow', 'External', 'Gateway', { protocol: 'tcp', destination_ports: '443' }),
    ],
  ])('needs a token and a destructive grant to open %s', async (what, args) => {
    const { server } = await start();
    const refused = await server.call('create_firewall_policy', args, { as: 'writer' });
    expect(refused).toMatchObject({ status: 403, body: { error: expect.stringContaining(what) } });
    expect((await server.call('create_firewall_policy', args, { as: 'bot' })).body).toMatchObject({
      token: expect.any(String),
      impact: { confirm_because: `This lets the internet reach ${what}.` },
    });
  });

  it("counts a forward to the gateway's own address as a way to its management", async () => {
    const { preview } = await start();
    const { impact } = await preview('create_port_forward', { ...ssh, fwd: '192.168.1.1' });
    expect(impact.confirm_because).toBe(
      "This may let the internet reach the gateway's management.",
    );
  });

  it('lets a writer forward one port at once', async () => {
    const { server } = await start();
    const { body } = await server.call('create_port_forward', ssh, { as: 'writer' });
    expect(body.change_id).toEqual(expect.any(String));
  });

  describe('with MCP_UNIFI_APPROVAL_WHEN', () => {
    const env = { MCP_UNIFI_APPROVAL_WHEN: 'Opens-To-Internet, cuts-off-clients' };
    const approve = (server: any, { change_id }: any) =>
      server.request(`/approvals/${change_id}/approve`, { body: {} });

    it('holds a change by what it does, whichever tool makes it', async () => {
      const { preview } = await start(env);
      const waits = async (tool: string, args: object) =>
        (await preview(tool, args)).needs_approval;
      const forward_id = 'NAS HTTPS';
      expect(
        await waits('update_port_forward', { forward_id, updates: { fwd_port: '3389' } }),
      ).toBe(true);
      expect(await waits('update_port_forward', { forward_id, updates: { name: 'Other' } })).toBe(
        false,
      );
      expect(
        await waits('update_vlan', {
          network_id: 'Staff',
          updates: { internet_access_enabled: false },
        }),
      ).toBe(true);
      expect(await waits('create_vlan', { name: 'Lab', vlan_id: 77, subnet: '10.0.77.1/24' })).toBe(
        false,
      );
    });

    it('tells the webhook what the change opens', async () => {
      const receiver = createServer().listen(0, '127.0.0.1');
      onTestFinished(() => void receiver.close());
      await once(receiver, 'listening');
      const { server } = await start({
        ...env,
        MCP_UNIFI_APPROVAL_WEBHOOK_URL: `http://127.0.0.1:${(receiver.address() as any).port}`,
        MCP_UNIFI_APPROVAL_WEBHOOK_SECRET: 'a shared secret of some length',
      });
      const delivery = once(receiver, 'request');
      const { impact } = await server.run('create_port_forward', ssh, { as: 'bot' });
      const [request, response] = await delivery;
      const body: any = await json(request);
      response.end();
      expect(body.impact.access).toEqual(impact.access);
      expect(body.impact.access.opens).toEqual([expect.stringMatching(sshOpens)]);
    });

    it('stays valid while clients come and go', async () => {
      const { server, site } = await start(env);
      const pending = await server.run('create_port_forward', ssh, { as: 'bot' });
      expect(pending.impact.access.opens[0]).toMatch(sshOpens);
      site.connections.clear();
      site.find('user', 'NAS', 'name')!.name = 'Storage';
      expect((await approve(server, pending)).status).toBe(200);
    });

    it('goes stale once the same steps would open more', async () => {
      const { server, site } = await start(env);
      const pending = await server.run('create_port_forward', ssh, { as: 'bot' });
      site.find('firewall-policies', 'Block Known Scanners', 'name')!.enabled = false;
      expect((await approve(server, pending)).body.error).toContain(
        'changes access in another way',
      );
    });
  });
});
