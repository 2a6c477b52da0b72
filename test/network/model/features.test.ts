import { describe, expect, it } from 'vitest';
import {
  addressesOf,
  decodeSite,
  distinctMoments,
  range,
  reach,
  rulesOf,
} from '../../../src/modules/network/model/index.js';
import { answer, ask, ips, lan, macs, policy, ports, siteWith, zone } from './support.js';

const [A, B, INTERNET, WAN] = ['10.0.1.5', '10.0.2.5', '198.51.100.7', '203.0.113.9'];
const MAC = '02:00:00:00:00:0c';
const INNER = ['internal', 'internal'];
const networks = [lan('a', 1), lan('b', 2)];
const legacy = { networks, devices: [{ mac: '02:00:00:00:01:00', wan1: { ip: WAN } }] };
const base = { ...legacy, zones: ['internal', 'external', 'gateway'].map((key) => zone(key)) };
const FIREWALLS = [
  ['zones', base],
  ['legacy rules', legacy],
] as const;

describe('a schedule', () => {
  const hours = (time_range_start, time_range_end) => ({ time_range_start, time_range_end });
  const given = (schedule, timezone = 'America/New_York') =>
    siteWith(
      { ...base, system: [{ timezone }] },
      { policies: [policy('Wall', 'BLOCK', INNER, { schedule })] },
    );
  const office = { mode: 'EVERY_WEEK', repeat_on_days: ['fri'], ...hours('09:00', '17:00') };
  const night = { ...office, ...hours('22:00', '06:00') };
  const dates = { date_start: '2027-01-01', date_end: '2027-01-10' };

  // 2027-01-08 is a Friday. New York is five hours behind in January, and four in July.
  it.for([
    [office, '2027-01-08T13:59Z', 'allowed'],
    [office, '2027-01-08T14:00Z', 'blocked'],
    [office, '2027-01-08T22:00Z', 'allowed'],
    [office, '2027-07-09T13:00Z', 'blocked'],
    [office, '2027-01-09T15:00Z', 'allowed'],
    [{ ...office, time_all_day: true }, '2027-01-09T04:59Z', 'blocked'],
    [{ ...office, mode: 'ALWAYS' }, '2027-01-09T15:00Z', 'blocked'],
    [night, '2027-01-09T04:00Z', 'blocked'],
    [night, '2027-01-09T06:00Z', 'unknown'],
    [{ ...night, mode: 'EVERY_DAY' }, '2027-01-09T06:00Z', 'blocked'],
    [{ ...office, mode: 'ONE_TIME_ONLY', date: '2027-01-09' }, '2027-01-09T15:00Z', 'blocked'],
    [{ ...office, mode: 'CUSTOM', ...dates }, '2027-01-08T15:00Z', 'blocked'],
    [{ ...office, mode: 'CUSTOM', ...dates }, '2027-01-15T15:00Z', 'allowed'],
    [{ ...office, time_range_end: 'late' }, '2027-01-09T15:00Z', 'unknown'],
  ] as const)("is judged on the site's clock: %j at %s is %s", ([schedule, at, verdict]) => {
    expect(ask(given(schedule), A, B, '', new Date(at)).verdict).toBe(verdict);
  });

  it('is in doubt without a time zone', () => {
    const { outcomes } = ask(given(office, 'Nowhere'), A, B, '', new Date(0));
    expect(outcomes[0]!.decidedBy!.doubt).toContain('time zone');
  });

  it('can be judged without a clock', () => {
    const site = given(office);
    const verdicts = (...times) => times.map((at) => ask(site, A, B, '', at).verdict);
    expect(verdicts('best', 'worst')).toEqual(['allowed', 'blocked']);
    expect(verdicts(...distinctMoments(rulesOf(site))).sort()).toEqual(['allowed', 'blocked']);
    const longer = given({ ...office, ...hours('09:00', '18:00') });
    expect(distinctMoments([site, longer].flatMap(rulesOf))).toHaveLength(3);
  });
});

describe.for(FIREWALLS)('NAT with %s', ([, records]) => {
  const ssh = { _id: 'f', name: 'SSH', proto: 'tcp', dst_port: '443', fwd: A, fwd_port: '22' };
  const site = siteWith(records, { forwards: [ssh] });
  const translation = {
    rule: { name: 'SSH' },
    sent: { destination: addressesOf(WAN), destinationPort: range(443) },
    delivered: { destination: addressesOf(A), destinationPort: range(22) },
  };
  const open = (...question: Parameters<typeof ask>) =>
    ask(...question).outcomes.filter(({ verdict }) => verdict === 'allowed');

  it('shows the outside port that leads to a host', () => {
    expect(open(site, INTERNET, A)).toMatchObject([
      { flows: { destinationPort: range(22) }, through: [translation] },
    ]);
  });

  it('follows an outside port to its host, and names each stage both ways', () => {
    expect(open(site, INTERNET, WAN)).toMatchObject([
      { flows: { destinationPort: range(443) }, redirect: translation },
    ]);
    const [{ request, reply }] = open(site, INTERNET, WAN) as any;
    expect(request.slice(0, 2)).toMatchObject([
      { stage: 'nat' },
      { name: expect.stringMatching(/^(external to internal|WAN_IN)$/), rule: { id: 'f' } },
    ]);
    expect(reply[0]).toMatchObject({ stage: 'firewall', rule: { name: 'Allow All Traffic' } });
  });

  it('gives a port to the first of two forwards', () => {
    const both = siteWith(records, { forwards: [ssh, { ...ssh, _id: 'g', fwd: B }] });
    expect(open(both, INTERNET, B)[0]!.through).toBeUndefined();
  });

  it('does not follow a forward that a rule in doubt may come before', () => {
    const natRules = [{ description: 'Pool', type: 'DNAT', ip_address: '10.0.2.8-10.0.2.9' }];
    const given = siteWith(records, { natRules, forwards: [ssh] });
    expect(answer(given, INTERNET, WAN, 'tcp/443')).toBe('unknown by Pool');
  });

  it('counts a UPnP mapping while UPnP is on', () => {
    const given = (upnp_enabled) =>
      siteWith(records, {
        upnp: [{ ...ssh, is_upnp: 1 }],
        settings: [{ key: 'usg', upnp_enabled }],
      });
    expect(open(given(true), INTERNET, A)).toMatchObject([
      { through: [{ rule: { type: 'upnp_mapping' } }] },
    ]);
    expect(open(given(false), INTERNET, A)).toEqual([]);
  });

  it('follows a DNAT rule on its own interface alone', () => {
    const rule = { description: 'DNS', type: 'DNAT', in_interface: 'a', ip_address: B };
    const given = siteWith(records, {
      natRules: [{ ...rule, destination_filter: { port: '53' } }],
    });
    expect(open(given, A, INTERNET, 'udp/53')[0]!.redirect!.to.network!.id).toBe('b');
    expect(open(given, B, INTERNET, 'udp/53')[0]!.redirect).toBeUndefined();
  });

  it("opens a VPN server's port", () => {
    const server = { purpose: 'remote-user-vpn', vpn_type: 'wireguard-server', local_port: 51_821 };
    const given = siteWith(records, { networks: [...networks, lan('vpn', 3, server)] });
    expect(open(given, INTERNET, WAN)).toMatchObject([
      { flows: { protocol: range(17), destinationPort: range(51_821) } },
    ]);
  });
});

describe('a rule whose place among the policies is not known', () => {
  it('is in doubt just where the order matters', () => {
    const upnp = [{ name: 'Game', is_upnp: 1, dst_port: '3074', fwd: A }];
    const policies = [policy('Wall', 'BLOCK', ['external', 'internal'], { protocol: 'tcp' })];
    const site = siteWith(base, { upnp, policies, settings: [{ key: 'usg', upnp_enabled: true }] });
    expect(answer(site, INTERNET, WAN, 'tcp/3074')).toBe('unknown by Game');
    expect(answer(site, INTERNET, WAN, 'udp/3074')).toBe('allowed');
  });
});

describe.for(FIREWALLS)('a traffic rule with %s', ([, records]) => {
  const web = { ip_or_subnet: INTERNET, port_ranges: [{ port_start: 80, port_stop: 90 }] };
  const local = { matching_target: 'LOCAL_NETWORK', network_ids: ['b'] };

  it.for([
    [{ matching_target: 'INTERNET' }, A, INTERNET, 'blocked by Rule'],
    [{ matching_target: 'INTERNET' }, A, B, 'allowed'],
    [{ matching_target: 'INTERNET' }, B, INTERNET, 'allowed'],
    [{ matching_target: 'DOMAIN' }, A, INTERNET, 'unknown by Rule'],
    [{ matching_target: 'IP', ip_addresses: [web] }, A, INTERNET, 'partial'],
    [{ ...local, traffic_direction: 'TO' }, A, B, 'blocked by Rule'],
    [{ ...local, traffic_direction: 'TO' }, B, A, 'allowed'],
    [local, B, A, 'blocked by Rule'],
    [{ ...local, target_devices: [{ type: 'CLIENT', network_id: 'a' }] }, A, B, 'allowed'],
  ] as const)('%j from %s to %s: %s', ([fields, from, to, expected]) => {
    const rule = { description: 'Rule', action: 'BLOCK', target_devices: [{ network_id: 'a' }] };
    const site = decodeSite({ ...records, trafficRules: [{ ...rule, ...fields }] });
    expect(answer(site, from, to)).toBe(expected);
  });
});

describe('settings that filter', () => {
  it.for([
    { key: 'usg', geo_ip_filtering_enabled: true, geo_ip_filtering_traffic_direction: 'egress' },
    { key: 'usg_geo', ip_filtering: { enabled: true, traffic_direction: 'egress' } },
  ])('leave the internet in doubt with region blocking in $key', (section) => {
    const site = decodeSite({ ...base, settings: [section] });
    expect(answer(site, A, INTERNET)).toBe('unknown by Region Blocking');
    expect(answer(site, A, B)).toBe('allowed');
  });

  it('are assumptions for intrusion prevention and ad blocking', () => {
    const settings = [{ key: 'ips', ips_mode: 'ips', ad_blocking_enabled: true }];
    expect(ask(decodeSite({ ...base, settings }), A, INTERNET).outcomes).toMatchObject([
      {
        verdict: 'allowed',
        assumptions: [expect.stringMatching(/^Intrusion/), expect.stringMatching(/ad blocking/)],
      },
    ]);
  });

  it.for(FIREWALLS)(
    "let Wi-Fi guests reach the hotspot's allowed subnets, with %s",
    ([, records]) => {
      const site = siteWith(records, {
        networks: [lan('a', 1, { purpose: 'guest' }), lan('b', 2)],
        wlans: [{ _id: 'w', name: 'Lobby' }],
        settings: [{ key: 'guest_access', allowed_subnet_1: `${B}/32` }],
        policies: [policy('Print', 'ALLOW', INNER)],
      });
      const guest = { at: A, wlan: site.wlans[0] };
      expect(answer(site, guest, B, 'tcp/631')).toBe('allowed');
      expect(answer(site, guest, '10.0.2.6', 'tcp/631')).toBe('blocked by Lobby');
    },
  );
});

describe('clients', () => {
  const phone = { mac: MAC, ip: A, name: 'Phone', essid: 'Home', ap_mac: 'ap1' };

  it('are cut off while blocked, in both directions', () => {
    const site = decodeSite({ ...base, known: [{ ...phone, last_ip: A, blocked: true }] });
    const { outcomes } = reach(site, site.clients, [{ addresses: addressesOf(INTERNET) }]);
    expect(outcomes).toMatchObject([{ verdict: 'blocked', decidedBy: { type: 'client' } }]);
    expect(answer(site, B, { at: A, macs: [MAC] })).toBe('blocked by Phone');
  });

  it('count by their address where a rule names their MAC and the question their network', () => {
    const policies = [policy('Wall', 'BLOCK', INNER, { source: macs(MAC) })];
    const site = siteWith(base, { policies, connected: [phone] });
    const { verdict, outcomes } = ask(site, '10.0.1.2-10.0.1.254', B);
    expect(verdict).toBe('partial');
    expect(outcomes.find((each) => each.verdict === 'blocked')!.flows.source).toEqual(
      addressesOf(A),
    );
  });

  it.for([
    ['ap1', 'blocked'],
    ['ap2', 'unknown'],
  ])('on an isolating WLAN, with the other on %s, are %s', ([ap_mac, verdict]) => {
    const site = decodeSite({
      ...base,
      wlans: [{ _id: 'w', name: 'Home', l2_isolation: true }],
      connected: [phone, { ...phone, mac: '02:00:00:00:00:0d', ip: '10.0.1.6', ap_mac }],
    });
    expect(reach(site, site.clients.slice(0, 1), site.clients.slice(1)).verdict).toBe(verdict);
  });

  it('get no verdict without an address', () => {
    const site = decodeSite({ ...base, known: [{ mac: MAC }] });
    expect(reach(site, site.clients, [{ addresses: addressesOf(INTERNET) }]).verdict).toBe(
      'unknown',
    );
  });
});

describe('a delegated IPv6 prefix', () => {
  const delegated = (fields?) => [
    lan('a', 1, { ipv6_interface_type: 'pd', vlan: 10, ...fields }),
    lan('b', 2, { ipv6_interface_type: 'pd', vlan: 20 }),
  ];
  const over6 = (site, place) => ({
    network: site.networks[place],
    addresses: site.networks[place].delegatedPrefix,
  });
  const outside = { addresses: addressesOf('2001:db8::7') };

  it('gets past a switch that only stops IPv4', () => {
    const site = siteWith(base, { networks: delegated({ internet_access_enabled: false }) });
    expect(answer(site, A, INTERNET)).toBe('blocked by Block a Internet Access');
    expect(reach(site, [over6(site, 0)], [outside]).verdict).toBe('allowed');
  });

  it('may hold any global address that a rule names', () => {
    const destination = { ...ips('2001:db8:1::5'), ...ports('22') };
    const policies = [policy('SSH', 'ALLOW', ['external', 'internal'], { destination })];
    const site = siteWith(base, { networks: delegated(), policies });
    const verdictAt = (port) =>
      reach(site, [outside], [over6(site, 0)], { destinationPort: range(port) }).verdict;
    expect([22, 23].map(verdictAt)).toEqual(['unknown', 'blocked']);
  });

  it('is isolated by the policy that names its bridge', () => {
    const isolation = policy('Isolate IPv6 traffic from PD interface br10', 'BLOCK', INNER, {
      predefined: true,
    });
    const site = decodeSite({ ...base, networks: delegated(), policies: [isolation] });
    const [a, b] = [over6(site, 0), over6(site, 1)];
    expect(reach(site, [a], [b]).outcomes).toMatchObject([
      { verdict: 'blocked', stopsReply: false },
    ]);
    expect(reach(site, [b], [a]).outcomes).toMatchObject([
      { verdict: 'blocked', stopsReply: true },
    ]);
  });
});

describe('networks that one switch routes', () => {
  it('reach each other without the gateway', () => {
    const routed = { gateway_type: 'switch', gateway_device: '02:00:00:00:02:00' };
    const policies = [policy('Wall', 'BLOCK', INNER)];
    const site = siteWith(base, { networks: [lan('a', 1, routed), lan('b', 2, routed)], policies });
    expect(answer(site, A, B)).toBe('allowed');
    expect(answer(site, A, INTERNET)).toBe('unknown by a');
  });
});
