import { type Fields, numberOf, recordsIn, textOf, ToolError } from '../../../../index.js';
import { portOf } from './port-overrides.js';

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
