import { type Fields, textOf } from '../../../common/json.js';
import type { Site } from '../site.js';

type Move = 'CONNECTED' | 'DISCONNECTED' | 'ROAMED';

const OLD_NAMES = { CONNECTED: 'Connected', DISCONNECTED: 'Disconnected', ROAMED: 'Roam' };

/** Enters a client's coming, going or roaming in the system log, and in the events before it. */
export function logMove(
  site: Site,
  client: Fields,
  move: Move,
  secondsAgo: number,
  { from, to }: { from?: Fields; to?: Fields } = {},
): void {
  const { mac, is_wired, signal } = client;
  const device = to ?? site.find('device', client.ap_mac ?? client.sw_mac, 'mac');
  const timestamp = (site.now - secondsAgo) * 1000;
  const event =
    move === 'ROAMED' ? 'CLIENT_ROAMED' : `CLIENT_${move}_${is_wired ? 'WIRED' : 'WIRELESS'}`;
  const slot = (record?: Fields): Fields => ({
    id: record?.mac,
    name: record?.name ?? record?.hostname,
  });
  const verb = { CONNECTED: 'joined', DISCONNECTED: 'left', ROAMED: 'roamed' }[move];
  site.rows('system-log').push({
    id: site.newId(),
    key: `${event}_2`,
    event,
    category: 'CLIENT_DEVICES',
    timestamp,
    status: 'NEW',
    severity: 'LOW',
    title_raw: `${is_wired ? 'Wired' : 'WiFi'} Client ${from ? 'Roamed' : OLD_NAMES[move]}`,
    message_raw: from
      ? '{CLIENT} roamed from {DEVICE_FROM} to {DEVICE_TO}.'
      : `{CLIENT} ${verb} {DEVICE}.`,
    parameters: {
      CLIENT: slot(client),
      ...(from ? { DEVICE_FROM: slot(from), DEVICE_TO: slot(device) } : { DEVICE: slot(device) }),
      ...(!is_wired && { SIGNAL_STRENGTH: { name: textOf(signal) } }),
    },
  });
  site.rows('event').push({
    _id: site.newId(),
    site_id: site.id,
    time: timestamp,
    datetime: new Date(timestamp).toISOString(),
    key: `EVT_${is_wired ? 'L' : 'W'}U_${OLD_NAMES[move]}`,
    subsystem: is_wired ? 'lan' : 'wlan',
    user: mac,
    ...(from ? { ap_from: from.mac, ap_to: device?.mac } : !is_wired && { ap: device?.mac }),
    msg: `User[${textOf(mac)}] ${verb}`,
  });
}
