import { beforeAll, describe, expect, it } from 'vitest';
import { asGroupFields } from '../../../src/modules/network/firewall/groups/group-views.js';
import { fromIntegration } from '../../../src/modules/network/firewall/policies/integration-form.js';
import { decodeSite } from '../../../src/modules/network/model/index.js';
import { readReference, withoutReference } from '../../support/reference.js';
import {
  answer,
  ask,
  ips,
  lan,
  macs,
  nets,
  policy,
  ports,
  siteWith,
  states,
  zone,
} from './support.js';

const recorded = (name) =>
  readReference('unifi', 'firewall', `integration-${name}.swkstudios.json`).data;

const id = (end) => `00000000-0000-4000-${end}`;
const ZONES = {
  internal: id('a000-000000fa000d'),
  external: id('9000-000000000065'),
  gateway: id('8000-000000000068'),
  vpn: id('9000-000000fa0033'),
  hotspot: id('b000-000000000028'),
  dmz: id('8000-000000000021'),
};
const zones = Object.entries(ZONES).map(([key, _id]) => zone(key, _id));
const { internal, external, hotspot } = ZONES;

const [MAIN, PEER, GATEWAY, IOT] = ['10.0.1.5', '10.0.1.6', '10.0.1.1', '10.0.2.5'];
const [INTERNET, WAN] = ['198.51.100.7', '203.0.113.9'];
const MAC = '02:00:00:00:00:0c';
const GATEWAY_MAC = '02:00:00:00:01:01';
const client = { at: MAIN, macs: [MAC] };
const peer = { at: PEER, macs: ['02:00:00:00:00:0d'] };
const networks = [lan('main', 1), lan('iot', 2)];
const isolated = [lan('main', 1), lan('iot', 2, { network_isolation_enabled: true })];
const devices = [
  {
    mac: '02:00:00:00:01:00',
    wan1: { ip: WAN },
    network_table: [{ _id: 'main', mac: GATEWAY_MAC }],
  },
];

// Each test has the number of its case in outcomes.md, and runs on a real console's built-in policies.
describe.skipIf(withoutReference)('what happened to packets on real hardware', () => {
  let base;
  const given = (added) => siteWith(base, added);

  beforeAll(() => {
    const policies = recorded('firewall-policies')
      .filter(({ metadata }) => metadata.origin === 'SYSTEM_DEFINED')
      .filter(({ name }) => !/^(Isolated|Allow Port Forward)/.test(name))
      .map(fromIntegration);
    base = { zones, networks, devices, policies };
  });

  it("1: a reverse block outranks the allow's return policy", () => {
    const custom = {
      zones: [...zones, { _id: 'A' }, { _id: 'B' }],
      networks: [lan('a', 1, { firewall_zone_id: 'A' }), lan('b', 2, { firewall_zone_id: 'B' })],
    };
    const allow = policy('Out', 'ALLOW', ['A', 'B'], { create_allow_respond: true });
    const withBlock = (enabled) =>
      given({ ...custom, policies: [allow, policy('Back', 'BLOCK', ['B', 'A'], { enabled })] });
    expect(answer(withBlock(true), MAIN, IOT)).toBe('blocked by Back (reply)');
    expect(answer(withBlock(false), MAIN, IOT)).toBe('allowed');
  });

  it('2: an inbound blocklist stops outbound connections', () => {
    const at = (index) =>
      given({
        policies: [policy('List', 'BLOCK', [external, internal], { index, source: ips(INTERNET) })],
      });
    expect(answer(at(10_000), MAIN, INTERNET, 'tcp/443')).toBe('blocked by List (reply)');
    expect(answer(at(40_000), MAIN, INTERNET, 'tcp/443')).toBe('allowed');
  });

  it('3: isolation blocks the reply, not the request', () => {
    expect(answer(given({ networks: isolated }), MAIN, IOT, 'tcp/7000')).toBe(
      'blocked by Isolated Networks (reply)',
    );
  });

  it('4: a host with a port in both networks may answer past the isolation', () => {
    const port = (mac, ip) => ({ mac, ip, hostname: 'nas', is_wired: true });
    const both = [port(MAC, IOT), port('02:00:00:00:00:0e', '10.0.1.9')];
    const nas = { at: IOT, macs: [MAC] };
    const withPorts = (...connected) => given({ networks: isolated, connected });
    expect(ask(withPorts(...both), peer, nas, 'tcp/445').outcomes).toMatchObject([
      { verdict: 'unknown', decidedBy: { doubt: expect.stringContaining('second port') } },
    ]);
    expect(ask(withPorts(both[0]), peer, nas, 'tcp/445').outcomes).toMatchObject([
      { verdict: 'blocked', assumptions: [expect.stringContaining('a port in both networks')] },
    ]);
  });

  it('5: an allow opens an isolated host, but not its call-backs', () => {
    const inner = [internal, internal];
    const tv = { at: IOT, macs: [MAC] };
    const policies = [
      policy('TV', 'BLOCK', inner, {
        index: 10_001,
        source: macs(MAC),
        ...states('NEW', 'INVALID'),
      }),
      policy('Cast', 'ALLOW', inner, {
        index: 10_002,
        source: nets('main'),
        destination: ips(IOT),
        create_allow_respond: true,
      }),
    ];
    const callBacks = policy('Back', 'ALLOW', inner, {
      protocol: 'udp',
      source: ips(IOT),
      destination: { ...nets('main'), ...ports('319-320,49152-65535') },
    });
    const site = given({ networks: isolated, policies });
    expect(answer(site, peer, tv, 'tcp/7000')).toBe('allowed');
    expect(answer(site, tv, peer, 'udp/52348')).toBe('blocked by TV');
    const closed = given({ networks: isolated, policies: policies.slice(0, 1) });
    expect(answer(closed, peer, tv, 'tcp/8060')).toBe('blocked by Isolated Networks (reply)');
    const opened = given({ networks: isolated, policies: [callBacks, ...policies] });
    expect(answer(opened, tv, peer, 'udp/52348')).toBe('allowed');
  });

  it('7: blocking everything leaves the gateway and the subnet', () => {
    const reached = (...targets) => {
      const policies = targets.map((to) =>
        policy(to, 'BLOCK', [internal, to], { source: macs(MAC) }),
      );
      const ends = [INTERNET, { at: IOT, macs: [] }, peer, GATEWAY];
      return ends.map((to) => ask(given({ policies }), client, to, 'icmp').verdict);
    };
    expect(reached(internal, external)).toEqual(['blocked', 'blocked', 'allowed', 'allowed']);
    expect(reached(external)).toEqual(['blocked', 'allowed', 'allowed', 'allowed']);
    expect(reached(internal)).toEqual(['allowed', 'blocked', 'allowed', 'allowed']);
  });

  it('8: a block stops a running transfer only if its states include established', () => {
    const [toServer, toClient] = [
      [internal, external],
      [external, internal],
    ];
    const stopping = (pair, ...names) =>
      answer(
        given({ policies: [policy('Stop', 'BLOCK', pair, states(...names))] }),
        client,
        INTERNET,
      );
    expect(stopping(toServer, 'ESTABLISHED')).toBe('blocked by Stop');
    expect(stopping(toServer, 'NEW', 'INVALID')).toBe('blocked by Stop');
    // The model follows whole connections, so only a reply shows that these states spare packets.
    expect(stopping(toClient, 'NEW', 'INVALID')).toBe('allowed');
  });

  /** The two hosts at these places, below an Ultra, a Pro Max with ACLs, and the gateway. */
  function wired([one, other], added = {}, port_overrides: object[] = []) {
    const below = (mac, type, uplink_mac, uplink_remote_port, max_custom_mac_acls = 0) => ({
      mac,
      type,
      uplink: { uplink_mac, uplink_remote_port },
      switch_caps: { max_custom_mac_acls },
      port_table: [1, 2, 3, 4, 5].map((port_idx) => ({ port_idx })),
    });
    const at = (mac, ip, place, sw_port) =>
      place.startsWith('ap')
        ? { mac, ip, ap_mac: place }
        : { mac, ip, is_wired: true, sw_mac: place, sw_port };
    return given({
      devices: [
        ...devices,
        { ...below('max', 'usw', devices[0]!.mac, 1, 128), port_overrides },
        below('ultra', 'usw', 'max', 3),
        below('ap1', 'uap', 'ultra', 4),
        below('ap2', 'uap', 'ultra', 5),
      ],
      connected: [at(MAC, MAIN, one, 1), at(peer.macs[0], PEER, other, 2)],
      ...added,
    });
  }
  const side = (...specific_mac_addresses) => ({ type: 'CLIENT_MAC', specific_mac_addresses });
  const acl = (name, action, acl_index, ...to) => ({
    _id: name,
    name,
    action,
    acl_index,
    type: 'MAC',
    mac_acl_network_id: 'main',
    traffic_source: side(MAC),
    traffic_destination: side(...to),
  });
  const toAny = acl('Any', 'BLOCK', 1);
  const reached = (site, ...ends) => ends.map((to) => ask(site, client, to, 'udp/53').verdict);

  it('10: device isolation depends on the switch', () => {
    const settings = [{ key: 'global_switch', acl_device_isolation: ['main'] }];
    expect(reached(wired(['max', 'max'], { settings }), peer, GATEWAY)).toEqual([
      'blocked',
      'allowed',
    ]);
    expect(answer(wired(['max', 'ultra'], { settings }), client, peer)).toBe(
      'blocked by Device Isolation (ACL)',
    );
    expect(answer(wired(['ultra', 'ultra'], { settings }), client, peer)).toBe('allowed');
    expect(answer(wired(['max', 'max']), client, peer)).toBe('allowed');
    expect(answer(wired(['max', 'max'], { settings }), MAIN, PEER)).toBe(
      'unknown by Device Isolation (ACL)',
    );

    const apart = (...numbers) => numbers.map((port_idx) => ({ port_idx, isolation: true }));
    expect(answer(wired(['max', 'ultra'], {}, apart(1)), client, peer)).toBe('allowed');
    expect(answer(wired(['max', 'max'], {}, apart(1, 2)), client, peer)).toBe(
      'blocked by max port 1',
    );
  });

  it('11: a MAC rule to any host also cuts off the gateway', () => {
    const given = (...aclRules) => wired(['ultra', 'max'], { aclRules });
    expect(reached(given(toAny), INTERNET, GATEWAY, peer)).toEqual(Array(3).fill('blocked'));
    expect(answer(given(toAny), peer, client, 'tcp/22')).toBe('blocked by Any (reply)');
    const allowing = (...to) => given(toAny, acl('Gateway', 'ALLOW', 0, ...to));
    expect(reached(allowing(GATEWAY_MAC), INTERNET, GATEWAY, peer)).toEqual([
      'allowed',
      'allowed',
      'blocked',
    ]);
    expect(reached(allowing(GATEWAY_MAC, ...peer.macs), peer)).toEqual(['allowed']);
  });

  it('12: Wi-Fi peers slip under an ACL', () => {
    const site = wired(['ap1', 'ap2'], { aclRules: [toAny] });
    expect(reached(site, peer, GATEWAY, INTERNET)).toEqual(['allowed', 'blocked', 'blocked']);
  });

  const withObject = (internet, local?) => {
    const object = { _id: 'o', name: 'Object', target_type: 'CLIENTS', targets: [MAC] };
    return wired(['max', 'ultra'], {
      objectPolicies: [{ ...object, secure: { enabled: true, internet, local } }],
    });
  };
  const OPEN = { mode: 'ALLOWLIST', everything: true };

  it("13: an object's local block stops its own network and the gateway, and spares the rest", () => {
    const site = withObject(OPEN, { mode: 'BLOCKLIST', everything: true });
    expect(reached(site, peer, GATEWAY, IOT, INTERNET)).toEqual([
      'blocked',
      'blocked',
      'allowed',
      'allowed',
    ]);
    expect(answer(site, client, GATEWAY, 'udp/67')).toBe('blocked by Object');
  });

  it('14: a quarantine cuts the internet although that is allowed', () => {
    const all = [peer, GATEWAY, IOT, INTERNET];
    expect(reached(withObject(OPEN, { mode: 'QUARANTINE' }), ...all)).toEqual(
      Array(4).fill('blocked'),
    );
    expect(reached(withObject({ mode: 'TURN_OFF_INTERNET' }), ...all)).toEqual([
      'allowed',
      'allowed',
      'allowed',
      'blocked',
    ]);
  });

  it('15: the access point drops guest traffic that a policy allows', () => {
    const site = given({
      zones: [...zones, { _id: 'Media' }],
      networks: [lan('g', 1, { purpose: 'guest' }), lan('tv', 2, { firewall_zone_id: 'Media' })],
      wlans: [{ _id: 'w', name: 'Lobby' }],
      policies: [policy('Cast', 'ALLOW', [hotspot, 'Media'], { create_allow_respond: true })],
    });
    expect(answer(site, MAIN, IOT, 'tcp/8008')).toBe('allowed');
    expect(answer(site, { at: MAIN, wlan: site.wlans[0] }, IOT, 'tcp/8008')).toBe(
      'blocked by Lobby',
    );
  });

  it('16: later packets to a routed private range may be invalid, unless an allow takes those', () => {
    const POOL = '192.168.100.254';
    expect(answer(given({}), MAIN, POOL, 'tcp/8080')).toBe('unknown by Block Invalid Traffic');
    const allow = policy('Pool', 'ALLOW', [internal, external], { destination: ips(POOL) });
    expect(answer(given({ policies: [allow] }), MAIN, POOL, 'tcp/8080')).toBe('allowed');
  });

  it('16, 17: a private address in no network, and the far end of a VPN client, are External', () => {
    const tunnel = { _id: 't', purpose: 'vpn-client', ip_subnet: '10.9.0.2/24' };
    const site = given({ networks: [...networks, tunnel] });
    for (const outsider of ['192.168.100.254', '10.9.0.1']) {
      expect(answer(site, outsider, MAIN, 'icmp')).toBe('blocked by Block All Traffic');
      expect(answer(site, outsider, GATEWAY, 'icmp')).toBe('blocked by Block All Traffic');
      expect(answer(site, MAIN, outsider, 'icmp')).toBe('allowed');
    }
  });

  it('19: a redirect comes before the policies', () => {
    const policies = [policy('DNS', 'BLOCK', [internal, external], { destination: ports('53') })];
    const contentFilters = [{ name: 'Ads', network_ids: ['main'] }];
    expect(
      ask(given({ policies, contentFilters }), MAIN, INTERNET, 'udp/53').outcomes,
    ).toMatchObject([
      { verdict: 'allowed', redirect: { rule: { name: 'Ads' }, to: { isGateway: true } } },
    ]);
    expect(answer(given({ policies }), MAIN, INTERNET, 'udp/53')).toBe('blocked by DNS');
  });

  it('20: a forward also translates from inside', () => {
    const site = given({ forwards: [{ name: 'Web', proto: 'tcp', dst_port: '80', fwd: IOT }] });
    expect(ask(site, MAIN, WAN, 'tcp/80').outcomes).toMatchObject([
      { verdict: 'allowed', redirect: { rule: { name: 'Web' }, to: { network: { id: 'iot' } } } },
    ]);
  });

  it('21: a forward to the gateway itself stays closed, with legacy rules', () => {
    const site = decodeSite({ networks, devices, forwards: [{ dst_port: '12345', fwd: GATEWAY }] });
    expect(answer(site, MAIN, GATEWAY, 'tcp/12345')).toBe('allowed');
    expect(answer(site, INTERNET, WAN, 'tcp/12345')).toBe('blocked by Block All Traffic');
    expect(answer(site, INTERNET, GATEWAY, 'tcp/12345')).toBe('blocked by Block All Traffic');
  });

  it('23: with legacy rules, a peer on an unlisted interface may pass every ruleset', () => {
    const legacyRules = [
      { ruleset: 'LAN_IN', action: 'reject', rule_index: 2000, src_address: '10.9.0.2' },
    ];
    expect(ask(decodeSite({ networks, legacyRules }), '10.9.0.2', MAIN).outcomes).toMatchObject([
      { verdict: 'unknown', decidedBy: { doubt: expect.stringContaining('interface') } },
    ]);
  });

  it('a guest who has passed the portal reaches the internet', () => {
    const guests = [lan('g', 1, { purpose: 'guest' })];
    const site = (authorized) =>
      given({ networks: guests, connected: [{ mac: MAC, ip: MAIN, is_guest: true, authorized }] });
    expect(answer(site(true), client, INTERNET, 'tcp/80')).toBe('allowed');
    expect(answer(site(false), client, INTERNET, 'tcp/80')).toBe(
      'blocked by Block Unauthorized Traffic',
    );
  });

  it('the recorded site: each network gets an answer toward each other, with no field unknown', () => {
    const site = decodeSite({
      zones,
      networks: recorded('networks').map(({ id: _id, zoneId }, third) =>
        lan(_id, third, { firewall_zone_id: zoneId }),
      ),
      groups: recorded('traffic-matching-lists').map((list) => ({
        _id: list.id,
        ...asGroupFields(list),
      })),
      policies: recorded('firewall-policies').map(fromIntegration),
    });
    const enabled = recorded('firewall-policies').filter((each) => each.enabled);
    expect(site.policies).toHaveLength(enabled.length);
    expect(site.policies.filter(({ doubt }) => /unknown field|group/.test(doubt ?? ''))).toEqual(
      [],
    );
    const { outcomes } = ask(site, '10.0.0.0/19', '0.0.0.0/0');
    expect(new Set(outcomes.map(({ verdict }) => verdict))).toEqual(
      new Set(['allowed', 'blocked', 'unknown']),
    );
    expect(answer(site, INTERNET, '10.0.2.2', 'tcp/22')).toBe('blocked by Block All Traffic');
  });
});
