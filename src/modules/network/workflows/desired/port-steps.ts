import { omit, pick } from 'es-toolkit/object';
import {
  type Fields,
  numberOf,
  recordsIn,
  type Step,
  textOf,
  ToolError,
} from '../../../../index.js';
import { revision, type Site } from '../../core/index.js';
import { findAdopted, labelOf } from '../../devices/devices.js';
import { portOverrides } from '../../devices/ports/port-overrides.js';
import { portSettings } from '../../devices/ports/ports.js';
import { isShut } from '../../devices/ports/port-shutdown.js';

const STATE = ['poe_mode', 'portconf_id'];
/** Shutting a port, or opening it again, takes all of these in one write. */
const ADMISSION = [
  ...['forward', 'native_networkconf_id', 'tagged_vlan_mgmt', 'excluded_networkconf_ids'],
  ...['voice_networkconf_id', 'port_security_enabled', 'port_security_mac_address'],
];

/** A port's fields belong to two tools, so each part of a patch is a step in its tool's name. */
export async function portSteps(site: Site, current: Fields, patch: Fields): Promise<Step[]> {
  const device = await findAdopted(site, textOf(current.parent_id));
  const name = `${labelOf(device)} port ${textOf(current.port_idx)}`;
  const port = recordsIn(device.port_table).find(
    ({ port_idx }) => numberOf(port_idx) === numberOf(current.port_idx),
  );
  if (port?.port_poe === false && patch.poe_mode && patch.poe_mode !== 'off') {
    throw new ToolError('invalid', `${name} cannot supply PoE.`);
  }
  const togglesPort = isShut(current) || isShut({ ...current, ...patch });
  const state = togglesPort ? [...STATE, ...ADMISSION] : STATE;
  const parts = [
    [portOverrides, pick(patch, state)],
    [portSettings, omit(patch, state)],
  ] as const;
  return parts
    .filter(([, fields]) => Object.keys(fields).length > 0)
    .map(([{ tools }, fields]) => ({
      ...revision(portOverrides, current, fields, { tool: tools.update }),
      name,
    }));
}
