import { describe, expect, it } from 'vitest';
import { useSite } from './site.js';

describe('everyday jobs', () => {
  const site = useSite();
  const client = (hostname: string) => site.row('user', hostname, 'hostname');
  const portal = () => site.row('setting', 'guest_access', 'key');

  it('tells of an unblocked guest only what guests reach', async () => {
    const blocked = await site.run('block_client', { mac: 'visitor-phone' });
    const { access } = (await site.undo(blocked)).impact;
    expect(access.opens.join()).toContain('visitor-phone can reach the internet');
    const inside = access.opens.filter((sentence) => /Staff|Cameras|Default/.test(sentence));
    expect(inside.filter((sentence) => !sentence.endsWith('on TCP/UDP 53.'))).toEqual([]);
  });

  it("does not give a client in no known network every network's access", async () => {
    const blocked = await site.run('block_client', { mac: 'thermostat' });
    const { access } = (await site.undo(blocked)).impact;
    expect(access.opens).toEqual([expect.stringMatching(/^thermostat can connect again, with/)]);
    expect(access.unknown).toBeUndefined();
    expect(access.conditions).toContain('opens-between-networks');
  });

  it.each([{}, { port: 631, protocol: 'tcp' }])(
    'answers for guests on Wi-Fi, and gives the call that lets them print: %j',
    async (service) => {
      const ask = (more = {}) =>
        site.run('check_access', { from: 'Guest', to: 'Printer', ...service, ...more });
      const answer = await ask();
      expect(answer.summary).toMatch(
        /^Guest on Wi-Fi (cannot reach|can reach .* only on TCP\/UDP 53:).* on a cable: .*631/,
      );
      expect(answer.verdict).toBe(service.port ? 'blocked' : 'partial');
      expect(answer.to_allow).toHaveLength(1);
      const allowed = await site.run(answer.to_allow[0].tool, answer.to_allow[0].arguments);
      expect(portal().allowed_subnet_1).toBe('192.168.10.22/32');
      const printing = { port: 631, protocol: 'tcp' };
      const now = await ask(printing);
      expect(now).toMatchObject({ verdict: 'allowed', from: 'Guest' });
      expect(now.assumed.join()).not.toContain('wired');
      await site.undo(allowed);
      expect((await ask(printing)).verdict).toBe('blocked');
    },
  );

  it("keeps the hotspot's other allowed entries, without gaps or repeats", async () => {
    Object.assign(portal(), { allowed_subnet_1: '10.1.1.1/32', allowed_subnet_2: 'example.com' });
    const added = await site.run('set_guest_portal', {
      add_allowed_subnets: [' 10.1.1.1', '10.2.0.0/24'],
    });
    expect(added.current.allowed_subnets).toEqual(['10.1.1.1/32', 'example.com', '10.2.0.0/24']);
    await site.run('set_guest_portal', { remove_allowed_subnets: ['10.1.1.1'] });
    expect(portal()).toMatchObject({ allowed_subnet_1: 'example.com', allowed_subnet_3: '' });
    expect(await site.refusal('set_guest_portal', { add_allowed_subnets: ['printer'] })).toContain(
      'IPv4',
    );
    expect(
      await site.refusal('set_guest_portal', { remove_allowed_subnets: ['10.9.9.9'] }),
    ).toContain('does not allow');
  });

  it("reserves a client's present address, in the network that holds it", async () => {
    const { ip } = site.state().connections.get(client('meeting-room-tv').mac)!;
    await site.run('create_static_dhcp_lease', { mac: 'meeting-room-tv' });
    const network_id = site.row('networkconf', 'IoT')._id;
    expect(client('meeting-room-tv')).toMatchObject({ fixed_ip: ip, network_id });
    expect(await site.refusal('create_static_dhcp_lease', { mac: 'old-laptop' })).toContain(
      'Give the ip',
    );
  });

  it.each([
    ['create_wlan', { network_id: 'IoT' }],
    ['create_iot_network', { vlan_id: 60 }],
  ])('%s makes a passphrase that the reply does not hold', async (tool, args) => {
    const reply = await site.run(tool, { name: 'Lab', ...args });
    const { x_passphrase } = site.row('wlanconf', 'Lab');
    expect(x_passphrase).toMatch(/^([a-z]{6}-){3}[a-z]{6}$/);
    expect(JSON.stringify(reply)).not.toContain(x_passphrase);
    const collected = await site.server.request(`/changes/${reply.change_id}/collect`, {
      body: {},
    });
    expect(collected.body.items).toMatchObject([{ text: x_passphrase }]);
    await site.undo(reply);
    expect(site.row('wlanconf', 'Lab')).toBeUndefined();
  });

  it('says from when the history knows, unless the question starts later', async () => {
    const { summary, known_since } = await site.run('list_config_history');
    expect(Date.parse(/before (\S+) is known.*list_events/.exec(summary)![1]!)).toBe(
      Date.parse(known_since),
    );
    const later = await site.run('list_config_history', { from: known_since });
    expect(later.summary).toBeUndefined();
  });
});
