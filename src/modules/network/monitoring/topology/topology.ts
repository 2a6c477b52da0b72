import { countBy, groupBy } from 'es-toolkit/array';
import { type Fields, numberOf, textOf } from '../../../../index.js';
import { roleOf } from '../../devices/device-role.js';
import { uplinkOf } from '../../devices/devices.js';

/** A device or client, and what it is connected to. */
export interface Node {
  readonly mac: string;
  readonly name: string;
  /** The console's device type, or `client`. Every access point is a `uap`, an Express too. */
  readonly type: string;
  readonly parent?: string;
  /** The parent's port. */
  readonly port?: number;
  readonly wireless?: true;
  readonly offline?: true;
  /** How many clients are connected to this device itself. */
  readonly clients?: number;
}

export interface Topology {
  /** Each after its parent, nearest to the top first. */
  readonly devices: Node[];
  readonly clients: Node[];
}

/** The whole site, or what hangs below the device with the MAC `root`. */
export function topologyOf(devices: Fields[], connected: Fields[], root?: string): Topology {
  const clients = connected.map(clientNode);
  const counts = countBy(clients, ({ parent = '' }) => parent);
  const nodes = devices
    .filter(({ adopted }) => adopted !== false)
    .map((device) => ({ ...deviceNode(device), clients: counts[textOf(device.mac)] ?? 0 }));
  const known = new Set(nodes.map(({ mac }) => mac));
  const tops = nodes.filter(({ mac, parent = '' }) => (root ? mac === root : !known.has(parent)));
  const reached = below(tops, nodes);
  if (root) {
    const macs = new Set(reached.map(({ mac }) => mac));
    return { devices: reached, clients: clients.filter(({ parent = '' }) => macs.has(parent)) };
  }
  // Stale uplinks can form a ring, which no root device leads to.
  return { devices: [...new Set([...reached, ...nodes])], clients };
}

function below(tops: Node[], nodes: Node[]): Node[] {
  const children = groupBy(nodes, ({ parent = '' }) => parent);
  const reached = new Set(tops);
  for (const { mac } of reached) for (const child of children[mac] ?? []) reached.add(child);
  return [...reached];
}

function deviceNode(device: Fields): Node {
  const link = uplinkOf(device);
  return {
    mac: textOf(device.mac),
    name: textOf(device.name) || textOf(device.model),
    type: roleOf(device) === 'access_point' ? 'uap' : textOf(device.type),
    parent: textOf(link.uplink_mac) || undefined,
    port: numberOf(link.uplink_remote_port),
    wireless: link.type === 'wireless' || undefined,
    offline: device.state === 0 || undefined,
  };
}

/** A wireless client may also carry the switch behind its access point. */
function clientNode(client: Fields): Node {
  const link = client.is_wired
    ? { parent: textOf(client.sw_mac ?? client.gw_mac), port: numberOf(client.sw_port) }
    : { parent: textOf(client.ap_mac), wireless: true as const };
  return {
    mac: textOf(client.mac),
    name: textOf(client.name) || textOf(client.hostname),
    type: 'client',
    ...link,
    parent: link.parent || undefined,
  };
}
