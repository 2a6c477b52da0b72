import { type Fields, itemsIn, numberOf, recordsIn, textOf, ToolError } from '../../../../index.js';
import { labelOf } from '../devices.js';

/** The entries of a device's `port_table` that have a port's number. */
export function numberedPorts(device: Fields): Fields[] {
  return recordsIn(device.port_table).filter(({ port_idx }) => port_idx);
}

/** The settings that a port has of its own. */
export function overrideOf(device: Fields, index: unknown): Fields {
  return recordsIn(device.port_overrides).find(({ port_idx }) => port_idx === index) ?? {};
}

/** A device's entry in `port_table`, which holds the port's state and counters. */
function portOf(device: Fields, index: number): Fields {
  const ports = numberedPorts(device);
  const port = ports.find(({ port_idx }) => numberOf(port_idx) === index);
  if (port) return port;
  const has = ports.map(({ port_idx }) => textOf(port_idx)).join(', ') || 'none';
  throw new ToolError('not_found', `'${labelOf(device)}' has no port ${index}. It has: ${has}.`);
}

/** The port that leads the link aggregate of which this one is a further member. */
export function leaderOf(device: Fields, { port_idx, aggregated_by }: Fields): number | undefined {
  // The table follows an override only once the switch has been provisioned.
  const override = recordsIn(device.port_overrides).find(
    ({ op_mode, aggregate_members }) =>
      op_mode === 'aggregate' && itemsIn(aggregate_members).includes(port_idx),
  );
  const leader = numberOf(override?.port_idx ?? (aggregated_by || undefined));
  return leader === port_idx ? undefined : leader;
}

/** As `portOf`, for a change: a member of an aggregate has no settings or power of its own. */
export function portToChange(device: Fields, index: number): Fields {
  const port = portOf(device, index);
  const leader = leaderOf(device, port);
  if (leader === undefined) return port;
  const problem = `Port ${index} of '${labelOf(device)}' is a member of a link aggregate`;
  throw new ToolError('conflict', `${problem}. Use port ${leader}, which leads it.`);
}

interface ModeRequest {
  /** 0 ends a mirror. */
  readonly mirrored?: number;
  readonly partners?: readonly number[];
  readonly endAggregate?: boolean;
}

/** The fields that make a port a mirror, an aggregate or an ordinary one again. */
export function modeFields(device: Fields, index: number, asked: ModeRequest): Fields {
  const { mirrored, partners = [], endAggregate } = asked;
  const others = [...new Set([mirrored || [], partners].flat())];
  if (mirrored && partners.length > 0) {
    throw new ToolError('invalid', 'A port can mirror or aggregate, not both.');
  }
  if (others.length === 0) return endOfMode(device, index, asked);
  if (endAggregate && !mirrored) {
    throw new ToolError('invalid', 'Give aggregate_with or clear the aggregate, not both.');
  }
  if (others.includes(index)) {
    throw new ToolError('invalid', `Name ports other than port ${index} itself.`);
  }
  const members = mirrored ? [index] : [index, ...others].sort((a, b) => a - b);
  for (const other of others) portOf(device, other);
  refuseTaken(device, index, members);
  return mirrored
    ? { op_mode: 'mirror', mirror_port_idx: mirrored, aggregate_members: null }
    : { op_mode: 'aggregate', aggregate_members: members, mirror_port_idx: null };
}

/** Ending a mirror must not break up an aggregate, nor the other way round. */
function endOfMode(device: Fields, index: number, { mirrored, endAggregate }: ModeRequest): Fields {
  const override = overrideOf(device, index);
  if (override.op_mode === 'mirror' && mirrored === 0) {
    return { op_mode: 'switch', mirror_port_idx: null };
  }
  if (override.op_mode === 'aggregate' && endAggregate) {
    // Earlier firmware counts the ports instead of listing them.
    const count = 'aggregate_num_ports' in override && { aggregate_num_ports: null };
    return { op_mode: 'switch', aggregate_members: null, ...count };
  }
  if (mirrored === undefined && !endAggregate) return {};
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
