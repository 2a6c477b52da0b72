import { describe, expect, it } from 'vitest';
import { LINK_RULES } from '../../src/modules/network/diagnosis/rules/link-rules.js';
import { OUTAGE_RULE, outagesIn } from '../../src/modules/network/diagnosis/rules/outages.js';
import { POOL_RULE, poolsOf } from '../../src/modules/network/diagnosis/rules/pools.js';
import { WIFI_RULES } from '../../src/modules/network/diagnosis/rules/wifi-rules.js';

const found = (rules, rows) =>
  rules.flatMap(({ id, find }) => find(rows, {}).map(({ severity }) => `${id} ${severity}`));

describe('radios', () => {
  const rules = WIFI_RULES.filter(({ source }) => source === 'radios');
  const ap = (radio: string, channel: number, stats = {}, state = 1) => ({
    name: `AP ${channel}`,
    state,
    radio_table: [{ radio, channel: 'auto', tx_power_mode: 'auto' }],
    radio_table_stats: [
      { radio, channel, bw: 20, cu_total: 9, cu_self_rx: 2, cu_self_tx: 2, ...stats },
    ],
  });
  const loud = { cu_total: 50, bw: 80 };
  const wide = (channel: number) => ap('na', channel, { bw: 160 });

  it.each([
    ['channels used twice, quietly', [1, 6, 11, 1].map((each) => ap('ng', each)), []],
    ['the four-channel plan', [1, 5, 9, 13].map((each) => ap('ng', each)), []],
    ['one access point on any channel', [ap('ng', 3)], []],
    ['adjacent channels', [ap('ng', 1), ap('ng', 3)], ['wifi.overlapping_channels info']],
    [
      'one 80 MHz block',
      [ap('na', 36, loud), ap('na', 48, loud)],
      ['wifi.overlapping_channels info'],
    ],
    ['neighbouring blocks', [48, 52, 144, 149].map((each) => ap('na', each, loud)), []],
    ['one number in two bands', [ap('na', 149, loud), ap('6e', 149, loud)], []],
    ['two wide channels', [wide(36), wide(100)], []],
    ['three wide channels', [wide(36), wide(100), wide(36)], ['wifi.channel_width info']],
    ['a load just under the limits', [ap('na', 36, { cu_total: 69, num_sta: 49 })], []],
    [
      'a load at the limits',
      [ap('na', 36, { cu_total: 70, num_sta: 50 })],
      ['wifi.busy_channel warning', 'wifi.overloaded warning'],
    ],
    ['the old figures of an offline device', [ap('ng', 1, { cu_total: 99, bw: 40 }, 0)], []],
  ])('with %s', (_, devices, expected) => {
    expect(found(rules, devices)).toEqual(expected);
  });

  it('without figures raise no alarm, and are named as not judged', () => {
    const devices = [{ name: 'Attic', state: 1, radio_table: [{ radio: 'ng', channel: 3 }] }];
    expect(found(rules, devices)).toEqual([]);
    expect(new Set(rules.map((rule) => rule.blindTo?.(devices)))).toEqual(
      new Set(['Attic 2.4 GHz']),
    );
  });

  it('that share a fault give one short finding', () => {
    const devices = Array.from({ length: 200 }, () => ap('na', 36, { cu_total: 90 }));
    const [finding, ...others] = rules[0]!.find(devices, {});
    expect([finding!.facts.length, finding!.facts.at(-1), others]).toEqual([6, 'and 195 more', []]);
  });
});

it('takes three weak clients for poor coverage among five, and not among sixty', () => {
  const rules = WIFI_RULES.filter(({ source }) => source === 'clients');
  const room = (length: number) =>
    Array.from({ length }, (_, index) => ({ ap_mac: 'a', signal: index < 3 ? -78 : -55 }));
  expect([found(rules, room(5)), found(rules, room(60))]).toEqual([
    ['wifi.weak_signal_clients warning'],
    [],
  ]);
});

describe('a link', () => {
  const DAY = 86_400;
  const sound = { port_idx: 1, up: true, media: 'GE', speed: 1000, full_duplex: true };
  const counted = { rx_packets: 1e6, tx_packets: 1e6, tx_errors: 0 };
  const uplink = { type: 'wire', uplink_mac: 'a', uplink_remote_port: 1 };

  it.each([
    ["a camera's 100 Mbit/s", { speed: 100 }, undefined, []],
    ['a sleeping computer', { speed: 10, full_duplex: false }, undefined, []],
    ['a device that can do no more', { speed: 100 }, { max_speed: 100 }, []],
    ['a device that does not say', { speed: 100 }, {}, []],
    ['a port that can do no more', { speed: 100, media: 'FE' }, { max_speed: 1000 }, []],
    ['a broken pair', { speed: 100 }, { max_speed: 1000 }, ['link.slow warning']],
    ['half duplex', { speed: 100, full_duplex: false }, undefined, ['link.slow warning']],
    ['a few errors', { ...counted, rx_errors: 500 }, undefined, []],
    ['many errors', { ...counted, rx_errors: 5000 }, undefined, ['link.errors warning']],
    ["a docking station's drops", { link_down_count: 80 }, undefined, []],
    ['hourly drops', { link_down_count: 240 }, undefined, ['link.flapping warning']],
    [
      'drops that have ended',
      { link_down_count: 900, last_connection: { connected_at: 8 * DAY } },
      undefined,
      [],
    ],
  ])('with %s', (_, port, child, expected) => {
    const times = { uptime: 10 * DAY, last_seen: 10 * DAY };
    const devices = [
      { mac: 'a', state: 1, ...times, port_table: [{ ...sound, ...port }] },
      ...(child ? [{ mac: 'b', state: 1, uplink: { ...uplink, ...child } }] : []),
    ];
    expect(found(LINK_RULES, devices)).toEqual(expected);
  });
});

it('counts each address inside a pool once', () => {
  const lan = {
    purpose: 'corporate',
    dhcpd_enabled: true,
    dhcpd_start: '10.0.0.250',
    dhcpd_stop: '10.0.1.3',
  };
  const inside = ['0.250', '0.251', '0.252', '0.253', '0.254', '1.1', '1.2', '1.3'];
  const judged = (ends: string[], network = lan) =>
    found(
      [POOL_RULE],
      poolsOf(
        [network],
        ends.map((end) => ({ ip: `10.0.${end}` })),
      ),
    );
  expect(judged([...inside, '1.3', '0.249', '1.4'])).toEqual([]);
  expect(judged([...inside, '1.0'])).toEqual(['dhcp.pool_low warning']);
  expect(judged([...inside, '1.0'], { ...lan, dhcpd_enabled: false })).toEqual([]);
});

it.each([
  [['NETWORK_WAN_RESTORED_2', 'ISP_HIGH_LATENCY_2'], []],
  [['NETWORK_WAN_FAILED_TEMPORARY_2'], ['wan.outages info']],
  [Array(3).fill('NETWORK_WAN_FAILED_TEMPORARY_2'), ['wan.outages warning']],
  [['NETWORK_FAILED_OVER_TO_BACKUP_WAN_2'], ['wan.outages warning']],
])('judges the log entries %j', (keys, expected) => {
  const log = keys.map((key) => ({ key, timestamp: 1 }));
  expect(found([OUTAGE_RULE], outagesIn(log, String))).toEqual(expected);
});
