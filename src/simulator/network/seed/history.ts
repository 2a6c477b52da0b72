import { pick } from 'es-toolkit/object';
import { isFields, textOf, type Fields } from '../../../common/json.js';
import { HOUR } from '../../time.js';
import { logAdminActivity } from '../admin-log.js';
import type { Site } from '../site.js';
import { runSpeedTest } from '../speed-tests.js';
import { wansOf } from '../wans.js';
import { counters, spread } from './values.js';

const CLIENTS_WITH_HISTORY = 200;

/** Logs, threats, sessions and speed tests of the last few days. */
export function seedHistory(site: Site): void {
  const ago = (hours: number): number => Math.floor(site.now - hours * HOUR) * 1000;
  // The first WAN comes last, so that the latest test is the one on the gateway's record.
  const wans = wansOf(site).toReversed();
  for (let day = 6; day >= 0; day--) {
    for (const [index, wan] of wans.entries()) {
      runSpeedTest(site, ago(day * 24 + 1 + (wans.length - 1 - index) / 60), wan);
    }
  }

  const log = (hours: number, fields: Fields, names: Record<string, unknown>): void => {
    const parameters = Object.entries(names).map(
      ([slot, name]) => [slot, isFields(name) ? name : { id: name, name }] as const,
    );
    const row = {
      id: site.newId(),
      key: fields.event,
      timestamp: ago(hours),
      status: 'NEW',
      severity: 'LOW',
    };
    site.rows('system-log').push({ ...row, ...fields, parameters: Object.fromEntries(parameters) });
  };
  const oldLog = (table: string, hours: number, fields: Fields): void => {
    const time = ago(hours);
    site.rows(table).push({
      _id: site.newId(),
      site_id: site.id,
      time,
      datetime: new Date(time).toISOString(),
      ...fields,
    });
  };

  const clients = site
    .connectedUsers()
    .slice(0, CLIENTS_WITH_HISTORY)
    .map((user) => site.withConnection(user));
  for (const [index, client] of clients.entries()) {
    const hours = 0.25 + index * 1.5;
    const { tx_bytes, rx_bytes } = counters(index + 3);
    site.rows('session').push({
      _id: site.newId(),
      ...pick(client, [
        'mac',
        'hostname',
        'name',
        'ip',
        'is_wired',
        'is_guest',
        'ap_mac',
        'satisfaction',
      ]),
      assoc_time: ago(hours + 2) / 1000,
      duration: spread(index + 1, 300, 2 * HOUR),
      tx_bytes,
      rx_bytes,
    });
    if (client.is_wired) continue;
    const { mac, hostname, essid } = client;
    log(
      hours,
      {
        category: 'CLIENT_DEVICES',
        event: 'CLIENT_CONNECTED_WIRELESS',
        title_raw: 'WiFi Client Connected',
        message_raw: '{CLIENT} joined {WLAN}.',
      },
      {
        CLIENT: { id: mac, name: hostname },
        WLAN: essid,
        DEVICE: { id: client.ap_mac, name: client.last_uplink_name },
      },
    );
    oldLog('event', hours, {
      key: 'EVT_WU_Connected',
      subsystem: 'wlan',
      user: mac,
      hostname,
      ssid: essid,
      ap: client.ap_mac,
      msg: `User[${textOf(mac)}] joined ${textOf(essid)}`,
    });
    if (Number(client.signal) < -68)
      site.rows('anomaly').push({ anomaly: 'weak_signal', mac, timestamps: [ago(hours)] });
  }

  log(
    5,
    {
      category: 'INTERNET_AND_WAN',
      event: 'ISP_HIGH_LATENCY',
      severity: 'HIGH',
      title_raw: 'High Latency',
      message_raw: '{WAN_ID} was slow to answer for ten minutes.',
    },
    { WAN_ID: 'WAN1' },
  );
  oldLog('alarm', 5, {
    key: 'EVT_GW_WANTransition',
    subsystem: 'wan',
    archived: false,
    msg: 'WAN1 went down and came back',
  });

  seedAdminLog(site, ago(6));

  const threats = [
    [2, '198.51.100.23', 'Repeated TLS probes', 'emerging-scan'],
    [9, '198.51.100.77', 'Known malware host', 'emerging-malware'],
    [50, '192.0.2.140', 'Port sweep', 'emerging-scan'],
  ] as const;
  for (const [index, [hours, ip, signature, category]] of threats.entries()) {
    const target = { ip: '192.168.1.20', port: 443, mac: clients[0]?.mac, client_name: 'NAS' };
    log(
      hours,
      {
        category: 'SECURITY',
        event: 'THREAT_BLOCKED',
        severity: 'HIGH',
        title_raw: 'Threat Blocked',
        message_raw: 'An intrusion from {SRC_IP} to {DST_IP} was blocked.',
      },
      { SRC_IP: ip, DST_IP: target.ip },
    );
    site.rows('traffic-flows').push({
      id: site.newId(),
      time: ago(hours),
      action: 'blocked',
      direction: 'incoming',
      protocol: 'TCP',
      risk: 'high',
      source: { ip, port: 40_000 + index },
      destination: target,
      policies: [{ type: 'INTRUSION_PREVENTION' }],
      ips: { signature, signature_id: 9_000_001 + index, category_name: category },
    });
  }
}

/** One visit by an admin to the console's own pages. */
function seedAdminLog(site: Site, start: number): void {
  logAdminActivity(site, { event: 'ADMIN_ACCESS', timestamp: start });
  logAdminActivity(site, {
    event: 'MADE_CHANGES_ONE_SETTING_OBJECT',
    timestamp: start + 60_000,
    table: 'wlanconf',
    record: site.find('wlanconf', 'Harbour Guest', 'name'),
    setting: 'l2_isolation',
  });
  logAdminActivity(site, {
    event: 'REMOVED_ENTITY',
    timestamp: start + 120_000,
    table: 'portconf',
    record: { _id: site.newId(), name: 'Old Printer' },
  });
}
