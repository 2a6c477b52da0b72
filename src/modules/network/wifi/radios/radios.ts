import { pick } from 'es-toolkit/object';
import {
  type Fields,
  fieldsIn,
  type Impact,
  numberOf,
  recordsIn,
  textOf,
  ToolError,
} from '../../../../index.js';
import {
  clientImpact,
  type Edit,
  entries,
  pathsThrough,
  type Resource,
  viewed,
} from '../../core/index.js';
import { devices, labelOf } from '../../devices/devices.js';

/** The console's name for each radio, and its band. */
export const BANDS: Readonly<Record<string, string>> = { ng: '2g', na: '5g', '6e': '6g' };

const SHOWN = [
  'channel',
  'ht',
  'tx_power_mode',
  'tx_power',
  'min_rssi_enabled',
  'min_rssi',
  'min_txpower',
  'max_txpower',
];

export const radios: Resource = {
  type: 'radio',
  noun: 'radio',
  at: viewed(entries(devices.at, 'radio_table', 'radio'), normalised),
  tools: {},
  summary: ['radio', ...SHOWN],
  nameOf: ({ parent_id, radio }) => `${textOf(parent_id)} ${textOf(radio)}`,
  impact,
};

export function showRadio(entry: Fields): Fields {
  const { radio } = entry;
  const unset = Object.fromEntries(SHOWN.map((field) => [field, null]));
  const band = BANDS[textOf(radio)] ?? radio;
  return { radio, band, ...unset, ...pick(normalised(entry), SHOWN) };
}

/** A device's entry for a band, which may be named either way. */
export function radioOf(device: Fields, band: string): Fields {
  const all = recordsIn(device.radio_table).map(showRadio);
  const [radio, second] = all.filter((entry) => entry.radio === band || entry.band === band);
  if (radio && !second) return radio;
  const name = labelOf(device);
  if (second) {
    const advice = 'A band cannot tell them apart, so set them on the console';
    throw new ToolError('unsupported', `'${name}' has two ${band} radios. ${advice}.`);
  }
  const has = all.map((entry) => textOf(entry.band)).join(', ') || 'none';
  throw new ToolError('not_found', `'${name}' has no ${band} radio. It has: ${has}.`);
}

/** Firmwares store these as text or as numbers, and that must not pass for another value. */
function normalised(entry: Fields): Fields {
  const numbers = ['channel', 'tx_power', 'min_rssi']
    .filter((field) => field in entry)
    .map((field) => [field, numberOf(entry[field]) ?? entry[field]] as const);
  return { ...entry, ...Object.fromEntries(numbers), ...(!!entry.ht && { ht: textOf(entry.ht) }) };
}

/** A radio restarts with each new setting, and so does a mesh link that runs over it. */
async function impact({ site, after = {}, changes }: Edit): Promise<Impact> {
  if (!changes(...SHOWN)) return {};
  const { parent_id: mac, radio } = after;
  const all = await site.list(devices);
  const meshed = all
    .filter((device) => {
      const { type, uplink_mac, radio: used = radio } = fieldsIn(device.uplink);
      return type === 'wireless' && used === radio && [device.mac, uplink_mac].includes(mac);
    })
    .map((device) => device.mac);
  const pathFrom = pathsThrough(all);
  return clientImpact(
    site,
    (client) =>
      (client.ap_mac === mac && client.radio === radio) ||
      pathFrom(client).some((hop) => meshed.includes(hop.mac)),
    'This server reaches the console over this radio.',
  );
}
