import { describe, expect, it } from 'vitest';
import { publicKeyOf } from '../../src/modules/network/networks/vpn/wireguard-keys.js';
import { calls } from '../changes/set-calls.js';
import { useResetServer } from '../support/reset-server.js';

const base64 = (hex: string) => Buffer.from(hex, 'hex').toString('base64');

describe('WireGuard users', () => {
  const reset = useResetServer();
  async function fresh() {
    const server = await reset();
    const { site } = server.simulator.state.network;
    const vpn: any = site.find('networkconf', 'Remote Staff', 'name');
    const add = (name: string, args = {}) => server.run('create_vpn_user', { name, ...args });
    return {
      server,
      vpn,
      add,
      users: (): any[] => site.rows(`wireguard/${vpn._id}/users`),
      error: async (tool: string, args: object) => (await server.call(tool, args)).body.error,
      collect: async ({ change_id }) =>
        (await server.request(`/changes/${change_id}/collect`, { body: {} })).body.items,
    };
  }

  it('derives the public key of the example in RFC 7748', () => {
    const key = base64('77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a');
    expect(publicKeyOf(key)).toBe(
      base64('8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a'),
    );
  });

  it('makes a whole profile, whose key fits the one on the console', async () => {
    const { server, vpn, add, users, collect } = await fresh();
    const [{ text, qr, filename }] = await collect(
      await add(' Zoë / laptop ', { endpoint: 'vpn.example.net' }),
    );
    const key = /PrivateKey = (.+)/.exec(text)![1]!;
    expect(text.split('\n')).toEqual([
      '[Interface]',
      `PrivateKey = ${key}`,
      'Address = 192.168.200.2/32',
      'DNS = 192.168.200.1',
      '',
      '[Peer]',
      `PublicKey = ${publicKeyOf(vpn.x_wireguard_private_key)}`,
      'AllowedIPs = 0.0.0.0/0, ::/0',
      'Endpoint = vpn.example.net:51820',
      '',
    ]);
    expect([qr, filename]).toEqual([text, 'Zoe-laptop.conf']);
    expect(users()).toMatchObject([{ public_key: publicKeyOf(key) }]);
    expect(await server.run('list_vpn_users')).toMatchObject([
      { name: 'Zoë / laptop', interface_ip: '192.168.200.2', network_name: 'Remote Staff' },
    ]);
  });

  it('takes an endpoint and routes as people type them, and lets neither add a line', async () => {
    const { add, error } = await fresh();
    const shown = async (args) =>
      (await add('Ana', { ...args, dry_run: true })).would_create.vpn_user;
    for (const [endpoint, written] of [
      [' VPN.example.net:4500 ', 'vpn.example.net:4500'],
      ['203.0.113.9:443', '203.0.113.9:443'],
      ['2001:db8::1', '[2001:db8::1]:51820'],
      ['[2001:db8::1]', '[2001:db8::1]:51820'],
      ['[2001:db8::1]:4500', '[2001:db8::1]:4500'],
    ])
      expect((await shown({ endpoint })).endpoint).toBe(written);
    expect((await shown({ routes: ['10.9.0.7', 'fd00::7'] })).routes).toEqual([
      '10.9.0.7/32',
      'fd00::7/128',
      '192.168.200.1/32',
    ]);
    for (const endpoint of ['a.example\nPostUp = x', 'a.example:70000'])
      expect(await error('create_vpn_user', { name: 'Ana', endpoint })).toMatch(
        /endpoint.* must be/,
      );
    const routes = ['10.1.0.0/24\nPostUp=x'];
    expect(await error('create_vpn_user', { name: 'Ana', routes })).toContain('routes must be');
  });

  it('finds the endpoint, and warns of one that the internet cannot reach', async () => {
    const { server, vpn, add } = await fresh();
    const { site } = server.simulator.state.network;
    const preview = () => add('Ana', { dry_run: true, routes: ['10.1.0.0/24'] });
    const shown = async () => (await preview()).would_create.vpn_user;
    site
      .rows('dynamicdns')
      .splice(0, Infinity, { _id: site.newId(), host_name: 'home.example.net' });
    expect(await shown()).toMatchObject({
      endpoint: 'home.example.net:51820',
      routes: ['10.1.0.0/24', '192.168.200.1/32'],
    });
    site.rows('dynamicdns').length = 0;
    const gateway: any = site.rows('device').find(({ wan1 }) => wan1);
    expect((await shown()).endpoint).toBe(`${gateway.wan1.ip}:51820`);
    vpn.wireguard_local_wan_ip = '100.64.3.4';
    expect((await preview()).impact.warnings).toEqual([expect.stringContaining('cannot reach')]);
  });

  it('gives each user of a set an address, and refuses what cannot work', async () => {
    const { server, vpn, users, error } = await fresh();
    const both = calls(['create_vpn_user', { name: 'Ana' }], ['create_vpn_user', { name: 'Ben' }]);
    await server.run('apply_changes', both);
    expect(users().map((user) => user.interface_ip)).toEqual(['192.168.200.2', '192.168.200.3']);
    expect(users()[0].public_key).not.toBe(users()[1].public_key);

    const refusal = (args: object) => error('create_vpn_user', { name: 'Cy', ...args });
    expect(await refusal({ name: 'ana' })).toContain('already has a user');
    expect(await refusal({ name: ' ' })).toContain('cannot be empty');
    expect(await refusal({ server: 'Contractors' })).toContain('no WireGuard server');
    expect(await refusal({ endpoint: 'a.example\nPostUp = x' })).toContain('endpoint');
    vpn.ip_subnet = '192.168.200.1/30';
    expect(await refusal({})).toContain('no free address');
    const withServer = calls(
      ['create_vpn_server', { name: 'New', subnet: '10.8.0.0/24', port: 51_821 }],
      ['create_vpn_user', { name: 'Cy', server: 'New' }],
    );
    expect(await error('apply_changes', withServer)).toContain('in a later change');
  });

  it('shuts a leaver out in one change, and lets them back in with its undo', async () => {
    const { server, add, users, collect } = await fresh();
    const made = await add('Priya Raman');
    const [{ public_key }] = users();
    const state = async () => [
      (await server.run('list_access_users', { search: 'Priya' }))[0].status,
      !!server.simulator.state.network.site.find('user', 'Build Server', 'name')!.blocked,
      users().map((user) => user.public_key),
    ];
    const { change_id } = await server.run(
      'apply_changes',
      calls(
        ['set_access_user_status', { user_id: 'Priya Raman', status: 'DEACTIVATED' }],
        ['block_client', { mac: 'Build Server' }],
        ['delete_vpn_user', { id: 'priya raman' }],
      ),
    );
    expect(await state()).toEqual(['DEACTIVATED', true, []]);
    expect((await collect(made))[0].warning).toContain('may no longer work');
    await server.run('undo_change', { change_id });
    expect(await state()).toEqual(['ACTIVE', false, [public_key]]);
    expect((await collect(made))[0].warning).toBeUndefined();
  });

  it('does not bring a user back to an address that another has got', async () => {
    const { server, add, error } = await fresh();
    await add('Ana');
    const { change_id } = await server.run('delete_vpn_user', { id: '192.168.200.2' });
    await add('Ben');
    expect(await error('undo_change', { change_id })).toContain("is taken by 'Ben'");
  });

  it('does not show a list that the console withholds as empty', async () => {
    const { server, error } = await fresh();
    server.simulator.faults.add({ path: 'wireguard/', status: 404 });
    expect(await error('list_vpn_users', {})).toEqual(expect.any(String));
  });
});
