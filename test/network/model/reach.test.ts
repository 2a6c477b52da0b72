import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decodeSite } from '../../../src/modules/network/model/index.js';
import { answer, ask, ips, lan, macs, nets, policy, siteWith, zone } from './support.js';

const INNER = ['internal', 'internal'];
const [A, B, INTERNET] = ['10.0.1.5', '10.0.2.5', '198.51.100.7'];
const networks = [lan('a', 1), lan('b', 2)];
const base = { zones: ['internal', 'external', 'gateway'].map((key) => zone(key)), networks };

describe('what the model cannot decide', () => {
  it.for([
    [{ destination: { matching_target: 'APP', app_ids: [1] } }, 'application'],
    [{ destination: { matching_target: 'WEB', web_domains: ['example.com'] } }, 'domain'],
    [{ source: { matching_target: 'REGION', regions: ['AQ'] } }, 'region'],
    [{ source: macs('02:00:00:00:00:01') }, 'MAC address'],
    [{ source: { ...ips(), matching_target_type: 'OBJECT', ip_group_id: 'gone' } }, 'group'],
    [{ source: ips('nonsense') }, 'cannot be read'],
    [{ schedule: { mode: 'EVERY_DAY' } }, 'schedule'],
    [{ match_ip_sec: true }, 'IPsec'],
    [{ match_moon_phase: 'FULL' }, 'match_moon_phase'],
    [{ source: { user_ids: ['maya'] } }, 'user_ids'],
  ] as const)('is unknown, and names the rule: %j', ([fields, reason]) => {
    const site = siteWith(base, { policies: [policy('Wall', 'BLOCK', INNER, fields)] });
    const { verdict, outcomes } = ask(site, A, B, 'tcp/443');
    expect(verdict).toBe('unknown');
    expect(outcomes[0]!.decidedBy).toMatchObject({
      type: 'firewall_policy',
      name: 'Wall',
      doubt: expect.stringContaining(reason),
    });
  });

  it('does not matter where the answer is the same either way', () => {
    const nightly = { schedule: { mode: 'EVERY_DAY' } };
    const wall = policy('Wall', 'BLOCK', INNER, { index: 10_001 });
    const given = (...policies) => answer(siteWith(base, { policies }), A, B);
    expect(given(policy('Night', 'ALLOW', INNER, nightly))).toBe('allowed');
    expect(given(policy('Night', 'BLOCK', INNER, nightly), wall)).toBe('blocked by Wall');
    expect(given(policy('Night', 'ALLOW', INNER, nightly), wall)).toBe('unknown by Night');
  });

  it('includes a network that a switch routes', () => {
    const site = siteWith(base, {
      networks: [lan('a', 1, { gateway_type: 'switch' }), lan('b', 2)],
    });
    expect(answer(site, A, B)).toBe('unknown by a');
  });

  it('never makes a decoder throw', () => {
    const fields = `action index source destination protocol schedule connection_states ruleset type
      dst_port src_address src_firewallgroup_ids group_members ip_subnet network_ids traffic_source
      source_filter destination_ips src fwd wan1 network_table`.split(/\s+/);
    const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('DNAT', 'MAC', '999'));
    const list = fc.array(
      fc.dictionary(fc.constantFrom(...fields), value).map((record) => ({ ...record, _id: 'id' })),
      { maxLength: 2 },
    );
    const names = 'networks devices groups zones policies legacyRules natRules forwards aclRules';
    fc.assert(
      fc.property(fc.dictionary(fc.constantFrom(...names.split(' ')), list), (records) => {
        expect(ask(siteWith({}, records), A, B).outcomes.length).toBeGreaterThan(0);
      }),
      { seed: 15 },
    );
  });
});

describe('IP versions', () => {
  const dual = (name, third) =>
    lan(name, third, { ipv6_interface_type: 'static', ipv6_subnet: `fd00:${third}::1/64` });

  it('are judged apart', () => {
    const policies = [policy('Wall', 'BLOCK', INNER, { ip_version: 'IPV6', source: nets('a') })];
    const site = siteWith(base, { networks: [dual('a', 1), dual('b', 2)], policies });
    expect(answer(site, A, B)).toBe('allowed');
    expect(answer(site, 'fd00:1::5', 'fd00:2::5')).toBe('blocked by Wall');
  });
});

describe('what a console will generate', () => {
  const listed = (name, action, pair, fields) =>
    policy(name, action, pair, { predefined: true, ...fields });
  const parent = policy('Cast', 'ALLOW', INNER, { source: nets('a'), create_allow_respond: true });
  const isolated = [lan('a', 1), lan('b', 2, { network_isolation_enabled: true })];
  const companion = listed('Cast (Return)', 'ALLOW', INNER, {
    index: 30_000,
    origin_type: 'custom_firewall_rule',
    origin_id: 'Cast',
    connection_state_type: 'RESPOND_ONLY',
  });
  const isolation = listed('Isolated Networks', 'BLOCK', INNER, {
    index: 30_001,
    source: ips('10.0.2.0/24'),
  });

  it('goes when its cause does', () => {
    const present = { ...base, networks: isolated, policies: [isolation] };
    expect(answer(siteWith(present), A, B)).toBe('blocked by Isolated Networks (reply)');
    expect(answer(siteWith(present, { networks }), A, B)).toBe('allowed');
  });

  it('puts new isolation behind the return policies that are listed', () => {
    const site = siteWith({ ...base, policies: [parent, companion] }, { networks: isolated });
    expect(answer(site, A, B)).toBe('allowed');
    expect(answer(site, B, A)).toBe('blocked by Isolated Networks');
  });

  it('lets in what a new DNAT rule translates', () => {
    const wan = { _id: 'wan', purpose: 'wan' };
    const rule = { _id: 'n', type: 'DNAT', in_interface: 'wan', ip_address: A, port: '22' };
    const natRules = [{ ...rule, destination_filter: { port: '2222' } }];
    const site = siteWith(base, { networks: [...networks, wan], natRules });
    expect(answer(site, INTERNET, '10.0.1.1', 'tcp/2222')).toBe('allowed');
    expect(answer(site, INTERNET, A, 'tcp/23')).toBe('blocked by Block All Traffic');
  });

  it("opens the gateway's DNS to the first network of the DMZ", () => {
    const present = { ...base, zones: [...base.zones, zone('dmz')] };
    const site = siteWith(present, { networks: [lan('a', 1, { firewall_zone_id: 'dmz' })] });
    expect(answer(site, A, '10.0.1.1', 'udp/53')).toBe('allowed');
    expect(answer(site, A, '10.0.1.1', 'tcp/443')).toBe('blocked by Block All Traffic');
  });

  it('blocks the internet, and not the gateway, for a network without access', () => {
    const site = siteWith(base, { networks: [lan('a', 1, { internet_access_enabled: false })] });
    expect(answer(site, A, INTERNET)).toBe('blocked by Block a Internet Access');
    expect(answer(site, A, '10.0.1.1')).toBe('allowed');
  });

  it.for([
    ['zones', base],
    ['legacy rules', { networks }],
  ] as const)('lets a forward in, from its source alone, with %s', ([, records]) => {
    const forward = { _id: 'f', proto: 'tcp', dst_port: '2222', fwd: A, fwd_port: '22' };
    const site = siteWith(records, { forwards: [{ ...forward, src: '198.51.100.0/24' }] });
    expect(answer(site, INTERNET, A, 'tcp/22')).toBe('allowed');
    expect(answer(site, INTERNET, A)).toBe('partial');
    expect(answer(site, '192.0.2.1', A, 'tcp/22')).toBe('blocked by Block All Traffic');
  });
});

describe('legacy rules', () => {
  const guest = '10.0.3.5';
  const given = (...rules) =>
    decodeSite({
      networks: [...networks, lan('guest', 3, { purpose: 'guest' })],
      legacyRules: rules.map((rule) => ({
        name: 'Rule',
        action: 'drop',
        rule_index: 2000,
        ...rule,
      })),
    });

  it.for([
    [{ ruleset: 'LAN_IN' }, A, B, 'blocked by Rule'],
    [{ ruleset: 'LAN_OUT', dst_address: B }, A, B, 'blocked by Rule'],
    [{ ruleset: 'LAN_IN', src_networkconf_id: 'b' }, A, B, 'blocked by Rule (reply)'],
    [{ ruleset: 'LAN_IN', src_networkconf_id: 'b', state_new: true }, A, B, 'allowed'],
    [{ ruleset: 'LAN_IN' }, A, '10.0.2.1', 'allowed'],
    [{ ruleset: 'LAN_IN' }, guest, INTERNET, 'allowed'],
    [
      { ruleset: 'LAN_IN', dst_networkconf_id: 'b', dst_networkconf_type: 'ADDRv4' },
      A,
      B,
      'allowed',
    ],
    [{ ruleset: 'WAN_IN', rule_index: 2000 }, A, INTERNET, 'blocked by Rule (reply)'],
    [{ ruleset: 'WAN_IN', rule_index: 4000 }, A, INTERNET, 'allowed'],
    [{ ruleset: 'LANv6_IN' }, A, B, 'allowed'],
    [{ ruleset: 'WAN_IN' }, guest, A, 'blocked by Block Guests From Inner Networks'],
  ] as const)('%j from %s to %s: %s', ([rule, from, to, expected]) => {
    expect(answer(given(rule), from, to, 'tcp/443')).toBe(expected);
  });
});
