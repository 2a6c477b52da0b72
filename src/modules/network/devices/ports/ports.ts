import { omit, pick } from 'es-toolkit/object';
import { type Fields, numberOf, recordsIn, textOf } from '../../../../index.js';
import { type Edit, entryId, hasId, type Resource } from '../../core/index.js';
import { deviceCommand } from '../device-commands.js';
import { labelOf } from '../devices.js';
import { outageOf } from '../outage.js';
import { leaderOf, numberedPorts, overrideOf } from './port-modes.js';
import { portOverrides } from './port-overrides.js';
import { portProfiles } from './port-profiles.js';
import { taggingOf } from './tagged-vlans.js';

export const PORT_ROW = [
  ...['device', 'port_idx', 'name', 'enable', 'up', 'speed', 'full_duplex', 'is_uplink'],
  ...['connected', 'connected_count', 'native_network', 'vlan', 'tagged_networks', 'profile'],
  ...['op_mode', 'aggregated_by', 'aggregate_members', 'stp_state', 'poe_mode', 'poe_power'],
  ...['portconf_id', 'native_networkconf_id', 'tagged_vlan_mgmt', 'tagged_networkconf_ids'],
  ...['bytes', 'bytes-r', 'errors', 'dropped'].flatMap((name) => [`rx_${name}`, `tx_${name}`]),
  ...['device_mac', 'lldp.chassis_id', 'lldp.port_id'],
];

const LEADER_DECIDES = [
  ...['poe_mode', 'portconf_id', 'forward', 'native_networkconf_id'],
  ...['tagged_vlan_mgmt', 'excluded_networkconf_ids'],
];

export const powerCycle = deviceCommand(
  'power_cycle_port',
  'The power comes back by itself.',
  (site, { id, after }) => outageOf(site, id, numberOf(after?.port_idx)),
);

/** A port's override, judged together with the ports that it takes into an aggregate or lets go. */
export const portSettings: Resource = {
  ...portOverrides,
  type: 'port_settings',
  tools: { update: 'update_switch_port' },
  // `portOverrides` already reports these as uses of a network or profile.
  refs: undefined,
  looseRefs: undefined,
  validate: async ({ site, after, changes }) => {
    for (const [field, target] of Object.entries(portOverrides.refs ?? {})) {
      if (after[field] && changes(field)) await site.get(target, textOf(after[field]));
    }
  },
  impact: async (edit) => {
    const impacts = await Promise.all([
      portOverrides.impact?.(edit),
      ...membersOf(edit).map((port) => outageOf(edit.site, textOf(edit.after?.parent_id), port)),
    ]);
    return {
      clients: impacts.flatMap((impact) => impact?.clients ?? []),
      references: impacts.flatMap((impact) => impact?.references ?? []),
      cutsOffServer: impacts.find((impact) => impact?.cutsOffServer)?.cutsOffServer,
    };
  },
};

/** A device's ports. A member of an aggregate shows its leader in place of settings. */
export function portRows(device: Fields, profiles: Fields[], lans: Fields[]): Fields[] {
  const neighbors = recordsIn(device.lldp_table);
  const withSettings = (port: Fields): Fields => {
    const leader = leaderOf(device, port);
    if (leader) return { ...omit(port, LEADER_DECIDES), aggregated_by: leader };
    const own = { ...port, ...overrideOf(device, port.port_idx) };
    const vlans = profiles.find((profile) => hasId(portProfiles, profile, own.portconf_id)) ?? own;
    return {
      ...omit(port, ['aggregated_by']),
      ...pick(own, ['aggregate_members']),
      ...pick(vlans, ['native_networkconf_id']),
      ...taggingOf(vlans, lans),
    };
  };
  return numberedPorts(device).map((port) => ({
    _id: entryId(device.mac, port.port_idx),
    device: labelOf(device),
    device_mac: device.mac,
    lldp: neighbors.find(({ local_port_idx }) => local_port_idx === port.port_idx),
    ...withSettings(port),
  }));
}

function membersOf({ before, after, changes }: Edit): number[] {
  if (!changes('aggregate_members')) return [];
  const ports = [before?.aggregate_members, after?.aggregate_members].flat();
  return [...new Set(ports.flatMap((port) => numberOf(port) ?? []))];
}
