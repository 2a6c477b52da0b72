import { type Fields, recordPath, recordsIn, textOf, ToolError } from '../../../index.js';
import { type AccessClient, ifAvailable } from '../access-client.js';
import { hubOf } from '../devices/devices.js';
import { findIn, idsOf } from '../listing.js';

export const EMERGENCY_PATH = '/doors/settings/emergency';

const LOCKED: Readonly<Record<string, boolean>> = { lock: true, unlock: false };

export function doorPath(id: unknown, part = ''): string {
  return `${recordPath('/doors', id)}${part}`;
}

export function isLocked(door: Fields): boolean | null {
  return LOCKED[textOf(door.door_lock_relay_status)] ?? null;
}

export async function findDoor(access: AccessClient, reference: string): Promise<Fields> {
  return findIn(await access.list('/doors'), reference, 'door');
}

export async function readDoors(access: AccessClient): Promise<Fields[]> {
  const [doors, devices = []] = await Promise.all([
    access.list('/doors'),
    ifAvailable(access.list('/devices')),
  ]);
  return doors.map((door) => {
    const hub = hubOf(door.id, devices);
    return {
      last_activity: null,
      ...door,
      location: door.full_name ?? null,
      hub_id: hub?.id ?? null,
      online: hub?.is_online ?? null,
      locked: isLocked(door),
      lock_status: door.door_lock_relay_status ?? null,
    };
  });
}

/** A building is a group too, which policies refer to, but only the topology lists it. */
export async function readDoorGroups(access: AccessClient): Promise<Fields[]> {
  const [groups, topology] = await Promise.all([
    access.list('/door_groups'),
    access.list('/door_groups/topology'),
  ]);
  const buildings = topology
    .filter(({ id, type }) => type === 'building' && !groups.some((group) => group.id === id))
    .map(({ resource_topologies: floors, ...building }) => ({
      ...building,
      resources: recordsIn(floors).flatMap((floor) => recordsIn(floor.resources)),
    }));
  return [...buildings, ...groups].map((group) => ({
    description: null,
    ...group,
    door_ids: idsOf(recordsIn(group.resources)),
  }));
}

export async function findWiredDoor(
  access: AccessClient,
  reference: string,
): Promise<{ id: string; name: string }> {
  const door = await findDoor(access, reference);
  const name = textOf(door.name);
  if (door.is_bind_hub !== false) return { id: textOf(door.id), name };
  throw new ToolError('conflict', `Door '${name}' has no hub, so Access cannot work its lock.`);
}
