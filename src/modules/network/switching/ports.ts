import { type Fields, numberOf, recordsIn, textOf, ToolError } from '../../../index.js';
import { type Edit, entryId, type Resource, type Site } from '../core/index.js';
import { deviceCommand } from '../devices/device-commands.js';
import { labelOf } from '../devices/devices.js';
import { outageOf } from '../devices/outage.js';
import { portOf, portOverrides } from '../devices/port-overrides.js';
import { isLan, networks } from '../vlans/networks.js';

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

/** The fields that make a port a mirror, an aggregate or, with 0 or no ports, an ordinary one. */
export function modeFields(
  device: Fields,
  index: number,
  mirrored: number | undefined,
  partners: readonly number[] | undefined,
): Fields {
  const others = [...new Set([mirrored || [], partners ?? []].flat())];
  if (mirrored && partners?.length) {
    throw new ToolError('invalid', 'A port can mirror or aggregate, not both.');
  }
  if (others.length === 0) return endOfMode(device, index, { mirrored, partners });
  if (others.includes(index)) {
    throw new ToolError('invalid', `Name ports other than port ${index} itself.`);
  }
  for (const other of others) portOf(device, other);
  const members = mirrored ? [index] : [index, ...others].sort((a, b) => a - b);
  refuseTaken(device, index, members);
  return mirrored
    ? { op_mode: 'mirror', mirror_port_idx: mirrored, aggregate_members: null }
    : { op_mode: 'aggregate', aggregate_members: members, mirror_port_idx: null };
}

/** Ending a mirror must not break up an aggregate, nor the other way round. */
function endOfMode(device: Fields, index: number, asked: Fields): Fields {
  const { op_mode } = recordsIn(device.port_overrides).find((it) => it.port_idx === index) ?? {};
  if (op_mode === 'mirror' && asked.mirrored === 0) {
    return { op_mode: 'switch', mirror_port_idx: null };
  }
  if (op_mode === 'aggregate' && asked.partners) {
    return { op_mode: 'switch', aggregate_members: null, aggregate_num_ports: null };
  }
  if (asked.mirrored === undefined && !asked.partners) return {};
  throw new ToolError('conflict', `Port ${index} leads no such mirror or aggregate to end.`);
}

function refuseTaken(device: Fields, index: number, members: readonly number[]): void {
  for (const entry of recordsIn(device.port_overrides)) {
    if (entry.port_idx === index || (entry.op_mode ?? 'switch') === 'switch') continue;
    const taken = [entry.port_idx, entry.aggregate_members].flat().map(numberOf);
    const clash = members.find((port) => taken.includes(port));
    if (clash === undefined) continue;
    const use = `the ${textOf(entry.op_mode)} on port ${textOf(entry.port_idx)}`;
    throw new ToolError('conflict', `Port ${clash} belongs to ${use}. End that first.`);
  }
}

function membersOf({ before, after, changes }: Edit): number[] {
  if (!changes('aggregate_members')) return [];
  const ports = [before?.aggregate_members, after?.aggregate_members].flat();
  return [...new Set(ports.flatMap((port) => numberOf(port) ?? []))];
}
