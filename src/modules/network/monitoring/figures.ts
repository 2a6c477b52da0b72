import { pick } from 'es-toolkit/object';
import {
  type Fields,
  fieldsIn,
  isFields,
  numberOf,
  recordsIn,
  textOf,
  valueAt,
} from '../../../index.js';
import { roleOf } from '../devices/device-role.js';
import { type WanLink, wanLinksOf, wanSummary } from '../wan/wan-links.js';

const IDENTITY = ['mac', 'name', 'model', 'type', 'state'];
const TRAFFIC = ['uptime', 'num_sta', 'tx_bytes', 'rx_bytes'];
const AP_COUNTERS = ['tx_retries', 'tx_packets', 'rx_packets'];
const CONNECTION = [
  ...['mac', 'hostname', 'name', 'ip', 'is_wired', 'network', 'essid', 'uptime'],
  ...['first_seen', 'last_seen', 'signal', 'rssi', 'satisfaction'],
  ...['ap_mac', 'channel', 'radio_proto', 'sw_mac', 'sw_port'],
  ...['tx_rate', 'rx_rate', 'tx_retries', 'anomalies'],
];

/** The console sends these percentages as text, and some models send none. */
export function loadOf(device: Fields): { cpu_pct: number | null; mem_pct: number | null } {
  const { cpu, mem } = fieldsIn(device['system-stats']);
  return { cpu_pct: numberOf(cpu) ?? null, mem_pct: numberOf(mem) ?? null };
}

export function deviceFigures(device: Fields): Fields {
  const totals = fieldsIn(valueAt(device, 'stat.ap'));
  return {
    ...pick(device, [...IDENTITY, 'satisfaction', ...TRAFFIC]),
    role: roleOf(device),
    ...loadOf(device),
    ...(roleOf(device) === 'access_point' && pick({ ...device, ...totals }, AP_COUNTERS)),
  };
}

export function gatewayFigures(gateway: Fields, wans: readonly Fields[]): Fields {
  const links = wanLinksOf(gateway, wans);
  return {
    ...deviceFigures(gateway),
    temperatures: recordsIn(gateway.temperatures).map((sensor) =>
      pick(sensor, ['name', 'type', 'value']),
    ),
    last_wan_ip: gateway.last_wan_ip ?? (isFields(gateway.wan1) ? gateway.wan1.ip : null),
    speedtest_status: gateway['speedtest-status'] ?? null,
    speedtest_wan: lastTestedWan(gateway, links),
    ...wanSummary(links),
  };
}

/** The name of the WAN on which the gateway ran its latest speed test, if it says. */
export function lastTestedWan(gateway: Fields, links: readonly WanLink[]): string | null {
  // Some firmware writes the interface as `if!eth8`.
  const tested = textOf(valueAt(gateway, 'speedtest-status.source_interface')).replace('if!', '');
  return links.find(({ ifname }) => links.length === 1 || ifname === tested)?.name ?? null;
}

/** A wired client counts under `wired-tx_bytes` and `wired-rx_bytes`. */
export function bytesOf(client: Fields): { tx_bytes: number; rx_bytes: number } {
  const counted = (asWired: unknown, asPlain: unknown): number => {
    const [wired, plain] = [numberOf(asWired), numberOf(asPlain)];
    return (client.is_wired ? (wired ?? plain) : (plain ?? wired)) ?? 0;
  };
  return {
    tx_bytes: counted(client['wired-tx_bytes'], client.tx_bytes),
    rx_bytes: counted(client['wired-rx_bytes'], client.rx_bytes),
  };
}

export function clientFigures(client: Fields): Fields {
  const bytes = bytesOf(client);
  const wired = client.is_wired === true && {
    wired_rate_mbps: client.wired_rate_mbps,
    wired_tx_bytes: bytes.tx_bytes,
    wired_rx_bytes: bytes.rx_bytes,
  };
  return Object.assign(pick(client, CONNECTION), bytes, wired);
}
