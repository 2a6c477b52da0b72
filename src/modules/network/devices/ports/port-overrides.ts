import { mapValues, omit } from 'es-toolkit/object';
import {
  type Fields,
  type Impact,
  numberOf,
  recordsIn,
  type Step,
  type StepOptions,
  textOf,
  ToolError,
} from '../../../../index.js';
import {
  changesMoreThan,
  type Collection,
  type Edit,
  entries,
  entryId,
  formats,
  type Resource,
  revision,
  type Site,
  viewed,
} from '../../core/index.js';
import { admitsNobody } from '../../model/index.js';
import { networks } from '../../networks/vlans/networks.js';
import { devices, labelOf } from '../devices.js';
import { outageOf } from '../outage.js';
import { numberedPorts, portToChange } from './port-modes.js';
import { portProfiles } from './port-profiles.js';

/** The tools say `passive24v`; consoles know it only as `pasv24`. */
const poeMode: formats.Format<string> = (value, field) =>
  formats.lowerCase(value, field).replace('passive24v', 'pasv24');

/** A port at its defaults reads as a bare entry, so each edit is an update that undoes by field. */
const withEveryPort: Collection = {
  ...viewed(devices.at, (device) => {
    const stored = recordsIn(device.port_overrides);
    const bare = numberedPorts(device)
      .filter(({ port_idx }) => !stored.some((entry) => entry.port_idx === port_idx))
      .map(({ port_idx }) => ({ port_idx }));
    return { _id: device._id, mac: device.mac, port_overrides: [...stored, ...bare] };
  }),
  update: (site, device, { port_overrides }) =>
    devices.at.update(site, device, {
      port_overrides: recordsIn(port_overrides).filter((entry) => Object.keys(entry).length > 1),
    }),
};

export const portOverrides: Resource = {
  type: 'port_override',
  noun: 'switch port',
  at: entries(withEveryPort, 'port_overrides', 'port_idx'),
  tools: { update: 'set_port_state' },
  listTool: 'list_switch_ports',
  summary: ['port_idx', 'name', 'portconf_id', 'poe_mode'],
  nameOf: (entry) => `${textOf(entry.parent_id)} port ${textOf(entry.port_idx)}`,
  formats: { poe_mode: poeMode },
  refs: { portconf_id: portProfiles, native_networkconf_id: networks },
  looseRefs: { excluded_networkconf_ids: networks },
  impact,
};

/** The step that changes these fields of one port. */
export async function portStep(
  site: Site,
  device: Fields,
  index: number,
  patch: Fields,
  options?: StepOptions,
): Promise<Step> {
  const name = `${labelOf(device)} port ${index}`;
  const { port_poe } = portToChange(device, index);
  if (patch.poe_mode && port_poe === false) {
    throw new ToolError('invalid', `${name} cannot supply PoE.`);
  }
  const step = await site.updateStep(portOverrides, entryId(device.mac, index), patch, options);
  return { ...step, name };
}

/** The console refuses an aggregate while one of its further members has settings of its own. */
export async function memberResets(
  site: Site,
  device: Fields,
  partners: readonly number[],
  options: StepOptions,
): Promise<Step[]> {
  const resets: Step[] = [];
  for (const index of new Set(partners)) {
    const current = await site.get(portOverrides, entryId(device.mac, index));
    const patch = mapValues(omit(current, ['_id', 'parent_id', 'port_idx']), () => null);
    if (Object.keys(patch).length === 0) continue;
    const name = `${labelOf(device)} port ${index}`;
    resets.push({ ...revision(portOverrides, current, patch, options), name });
  }
  return resets;
}

async function impact(edit: Edit): Promise<Impact> {
  const { site, before = {}, after = {} } = edit;
  if (admitsNobody(before)) return {};
  const harmless = after.poe_mode === 'auto' ? ['name', 'poe_mode'] : ['name'];
  if (!changesMoreThan(edit, ...harmless)) return {};
  return outageOf(site, textOf(after.parent_id), numberOf(after.port_idx));
}
