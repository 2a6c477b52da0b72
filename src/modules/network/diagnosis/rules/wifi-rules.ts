import { groupBy, minBy, sortBy } from 'es-toolkit/array';
import { type Fields, numberOf, textOf } from '../../../../index.js';
import { clients } from '../../clients/clients.js';
import { nameOf } from '../../core/index.js';
import { labelOf } from '../../devices/devices.js';
import type { RadioState } from '../../wifi/radios/radio-state.js';
import { fewOf, mergeFindings } from './findings.js';
import { changeRadio, type Radio, radiosOf, spectrumOf } from './radios.js';
import type { Finding, Rule } from './rule.js';
import { THRESHOLDS } from './thresholds.js';

/** The 2.4 GHz channels that do not overlap and that every country allows. */
const CLEAR_CHANNELS = [1, 6, 11];

const hearsOthers = (radio: Radio): boolean =>
  (radio.interference_pct ?? 0) >= THRESHOLDS.interference_pct;

export function judgeChannelLoad(radio: Radio): Finding[] {
  const { label, channel_in_use, channel_busy_pct: busy, interference_pct: others } = radio;
  if (busy === null || busy < THRESHOLDS.channel_busy_pct) return [];
  const isOwn = others !== null && others < busy / 2;
  const share = others === null ? '' : `, ${others}% with others' signals`;
  return [
    {
      severity: 'warning',
      subject: labelOf(radio.device),
      facts: [`${label}: channel ${channel_in_use} is ${busy}% busy${share}`],
      inferred: isOwn
        ? "The radio's own clients fill the channel. Look for a heavy user."
        : 'Clients wait for their turn on the channel. Choose a quieter one with set_radio_channel.',
      next: [{ tool: isOwn ? 'list_top_talkers' : 'list_neighbor_aps' }],
    },
  ];
}

export function judgeClientCount({ label, device, client_count }: Radio): Finding[] {
  if ((client_count ?? 0) < THRESHOLDS.clients_per_radio) return [];
  return [
    {
      severity: 'warning',
      subject: labelOf(device),
      facts: [`${label} serves ${client_count} clients`],
      inferred:
        'Too many clients share one radio. Add an access point nearby, or wire what can be.',
      next: [{ tool: 'get_device_radios', args: { device_mac: device.mac } }],
    },
  ];
}

/** Radios on different 2.4 GHz channels that overlap cannot take turns, and garble each other. */
function judgeAdjacent(radios: readonly Radio[]): Finding[] {
  const low = radios.filter(({ band, channel_in_use }) => band === 'ng' && channel_in_use);
  const byChannel = Object.values(groupBy(low, (radio) => radio.channel_in_use ?? 0));
  const distance = (radio: Radio, channel: number | null = 0): number =>
    Math.abs((radio.channel_in_use ?? 0) - (channel ?? 0));
  const quietest = minBy(
    CLEAR_CHANNELS,
    (channel) => low.filter((radio) => distance(radio, channel) < 4).length,
  );
  return low
    .filter(({ channel_in_use }) => !CLEAR_CHANNELS.includes(channel_in_use ?? 0))
    .flatMap((radio): Finding[] => {
      const other = byChannel
        .flatMap((group) => group.slice(0, 1))
        .find((each) => each.channel_in_use !== radio.channel_in_use && overlap(radio, each));
      if (!other) return [];
      return [
        {
          // The two may be too far apart to hear each other.
          severity: hearsOthers(radio) ? 'warning' : 'info',
          subject: labelOf(radio.device),
          facts: [
            `${radio.label} on channel ${radio.channel_in_use} overlaps ${labelOf(other.device)} on ${other.channel_in_use}`,
          ],
          inferred: 'On 2.4 GHz, keep to channels 1, 6 and 11.',
          next: [changeRadio('set_radio_channel', radio, { channel: String(quietest) })],
        },
      ];
    });
}

/** Any large site uses a channel more than once. It counts only where each radio hears much else. */
function judgeShared(radios: readonly Radio[]): Finding[] {
  const disturbed = radios.filter((radio) => radio.channel_in_use && hearsOthers(radio));
  const groups: Radio[][] = [];
  for (const radio of sortBy(disturbed, [(each) => -(each.width_in_use_mhz ?? 0)])) {
    const group = groups.find(([widest]) => widest && sharesChannel(widest, radio));
    if (group) group.push(radio);
    else groups.push([radio]);
  }
  return groups.flatMap((group): Finding[] => {
    const [, second] = group;
    if (!second) return [];
    const named = group.map(
      ({ label, channel_in_use, interference_pct }) =>
        `${label} (channel ${channel_in_use}, ${interference_pct}% interference)`,
    );
    const isBusy = group.some((radio) => judgeChannelLoad(radio).length > 0);
    return [
      {
        severity: isBusy ? 'warning' : 'info',
        subject: labelOf(second.device),
        facts: [`${fewOf(named)} share a channel`],
        inferred: 'Access points that hear each other need different or narrower channels.',
        next: [{ tool: 'get_device_radios', args: { device_mac: second.device.mac } }],
      },
    ];
  });
}

function overlap(one: Radio, other: Radio): boolean {
  const [[start, end], [otherStart, otherEnd]] = [spectrumOf(one), spectrumOf(other)];
  return one.band === other.band && start < otherEnd && otherStart < end;
}

function sharesChannel(one: Radio, other: Radio): boolean {
  return overlap(one, other) && (one.band !== 'ng' || one.channel_in_use === other.channel_in_use);
}

function judgeWidths(radios: readonly Radio[]): Finding[] {
  const widerThan = (mhz: number, wanted: string): Radio[] =>
    radios.filter(({ band, width_in_use_mhz }) => band === wanted && (width_in_use_mhz ?? 0) > mhz);
  const narrow = (wide: Radio[], width_mhz: number, inferred: string): Finding[] =>
    wide.map((radio) => ({
      severity: hearsOthers(radio) ? 'warning' : 'info',
      subject: labelOf(radio.device),
      facts: [`${radio.label} is ${radio.width_in_use_mhz} MHz wide`],
      inferred,
      next: [changeRadio('set_radio_channel', radio, { width_mhz })],
    }));
  const wide = widerThan(80, 'na');
  return [
    ...narrow(widerThan(20, 'ng'), 20, '40 MHz takes most of the 2.4 GHz band. Use 20.'),
    ...narrow(
      wide.length >= THRESHOLDS.wide_5ghz_radios ? wide : [],
      80,
      '5 GHz has too few channels of that width for these access points. Use 80 or 40 MHz.',
    ),
  ];
}

/** Only power that someone set is judged: `auto` differs by model and country. */
function judgePower(radios: readonly Radio[]): Finding[] {
  const fast = new Map(radios.filter(({ band }) => band === 'na').map((one) => [one.device, one]));
  const isSet = ({ settings }: Radio): boolean => (settings.tx_power_mode ?? 'auto') !== 'auto';
  return radios.flatMap((slow): Finding[] => {
    const other = slow.band === 'ng' ? fast.get(slow.device) : undefined;
    if (!other || !(isSet(slow) || isSet(other))) return [];
    const [loud, quiet] = [slow.tx_power_in_use_dbm, other.tx_power_in_use_dbm];
    if (!loud || !quiet || loud - quiet < THRESHOLDS.power_gap_db) return [];
    const isTurnedDown = isSet(other) && other.settings.tx_power_mode !== 'high';
    return [
      {
        severity: 'info',
        subject: labelOf(slow.device),
        facts: [`${slow.label} sends at ${loud} dBm, and 5 GHz at ${quiet} dBm`],
        inferred: 'Clients may stay on the slower 2.4 GHz. It should be the quieter band.',
        next: [
          isTurnedDown
            ? changeRadio('set_radio_tx_power', other, { mode: 'auto' })
            : changeRadio('set_radio_tx_power', slow, { mode: 'medium' }),
        ],
      },
    ];
  });
}

function radioRule(
  id: string,
  needed: keyof RadioState,
  limitation: string,
  judge: (radios: Radio[]) => Finding[],
): Rule {
  return {
    id,
    source: 'radios',
    confidence: 'medium',
    limitation,
    find: (devices) => mergeFindings(judge(radiosOf(devices))),
    blindTo: (devices) =>
      fewOf(radiosOf(devices).flatMap((radio) => (radio[needed] === null ? radio.label : []))) ||
      undefined,
  };
}

/** A signal of 0 stands for none measured. */
export function signalOf({ is_wired, signal }: Fields): number | undefined {
  return (!is_wired && numberOf(signal)) || undefined;
}

function weakest(connected: readonly Fields[], floor: number): Fields[] {
  const weak = connected.filter((client) => (signalOf(client) ?? 0) < floor);
  return sortBy(weak, [(client) => signalOf(client)]);
}

const withSignal = (client: Fields): string =>
  `${nameOf(clients, client)} (${signalOf(client)} dBm)`;

export const WIFI_RULES: readonly Rule[] = [
  {
    id: 'wifi.weak_signal_clients',
    source: 'clients',
    confidence: 'medium',
    limitation: 'Clients that are leaving look the same.',
    find(connected, { devices = [] }) {
      const { weak_signal_dbm: floor, weak_signal_clients, weak_signal_share_pct } = THRESHOLDS;
      const wireless = connected.filter(({ is_wired, ap_mac }) => !is_wired && ap_mac);
      return Object.entries(groupBy(wireless, ({ ap_mac }) => textOf(ap_mac))).flatMap(
        ([mac, all]): Finding[] => {
          const weak = weakest(all, floor);
          const enough = Math.max(weak_signal_clients, (all.length * weak_signal_share_pct) / 100);
          if (weak.length < enough) return [];
          return [
            {
              severity: 'warning',
              subject: labelOf(devices.find((device) => device.mac === mac) ?? { mac }),
              facts: [
                `${weak.length} clients are below ${floor} dBm: ${fewOf(weak.map(withSignal))}`,
              ],
              inferred: 'Coverage is poor here, or clients cling to a distant access point.',
              next: [{ tool: 'get_device_radios', args: { device_mac: mac } }],
            },
          ];
        },
      );
    },
  },
  {
    id: 'wifi.very_weak_clients',
    source: 'clients',
    confidence: 'medium',
    limitation: 'Clients that are leaving look the same.',
    find: (connected) =>
      mergeFindings(
        weakest(connected, THRESHOLDS.very_weak_signal_dbm).map((client) => ({
          severity: 'info',
          subject: nameOf(clients, client),
          facts: [withSignal(client)],
          inferred: 'A connection this weak barely works.',
          next: [{ tool: 'diagnose_client', args: { client: client.mac } }],
        })),
      ),
  },
  radioRule(
    'wifi.busy_channel',
    'channel_busy_pct',
    'One sample, which may be a short peak.',
    (radios) =>
      sortBy(radios, [(radio) => -(radio.channel_busy_pct ?? 0)]).flatMap(judgeChannelLoad),
  ),
  radioRule(
    'wifi.overlapping_channels',
    'channel_in_use',
    'The distance between access points is not known.',
    (radios) => [...judgeAdjacent(radios), ...judgeShared(radios)],
  ),
  radioRule('wifi.overloaded', 'client_count', 'Idle clients cost little.', (radios) =>
    sortBy(radios, [(radio) => -(radio.client_count ?? 0)]).flatMap(judgeClientCount),
  ),
  radioRule(
    'wifi.channel_width',
    'width_in_use_mhz',
    'Harmless far from other Wi-Fi.',
    judgeWidths,
  ),
  radioRule('wifi.power', 'tx_power_in_use_dbm', 'It may be meant to reach far.', judgePower),
];
