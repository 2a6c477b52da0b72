import { describe, expect, it } from 'vitest';
import { decodeSite } from '../../../src/modules/network/model/index.js';
import { networkEnd } from '../../../src/modules/network/reachability/ends.js';
import { accessMatrix } from '../../../src/modules/network/reachability/matrix.js';
import { partsOf, verdictOf } from '../../../src/modules/network/reachability/parts.js';
import { randomSite, recordsOf } from '../../support/random-site.js';
import { lan } from '../model/support.js';
import { FIREWALLS, useSite } from './support.js';

const open = useSite();

describe.each(FIREWALLS)('check_access on %s', (_, profile) => {
  it('names the rule that blocks, and the way up to it', async () => {
    const { call } = await open(profile);
    const answer = await call('check_access', { from: 'thermostat', to: 'printer', port: 631 });
    expect(answer).toMatchObject({
      verdict: 'blocked',
      decided_by: {
        type: profile === 9 ? 'firewall_rule' : 'firewall_policy',
        name: 'Block IoT to Staff',
      },
      request: [
        expect.stringContaining('thermostat'),
        expect.stringMatching(/^(LAN_IN|Internal to Internal): blocked/),
      ],
      reply: [],
    });
    expect(answer.summary).toMatch(
      /^thermostat \(.+\) cannot reach Printer \(192.168.10.22\) on TCP\/UDP 631: /,
    );
  });

  it('follows the reply', async () => {
    const { call } = await open(profile);
    const answer = await call('check_access', { from: 'Staff', to: 'IoT' });
    expect(answer.summary).toMatch(
      /the request arrives, but .* 'Block IoT to Staff' blocks the reply/,
    );
    expect(answer.request.at(-1)).toBe('IoT');
    expect(answer.reply.at(-1)).toContain('blocked by');
  });

  it('lists what passes of a partial answer, with the outside port', async () => {
    const { call } = await open(profile);
    expect(await call('check_access', { from: 'internet', to: 'NAS' })).toMatchObject({
      verdict: 'partial',
      passes: [
        {
          from: 'the internet except 198.51.100.0/25',
          on: 'TCP 443',
          nat: 'through outside port 8443',
        },
      ],
    });
  });

  it('does not count a connection that NAT sends to another host', async () => {
    const { call } = await open(profile);
    const answer = await call('check_access', { from: 'Guest', to: '203.0.113.53', port: 53 });
    expect(answer.verdict).toBe('blocked');
    expect(answer.summary).toContain("content filter 'Guest Filter' sends it to the gateway");
  });

  it('tells IPv4 from IPv6', async () => {
    const { call, block, giveIpv6 } = await open(profile);
    giveIpv6('Cameras', 'Staff');
    block('IPv4 wall', 'Cameras', 'Staff', profile === 9 ? {} : { ip_version: 'IPV4' });
    expect(await call('check_access', { from: 'Cameras', to: 'Printer', port: 22 })).toMatchObject({
      verdict: 'partial',
      ip_versions: { ipv4: 'blocked', ipv6: 'allowed' },
      passes: [{ on: 'TCP/UDP 22', ip_version: 'IPv6' }],
    });
  });

  const tcp = (from: string, to: string, port: number) => ({ from, to, port, protocol: 'tcp' });
  const exception = profile === 9 ? 'create_firewall_rule' : 'create_firewall_policy';
  const port = (site, port_idx: number, fields: object) => {
    const device = site.find('device', 'Core Switch', 'name');
    device.port_overrides = [
      ...device.port_overrides.filter((each) => each.port_idx !== port_idx),
      { port_idx, ...fields },
    ];
  };
  const withAcls = ({ site }) => {
    site.find('device', 'Core Switch', 'name').switch_caps = { max_custom_mac_acls: 128 };
  };
  const BLOCKS: [string, any, string[], ((site: any) => unknown)?][] = [
    ['a rule of the user', tcp('IoT', 'Printer', 631), [exception]],
    ['a block of the replies', tcp('Staff', 'thermostat', 80), [exception]],
    ['a block of a ping', { from: 'IoT', to: 'Printer', protocol: 'icmp' }, [exception]],
    [
      "the guests' restrictions",
      tcp('Guest', 'NAS', 445),
      ['set_guest_portal', ...(profile === 9 ? [] : [exception])],
    ],
    ["the gateway's block of guests", tcp('Guest', 'gateway', 22), [exception]],
    ['the lack of a forward', tcp('203.0.113.99', 'Build Server', 8443), ['create_port_forward']],
    [
      'blocks in both directions',
      tcp('IoT', 'Printer', 631),
      [exception, exception],
      ({ block }) => block('Back', 'Staff', 'IoT'),
    ],
    [
      'a blocked client',
      tcp('thermostat', 'NAS', 80),
      ['unblock_client'],
      ({ call }) => call('block_client', { mac: 'thermostat' }),
    ],
    [
      'a traffic rule',
      tcp('Cameras', '203.0.113.99', 443),
      ['toggle_traffic_rule'],
      ({ add, network }) =>
        add('trafficrules', {
          description: 'Offline',
          enabled: true,
          action: 'BLOCK',
          matching_target: 'INTERNET',
          ...{ domains: [], ip_addresses: [], ip_ranges: [], regions: [] },
          schedule: { mode: 'ALWAYS' },
          target_devices: [{ type: 'NETWORK', network_id: network('Cameras')._id }],
        }),
    ],
  ];
  const switchOn =
    (name: string, updates: object) =>
    ({ call }) =>
      call('update_vlan', { network_id: name, updates });
  // What blocks below the gateway is the same with either firewall.
  const ZONE_BLOCKS: typeof BLOCKS = [
    ['a switch ACL', tcp('home-automation', 'NAS', 22), ['create_acl_rule'], withAcls],
    [
      'device isolation',
      tcp('home-automation', 'NAS', 80),
      ['create_acl_rule', 'create_acl_rule'],
      (site) => {
        withAcls(site);
        site.site
          .rows('setting')
          .unshift({ key: 'global_switch', acl_device_isolation: [site.network('Default')._id] });
      },
    ],
    [
      'isolated ports',
      tcp('Build Server', 'NAS', 80),
      ['update_switch_port'],
      ({ site }) => [6, 7].map((index) => port(site, index, { isolation: true })),
    ],
    [
      'a disabled port',
      tcp('Staff', 'NAS', 80),
      ['set_port_state'],
      ({ site }) =>
        port(site, 6, {
          forward: 'disabled',
          port_security_enabled: true,
          port_security_mac_address: [],
        }),
    ],
    [
      'client isolation',
      tcp('maya-laptop', 'maya-phone', 80),
      ['update_wlan'],
      ({ site }) => {
        site.find('wlanconf', 'Harbour', 'name').l2_isolation = true;
        const [{ ap_mac }] = [...site.connections.values()].filter((each) => each.ap_mac);
        for (const each of site.connections.values()) each.ap_mac &&= ap_mac;
      },
    ],
    [
      'an isolated source',
      tcp('Cameras', 'NAS', 445),
      [exception],
      switchOn('Cameras', { network_isolation_enabled: true }),
    ],
    [
      'an isolated target',
      tcp('Staff', 'Cameras', 554),
      [exception],
      switchOn('Cameras', { network_isolation_enabled: true }),
    ],
    [
      'no internet access',
      tcp('Cameras', '203.0.113.99', 443),
      [exception],
      switchOn('Cameras', { internet_access_enabled: false }),
    ],
    [
      'an object policy',
      tcp('NAS', '203.0.113.99', 443),
      [exception],
      ({ call }) =>
        call('create_object_policy', { name: 'Offline', targets: ['NAS'], block_internet: true }),
    ],
    [
      'both IP versions',
      tcp('IoT', 'Staff', 631),
      [exception],
      ({ giveIpv6 }) => giveIpv6('IoT', 'Staff'),
    ],
  ];

  it.each(profile === 9 ? BLOCKS : [...BLOCKS, ...ZONE_BLOCKS])(
    'gives the calls that get past %s',
    async (_kind, question, tools, arrange) => {
      const site = await open(profile);
      await arrange?.(site);
      const before = await site.call('check_access', question);
      expect(before.verdict, before.summary).toBe('blocked');
      expect(
        before.to_allow?.map(({ tool }) => tool),
        before.to_allow_note,
      ).toEqual(tools);
      for (const { tool, arguments: args } of before.to_allow) await site.call(tool, args);
      const after = await site.call('check_access', question);
      expect(after.verdict, after.summary).toBe('allowed');
    },
  );

  it('opens no more than was asked, and leaves a blocklist in force', async () => {
    const { call } = await open(profile);
    for (const question of [tcp('IoT', 'Printer', 631), tcp('internet', 'Build Server', 22)]) {
      const { to_allow } = await call('check_access', question);
      for (const { tool, arguments: args } of to_allow) await call(tool, args);
    }
    expect((await call('check_access', { from: 'IoT', to: 'Staff' })).passes).toMatchObject([
      { to: 'Printer (192.168.10.22)', on: 'TCP 631' },
    ]);
    expect(
      (await call('check_access', { from: 'internet', to: 'Build Server' })).passes,
    ).toMatchObject([{ from: 'the internet except 198.51.100.0/25', on: 'TCP 22' }]);
  });

  it('hides the names of what the caller may not list', async () => {
    const { call, attempt } = await open(profile);
    const blocked = await call('check_access', { from: 'IoT', to: 'Staff' }, 'no-rules');
    expect(blocked).toMatchObject({ verdict: 'blocked', decided_by: { id: null, name: null } });
    expect(JSON.stringify(blocked)).not.toContain('Block IoT');
    const texts = JSON.stringify([
      await call('check_access', { from: 'internet', to: '192.168.1.20' }, 'no-hosts'),
      await call('get_access_matrix', {}, 'no-hosts'),
      await attempt('check_access', { from: 'IoT', to: 'Pritner' }, 'no-hosts'),
    ]);
    expect(texts).not.toMatch(/Printer|NAS \(/);
    const outside = JSON.stringify([
      await call('check_access', { from: 'internet', to: 'gateway' }, 'no-forwards'),
      await call('get_access_matrix', {}, 'no-forwards'),
    ]);
    expect(outside).not.toMatch(/NAS HTTPS|Remote Staff/);
  });
});

describe('check_access', () => {
  it("judges a schedule at the time asked, on the site's clock", async () => {
    const { call, block, site } = await open();
    site.timeZone = 'Asia/Tokyo';
    const schedule = {
      mode: 'EVERY_DAY',
      time_all_day: false,
      time_range_start: '21:00',
      time_range_end: '23:00',
    };
    block('Evenings', 'Cameras', 'Staff', { schedule });
    const at = (time: string) => call('check_access', { from: 'Cameras', to: 'Staff', at: time });
    expect(await at('10pm')).toMatchObject({
      verdict: 'blocked',
      decided_by: { name: 'Evenings' },
    });
    expect((await at('Saturday 22:30')).verdict).toBe('blocked');
    expect((await at('2027-03-01T13:30Z')).verdict).toBe('blocked');
    const noon = await at('2027-03-01 12:00');
    expect(noon.verdict).toBe('allowed');
    expect(noon.assumed[0]).toMatch(/1 March 2027.* 12:00 in Asia\/Tokyo/);
  });

  it('says what it cannot know', async () => {
    const { call, add } = await open();
    add('networkconf', { name: 'Elsewhere', purpose: 'vlan-only', vlan_enabled: true, vlan: 70 });
    expect(await call('check_access', { from: 'Elsewhere', to: 'NAS' })).toMatchObject({
      verdict: 'unknown',
      summary: expect.stringContaining('knows no address of Elsewhere'),
    });
    expect(
      await call('check_access', { from: 'IoT', to: '203.0.113.99', port: 443 }),
    ).toMatchObject({
      verdict: 'unknown',
      decided_by: { type: 'traffic_rule', name: 'Block telemetry' },
    });
  });

  it.each([
    [{ port: 70_000 }, 'port must be from 1 to 65535'],
    [{ port: 22, protocol: 'icmp' }, 'ICMP has no ports'],
    [{ at: 'soonish' }, "'at' must be"],
    [{ from: '192.168.1.20' }, 'are both NAS'],
    [{ to: 'Pritner' }, "Did you mean 'Printer'?"],
  ])('refuses %j', async (args, message) => {
    const { attempt } = await open();
    expect((await attempt('check_access', { from: 'IoT', to: 'NAS', ...args })).error).toContain(
      message,
    );
  });

  it('gives no answer when a list cannot be read', async () => {
    const { attempt, server } = await open();
    server.simulator.faults.add({ path: /\/acl-rules$/, status: 403 });
    expect((await attempt('check_access', { from: 'IoT', to: 'NAS' })).error).toContain('ACL rule');
  });
});

describe('get_access_matrix', () => {
  it.each(FIREWALLS)('shows each network against the rest on %s', async (_, profile) => {
    const { call } = await open(profile);
    const { rows } = await call('get_access_matrix');
    const row = (name: string) => rows.find(({ from }) => from.includes(name));
    expect(row('IoT')).toMatchObject({
      blocked: expect.arrayContaining(['Staff']),
      otherwise: 'allowed',
    });
    expect(row('internet').otherwise).toBe('blocked');
    expect(row('internet').partial[0]).toMatch(/^Default: only on TCP 443 .*to NAS/);
    expect((await call('get_access_matrix', { from: 'Guest' })).rows).toEqual([row('Guest')]);
  });

  const viewOf = (records) => ({ records, model: decodeSite(records) });

  it('joins equal rows', async () => {
    const networks = Array.from({ length: 50 }, (_, index) => lan(`Net ${index}`, index));
    const { rows }: any = await accessMatrix(viewOf({ networks }), 'best');
    expect(rows.map(({ from, otherwise }) => [from.length, otherwise])).toEqual([
      [51, 'allowed'],
      [1, 'blocked'],
    ]);
  });

  it('keeps every cell of 50 unlike networks in a few KB', async () => {
    const view = viewOf(recordsOf(randomSite({ seed: 1, networks: 50, rules: 500 }).site));
    const matrix: any = await accessMatrix(view, 'best');
    expect(JSON.stringify(matrix).length).toBeLessThan(8000);
    const holds = (list: string[] = [], name: string) =>
      list
        .flatMap((entry) => entry.split(','))
        .some((entry) => {
          const [first, last = first] = entry.split('-').map(Number);
          return Array.from(
            { length: last - first + 1 },
            (_, place) => matrix.numbers[first + place],
          ).includes(name);
        });
    const ends = view.model.networks
      .filter(({ addresses }) => addresses.length > 0)
      .map((each) => networkEnd(view, each));
    for (const from of ends.filter((_, index) => index % 7 === 0)) {
      const row = matrix.rows.find((each) => holds(each.from, from.label));
      for (const to of ends.filter((end) => end !== from)) {
        const shown = ['allowed', 'blocked', 'partial', 'unknown'].find((key) =>
          holds(row[key], to.label),
        );
        expect(shown ?? row.otherwise).toBe(
          verdictOf(partsOf(view.model, { from, to, service: { at: 'best' } })),
        );
      }
    }
  });

  it('refuses more networks than it can compare quickly', async () => {
    const view = viewOf({
      networks: Array.from({ length: 129 }, (_, index) => lan(`Net ${index}`, index)),
    });
    await expect(accessMatrix(view, 'best')).rejects.toThrow('up to 128 networks');
  });
});
