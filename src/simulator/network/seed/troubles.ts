import { countBy } from 'es-toolkit/array';
import { range } from 'es-toolkit/math';
import { type Fields, recordsIn, textOf } from '../../../common/json.js';
import type { Row } from '../../simulated-app.js';
import { DAY, HOUR } from '../../time.js';
import { createRecord } from '../records.js';
import type { Site } from '../site.js';
import { logMove } from './client-log.js';

// Faults as consoles report them. What a small site lacks, such as a client, is passed over.

/** One slow laptop, which leaves the site as a whole healthy. */
export function seedSlowLaptop(site: Site): void {
  weaken(connectionOf(site, 'jonas-laptop'), -78);
}

/** The default site has many faults, the first branch a bad line and cable, and the others none. */
export function seedTroubles(site: Site): void {
  if (site.number > 1) return;
  seedOutages(site, site.number === 0 ? [3] : [2, 7, 15]);
  // One pair of the cable to the workshop is broken.
  Object.assign(portOf(site, 'Core Switch', 24), { speed: 100 });
  Object.assign(portOf(site, 'Workshop Switch', 1), { speed: 100 });
  Object.assign(deviceOf(site, 'Workshop Switch').uplink ?? {}, { speed: 100 });
  if (site.number > 0) return;
  seedWifiTroubles(site);
  seedCableTroubles(site);
  seedAddressTroubles(site);
  seedBlocks(site);
  seedCrowd(site);
}

export function countRadioClients(site: Site): void {
  const keyOf = (mac: unknown, radio: unknown): string => `${textOf(mac)} ${textOf(radio)}`;
  const counts = countBy([...site.connections.values()], (each) => keyOf(each.ap_mac, each.radio));
  for (const device of site.rows('device')) {
    for (const stats of recordsIn(device.radio_table_stats) as Row[]) {
      stats.num_sta = counts[keyOf(device.mac, stats.radio)] ?? 0;
    }
  }
}

function seedOutages(site: Site, hoursAgo: readonly number[]): void {
  for (const hours of hoursAgo) {
    site.rows('system-log').push({
      id: site.newId(),
      key: 'NETWORK_WAN_FAILED_2',
      event: 'NETWORK_WAN_FAILED',
      category: 'INTERNET_AND_WAN',
      timestamp: (site.now - hours * HOUR) * 1000,
      status: 'NEW',
      severity: 'MEDIUM',
      title_raw: 'Internet Down',
      message_raw: '{WAN_NAME} was down for {DURATION}.',
      parameters: {
        WAN_ID: { id: 'WAN', name: 'WAN1' },
        WAN_NAME: { name: 'Internet 1' },
        DURATION: { name: `${hours + 1}m 12s` },
      },
    });
  }
}

function seedWifiTroubles(site: Site): void {
  // Someone set a wide channel between the usual ones, at full power.
  const [lobby, studio] = [deviceOf(site, 'Lobby AP'), deviceOf(site, 'Studio AP')];
  const lowBand = (table: unknown): Fields[] =>
    recordsIn(table).filter(({ radio }) => radio === 'ng');
  const set = (records: readonly Fields[], fields: Fields): void => {
    for (const record of records) Object.assign(record, fields);
  };
  set(lowBand(lobby.radio_table), { channel: 3, ht: '40', tx_power_mode: 'high' });
  set(lowBand(lobby.radio_table_stats), {
    channel: 3,
    bw: 40,
    tx_power: 23,
    cu_total: 82,
    cu_self_rx: 9,
    cu_self_tx: 12,
  });
  set(lowBand(lobby.vap_table), { channel: 3 });
  const near = [...site.connections.values()].filter(
    ({ ap_mac }) => ap_mac && ap_mac === lobby.mac,
  );
  set(lowBand(near), { channel: 3 });

  seedDrops(site, 'jonas-laptop', 7);
  const phone = clientOf(site, 'maya-phone');
  const home = site.find('device', phone?.ap_mac, 'mac');
  const other = home === studio ? lobby : studio;
  for (const turn of phone && home && other.mac ? range(14) : []) {
    const [from, to] = turn % 2 === 0 ? [other, home] : [home, other];
    logMove(site, phone ?? {}, 'ROAMED', 600 + turn * 70, { from, to });
  }
}

function seedCableTroubles(site: Site): void {
  Object.assign(portOf(site, 'Core Switch', 8), { speed: 100, rx_errors: 184_220 });
  Object.assign(connectionOf(site, 'priya-workstation'), { wired_rate_mbps: 100 });
  Object.assign(portOf(site, 'Core Switch', 9), { link_down_count: 612 });
  seedDrops(site, 'yard-camera', 9);
}

function seedAddressTroubles(site: Site): void {
  connectionOf(site, 'kitchen-speaker').ip = '169.254.18.7';
  connectionOf(site, 'laser-cutter').ip = connectionOf(site, 'workshop-plug').ip;
}

function seedBlocks(site: Site): void {
  Object.assign(site.find('user', 'courier-phone', 'hostname') ?? {}, { blocked: true });
  Object.assign(site.find('user', 'old-laptop', 'hostname') ?? {}, {
    last_seen: site.now - 9 * DAY,
    last_ip: '192.168.10.180',
    last_uplink_mac: deviceOf(site, 'Studio AP').mac,
    last_connection_network_id: site.idOf('networkconf', 'Staff'),
    wlanconf_id: site.idOf('wlanconf', 'Harbour'),
  });
  const visitor = clientOf(site, 'visitor-laptop');
  const pass = site.find('guest', visitor?.mac, 'mac');
  if (pass) site.remove('guest', pass);
  connectionOf(site, 'visitor-laptop').authorized = false;

  const tv = clientOf(site, 'meeting-room-tv');
  if (!tv) return;
  createRecord(site, 'qos-rules', {
    name: 'TV limit',
    enabled: true,
    objective: 'LIMIT',
    download_limit_kbps: 2000,
    download_burst: 'OFF',
    upload_burst: 'OFF',
    source: { matching_target: 'CLIENT', client_macs: [tv.mac] },
    destination: { matching_target: 'ANY', port_matching_type: 'ANY' },
    schedule: { mode: 'ALWAYS' },
  });
}

/** On a large site: a pool that is nearly used up, a full room, and people far from any access point. */
function seedCrowd(site: Site): void {
  const campus = site.find('networkconf', 'Campus', 'name');
  const crowd = [...site.connections.values()].filter(({ network }) => network === 'Campus');
  if (!campus) return;
  const last = Math.ceil((crowd.length + 20) * 1.02);
  campus.dhcpd_start = '10.64.1.1';
  campus.dhcpd_stop = `10.64.${1 + Math.floor(last / 250)}.${1 + (last % 250)}`;

  const wireless = crowd.filter(({ ap_mac }) => ap_mac);
  for (const connection of wireless.filter((_, index) => index % 70 === 69))
    weaken(connection, -84);
  const room = deviceOf(site, 'Floor 1 AP 1');
  const moved = room.mac ? wireless.filter(({ ap_mac }) => ap_mac !== room.mac).slice(0, 45) : [];
  for (const connection of moved) {
    const left = site.find('device', connection.ap_mac, 'mac') ?? {};
    left.num_sta = Number(left.num_sta) - 1;
    room.num_sta = Number(room.num_sta) + 1;
    const { bssid, channel } =
      recordsIn(room.vap_table).find(
        (vap) => vap.essid === connection.essid && vap.radio === connection.radio,
      ) ?? {};
    Object.assign(connection, {
      ap_mac: room.mac,
      last_uplink_mac: room.mac,
      last_uplink_name: room.name,
      bssid,
      channel,
    });
  }
}

function seedDrops(site: Site, hostname: string, count: number): void {
  const client = clientOf(site, hostname);
  if (!client) return;
  for (const back of range(count).map((index) => 900 + index * 2700)) {
    logMove(site, client, 'CONNECTED', back);
    logMove(site, client, 'DISCONNECTED', back + 20);
  }
  const since = site.now - 900;
  Object.assign(connectionOf(site, hostname), {
    uptime: 900,
    assoc_time: since,
    latest_assoc_time: since,
  });
}

function weaken(connection: Row, signal: number): void {
  Object.assign(connection, {
    signal,
    rssi: signal + 96,
    satisfaction: 54,
    tx_rate: 29_000,
    rx_rate: 17_000,
    tx_retries: Math.round(Number(connection.wifi_tx_attempts) * 0.38),
  });
}

function clientOf(site: Site, hostname: string): Row | undefined {
  const user = site.find('user', hostname, 'hostname');
  return user && site.withConnection(user);
}

function connectionOf(site: Site, hostname: string): Row {
  return site.connections.get(site.find('user', hostname, 'hostname')?.mac) ?? {};
}

function deviceOf(site: Site, name: string): Row {
  return site.find('device', name, 'name') ?? {};
}

function portOf(site: Site, name: string, index: number): Fields {
  return recordsIn(deviceOf(site, name).port_table)[index - 1] ?? {};
}
