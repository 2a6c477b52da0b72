import { beforeAll, describe, expect, it } from 'vitest';
import { fromIntegration } from '../../../src/modules/network/firewall/policies/integration-form.js';
import { asGroupFields } from '../../../src/modules/network/firewall/groups/matching-lists.js';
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
const { internal, external, gateway, hotspot } = ZONES;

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

  it('8: established packets are evaluated too', () => {
    const block = policy('Stop', 'BLOCK', [internal, external], states('ESTABLISHED'));
    expect(answer(given({ policies: [block] }), client, INTERNET)).toBe('blocked by Stop');
  });

  it('11, 12, 14: a MAC rule may cut off the gateway, if a switch with ACLs is on the way', () => {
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
    const reached = (...aclRules) =>
      [INTERNET, GATEWAY, peer].map((to) => answer(given({ aclRules }), client, to));
    const block = acl('Any', 'BLOCK', 1);
    expect(reached(block)).toEqual(Array(3).fill('unknown by Any'));
    expect(answer(given({ aclRules: [block] }), peer, client, 'tcp/22')).toBe('unknown by Any');
    expect(reached(block, acl('Gateway', 'ALLOW', 0, GATEWAY_MAC))).toEqual([
      'allowed',
      'allowed',
      'unknown by Any',
    ]);
  });

  it("13: an object's generated block stops the gateway, and spares other networks", () => {
    const fields = { predefined: true, origin_type: 'object_firewall_rule', source: macs(MAC) };
    const site = given({ policies: [policy('Local', 'BLOCK', [internal, gateway], fields)] });
    expect([GATEWAY, IOT, INTERNET].map((to) => answer(site, client, to, 'udp/53'))).toEqual([
      'blocked by Local',
      'allowed',
      'allowed',
    ]);
  });

  it('15: the access point may drop guest traffic that a policy allows', () => {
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
    const destination_filter = { port: '53' };
    const natRules = [
      { description: 'Ads', type: 'DNAT', in_interface: 'main', destination_filter },
    ];
    expect(answer(given({ policies, natRules }), MAIN, INTERNET, 'udp/53')).toBe('unknown by Ads');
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
    expect(answer(site, INTERNET, GATEWAY, 'tcp/12345')).toBe('blocked by Block All Traffic');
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
