import { pick } from 'es-toolkit/object';
import { type Fields, recordsIn, textOf } from '../../../../index.js';
import { type Collection, entries, type Resource, viewed } from '../../core/index.js';
import { devices } from '../devices.js';
import { outageOf } from '../outage.js';

export const SWITCH_FIELDS = [
  'stp_version',
  'stp_priority',
  'jumboframe_enabled',
  'flowctrl_enabled',
];

export const deviceSettings: Resource = {
  type: 'device_settings',
  noun: 'device',
  listTool: 'list_devices',
  // An undo cannot take `led_override` away again, so a device without one reads as `default`.
  at: viewed(devices.at, (device) => ({
    led_override: 'default',
    ...pick(device, ['_id', 'mac', 'name', 'led_override', 'disabled', ...SWITCH_FIELDS]),
  })),
  idKey: 'mac',
  tools: { update: 'update_device_settings' },
  summary: ['mac', 'name'],
  impact: ({ site, after = {}, changes }) =>
    (after.disabled && changes('disabled')) || changes('stp_version', 'stp_priority')
      ? outageOf(site, textOf(after.mac))
      : {},
};

/** An outlet without an override reads as its live state, which is what an undo writes back. */
const withEveryOutlet: Collection = viewed(devices.at, (device) => {
  const stored = recordsIn(device.outlet_overrides);
  const live = recordsIn(device.outlet_table)
    .filter(({ index }) => !stored.some((entry) => entry.index === index))
    .map((outlet) => pick(outlet, ['index', 'name', 'relay_state', 'cycle_enabled']));
  return { _id: device._id, mac: device.mac, outlet_overrides: [...stored, ...live] };
});

export const outlets: Resource = {
  type: 'outlet',
  noun: 'outlet',
  at: entries(withEveryOutlet, 'outlet_overrides', 'index'),
  tools: { update: 'set_outlet' },
  summary: ['index', 'name', 'relay_state'],
  impact: ({ after, changes }) => ({
    cutsOffServer:
      !after?.relay_state && changes('relay_state')
        ? 'The console cannot tell what is plugged in there: it may be this server or its network.'
        : undefined,
  }),
};

export function outletRows(device: Fields): Fields[] {
  return recordsIn(device.outlet_table).map((outlet) => ({
    device: device.name,
    device_mac: device.mac,
    ...outlet,
  }));
}
