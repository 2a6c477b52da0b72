import { type Fields, numberOf, recordsIn, textOf, ToolError } from '../../../../index.js';
import { type Edit, entryId, type Resource, type Site } from '../../core/index.js';
import { isLan, networks } from '../../networks/vlans/networks.js';
import { deviceCommand } from '../device-commands.js';
import { labelOf } from '../devices.js';
import { outageOf } from '../outage.js';
import { portOverrides } from './port-overrides.js';

export const PORT_ROW = [
  ...['device', 'port_idx', 'name', 'enable', 'up', 'speed', 'full_duplex', 'is_uplink'],
  ...['op_mode', 'stp_state', 'portconf_id', 'native_networkconf_id', 'poe_mode', 'poe_power'],
  ...['bytes', 'bytes-r', 'errors', 'dropped'].flatMap((name) => [`rx_${name}`, `tx_${name}`]),
  ...['device_mac', 'lldp.chassis_id', 'lldp.port_id'],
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

export async function lanId(site: Site, reference: string): Promise<unknown> {
  const network = await site.get(networks, reference);
  if (isLan(network)) return network._id;
  throw new ToolError(
    'invalid',
    `'${textOf(network.name)}' is no LAN or VLAN, so no port can carry it.`,
  );
}

export function portRows(device: Fields): Fields[] {
  const neighbors = recordsIn(device.lldp_table);
  return recordsIn(device.port_table)
    .filter(({ port_idx }) => port_idx)
    .map((port) => ({
      _id: entryId(device.mac, port.port_idx),
      device: labelOf(device),
      device_mac: device.mac,
      lldp: neighbors.find(({ local_port_idx }) => local_port_idx === port.port_idx),
      ...port,
    }));
}

function membersOf({ before, after, changes }: Edit): number[] {
  if (!changes('aggregate_members')) return [];
  const ports = [before?.aggregate_members, after?.aggregate_members].flat();
  return [...new Set(ports.flatMap((port) => numberOf(port) ?? []))];
}
