import { describe, expect, it } from 'vitest';
import { deadRules } from '../../../src/modules/network/model/dead-rules.js';
import { decodeSite } from '../../../src/modules/network/model/index.js';
import { ips, lan, macs, nets, policy, ports, siteWith, states, zone } from './support.js';

const base = {
  zones: ['internal', 'external', 'gateway', 'dmz'].map((key) => zone(key)),
  networks: [lan('main', 1), lan('iot', 2), lan('web', 3, { firewall_zone_id: 'dmz' })],
};
const OUT = ['internal', 'external'];
const INSIDE = ['internal', 'internal'];
const [A, B] = ['02:00:00:00:00:0a', '02:00:00:00:00:0b'];
const tcp = (port: string, fields?: object) => ({
  protocol: 'tcp',
  destination: ports(port),
  ...fields,
});

const found = (site) =>
  deadRules(site).map(({ rule, kind, causes }) =>
    [rule.name, kind, ...causes.map(({ name }) => name)].join(' '),
  );
const dead = (...policies: object[]) =>
  found(
    siteWith(base, { policies: policies.map((each, at) => ({ ...each, index: 10_000 + at })) }),
  );

describe('dead rules', () => {
  it('are hidden by one rule, or by several together', () => {
    expect(
      dead(
        policy('Low', 'BLOCK', OUT, tcp('1-1000')),
        policy('High', 'BLOCK', OUT, tcp('1001-2000')),
        policy('Web', 'ALLOW', OUT, tcp('443')),
        policy('Across', 'ALLOW', OUT, tcp('900-1100')),
        policy('Beyond', 'BLOCK', OUT, tcp('900-2001')),
      ),
    ).toEqual(['Web hidden Low', 'Across hidden Low High']);
  });

  it('are hidden client by client', () => {
    const from = (...list: string[]) => ({ source: macs(...list) });
    const walls = [policy('A', 'BLOCK', OUT, from(A)), policy('B', 'BLOCK', OUT, from(B))];
    const both = policy('Both', 'ALLOW', OUT, from(A, B));
    expect(dead(...walls, both)).toEqual(['Both hidden A B']);
    expect(dead(walls[0], both, policy('All', 'BLOCK', OUT))).toEqual([]);
  });

  it('are hidden by a block of new connections, unless they may see replies', () => {
    const wall = policy('Wall', 'BLOCK', INSIDE, states('NEW', 'INVALID'));
    const rest = policy('Rest', 'BLOCK', INSIDE);
    expect(dead(wall, policy('MQTT', 'ALLOW', INSIDE, tcp('1883')), rest)).toEqual([
      'MQTT hidden Wall',
    ]);
    expect(dead(wall, policy('Any', 'ALLOW', INSIDE, { source: nets('iot') }), rest)).toEqual([]);
  });

  it.for([
    ['a schedule', { schedule: { mode: 'EVERY_DAY', time_all_day: true } }],
    ['an application', { destination: { matching_target: 'APP', app_ids: [1] } }],
    ['one IP version', { ip_version: 'IPV4' }],
    ['the networks that the zone has today', { source: nets('main', 'iot') }],
  ] as const)('are not hidden by a rule with %s', ([, fields]) => {
    const rules = [policy('First', 'ALLOW', OUT, fields), policy('Wall', 'BLOCK', OUT)];
    expect(dead(...rules)).toEqual([]);
  });

  it('compare a network with its subnet', () => {
    const wall = policy('Wall', 'BLOCK', OUT, { source: nets('iot') });
    const host = (address: string) => policy('Host', 'ALLOW', OUT, { source: ips(address) });
    expect(dead(wall, host('10.0.2.9'))).toEqual(['Host hidden Wall']);
    expect(dead(wall, host('10.0.1.9'), policy('All', 'BLOCK', OUT))).toEqual([
      'Wall redundant All',
    ]);
  });

  it('name a network or an address of another zone, or a network that is gone', () => {
    const policies = [
      policy('Network', 'BLOCK', OUT, { source: nets('web') }),
      policy('Address', 'BLOCK', INSIDE, { destination: ips('10.0.3.9') }),
      policy('Gone', 'BLOCK', OUT, { source: nets('old') }),
      policy('Forged', 'BLOCK', ['external', 'dmz'], { source: ips('10.0.1.0/24') }),
    ];
    expect(deadRules(siteWith(base, { policies })).map(({ reason }) => reason)).toEqual([
      "network 'web' is in zone dmz, and its source zone is internal",
      'its source network no longer exists',
      'its destination addresses are in zone dmz, and its destination zone is internal',
    ]);
  });

  it('are redundant beside a later rule, with no opposite rule between', () => {
    const [ssh, all] = [policy('SSH', 'BLOCK', OUT, tcp('22')), policy('All', 'BLOCK', OUT)];
    expect(dead(ssh, all)).toEqual(['SSH redundant All']);
    const app = { destination: { matching_target: 'APP', app_ids: [1] } };
    expect(dead(ssh, policy('App', 'ALLOW', OUT, app), all)).toEqual([]);
  });

  it.for([{ logging: true }, { action: 'REJECT' }])(
    'are not redundant if one of the two has %j',
    (fields) => {
      const ssh = (more?: object) => policy('SSH', 'BLOCK', OUT, tcp('22', more));
      const all = (more?: object) => policy('All', 'BLOCK', OUT, more);
      expect(dead(ssh(fields), all())).toEqual([]);
      expect(dead(ssh(), all(fields))).toEqual([]);
      expect(dead(ssh(fields), all(fields))).toEqual(['SSH redundant All']);
    },
  );

  it('spare an allow that may be the exception to a traffic rule', () => {
    const policies = [policy('Web', 'ALLOW', OUT, tcp('443'))];
    const offline = {
      _id: 'Offline',
      action: 'BLOCK',
      matching_target: 'INTERNET',
      target_devices: [{ type: 'ALL_CLIENTS' }],
    };
    expect(found(siteWith(base, { policies }))).toEqual(['Web redundant Allow All Traffic']);
    expect(found(siteWith(base, { policies, trafficRules: [offline] }))).toEqual([]);
  });

  it('leave one of two equal rules', () => {
    expect(dead(policy('One', 'BLOCK', OUT), policy('Two', 'BLOCK', OUT))).toEqual([
      'Two hidden One',
    ]);
  });

  it("spare an allow whose return policy passes another allow's replies", () => {
    const pair = ['internal', 'dmz'];
    const narrow = policy('Web', 'ALLOW', pair, tcp('443', { create_allow_respond: true }));
    const wall = policy('Wall', 'BLOCK', pair);
    expect(dead(policy('Wide', 'ALLOW', pair, tcp('1-1000')), narrow, wall)).toEqual([]);
  });

  it('are found among legacy rules and ACL rules', () => {
    const rule = (name: string, rule_index: number, action: string, fields?: object) => ({
      _id: name,
      name,
      ruleset: 'LAN_IN',
      rule_index,
      action,
      ...fields,
    });
    const site = decodeSite({
      networks: [lan('main', 1), lan('guest', 2, { purpose: 'guest' })],
      legacyRules: [
        rule('Guests', 20_000, 'drop', { src_networkconf_id: 'guest' }),
        rule('Late', 4000, 'accept', { dst_address: '10.0.1.9' }),
        rule('Wall', 20_001, 'drop', { dst_networkconf_id: 'main' }),
      ],
      aclRules: ['BLOCK', 'ALLOW'].map((action, acl_index) => ({
        _id: action,
        name: action,
        type: 'IPV4',
        action,
        acl_index,
      })),
    });
    expect(found(site)).toEqual(['Guests unmatchable', 'Late hidden Wall', 'ALLOW hidden BLOCK']);
  });
});
