import { range } from 'es-toolkit/math';
import { recordsIn, textOf } from '../../../common/json.js';
import type { Row } from '../../simulated-app.js';
import { type Command, deviceWith } from '../command.js';
import { macAt, spread } from '../seed/values.js';
import type { ClassicRoute } from '../site-routes.js';
import type { Site } from '../site.js';

const CHANNELS: Record<string, number[]> = {
  ng: range(1, 12),
  na: [...range(36, 65, 4), ...range(100, 145, 4), ...range(149, 166, 4)],
  '6e': range(1, 234, 4),
};

/** Name, band, channel and security. */
const NEIGHBORS = [
  ['Dockside Cafe', 'ng', 6, 'Open'],
  ['Sailmakers', 'ng', 1, 'WPA2-Personal (AES/CCMP)'],
  ['Sailmakers', 'na', 36, 'WPA2-Personal (AES/CCMP)'],
  ['', 'ng', 11, 'WPA2-Personal (AES/CCMP)'],
] as const;

/** Each access point reports each neighbour, and each floor has neighbours of its own. */
function sightings(site: Site): Row[] {
  const accessPoints = site.rows('device').filter((device) => device.radio_table);
  return accessPoints.flatMap(({ mac }, index) =>
    NEIGHBORS.map(([essid, radio, channel, security], slot) => ({
      _id: `${textOf(mac)}-${slot}`,
      ap_mac: mac,
      bssid: macAt(site, 3, Math.floor(index / 3) * NEIGHBORS.length + slot),
      essid,
      radio,
      band: radio,
      channel,
      bw: radio === 'ng' ? 20 : 80,
      security,
      signal: spread(index * 5 + slot + 1, -90, -55),
      is_rogue: false,
      last_seen: site.now,
    })),
  );
}

export const scanCommand: Command = (site, { mac }) => {
  const scans = recordsIn(deviceWith(site, mac).radio_table).map(({ radio }) => ({
    radio,
    spectrum_table_time: Date.now(),
    spectrum_table: CHANNELS[textOf(radio)]?.map((channel) => ({
      channel,
      width: 20,
      utilization: spread(channel, 0, 60),
      interference: spread(channel + 1, -96, -70),
    })),
  }));
  site.rows('spectrum-scan').unshift({ mac, spectrum_scanning: false, scans });
  return [];
};

export const radioRoutes: ClassicRoute[] = [
  ['READ', 'stat/rogueap', sightings],
  [
    'GET',
    'stat/spectrum-scan/:mac',
    (site, { params: { mac } }) => [
      site.find('spectrum-scan', mac, 'mac') ?? { mac, spectrum_scanning: false, scans: [] },
    ],
  ],
  [
    'GET',
    'stat/current-channel',
    () => [
      {
        key: 'US',
        name: 'United States',
        code: '840',
        ...Object.fromEntries(Object.entries(CHANNELS).map(([it, all]) => [`channels_${it}`, all])),
      },
    ],
  ],
];
