import type { Fields } from '../../../index.js';
import { type AccessClient, ifAvailable } from '../access-client.js';
import { doorIdsOf } from '../devices/devices.js';
import { findIn } from '../listing.js';

/** Puts events at their door. Some name only a device, and some hubs give their own id as the door's. */
export class DoorLocator {
  private constructor(
    private readonly doors: readonly Fields[],
    private readonly devices: readonly Fields[],
    private readonly wanted: Fields | undefined,
  ) {}

  /** `reference` is the door to keep events of, or empty for all doors. */
  static async load(access: AccessClient, reference: string): Promise<DoorLocator> {
    const filters = reference.trim() !== '';
    const [doors = [], devices = []] = await Promise.all([
      filters ? access.list('/doors') : ifAvailable(access.list('/doors')),
      ifAvailable(access.list('/devices')),
    ]);
    return new DoorLocator(doors, devices, filters ? findIn(doors, reference, 'door') : undefined);
  }

  /** The event with its door filled in, or undefined if it is not at the wanted door. */
  place(event: Fields): Fields | undefined {
    const door = this.doorOf(event);
    if (this.wanted && door !== this.wanted) return undefined;
    return door ? { ...event, door_id: door.id, door_name: door.name } : event;
  }

  /** Whether an event that `place` left out may have been at the wanted door all the same. */
  isInDoubt(event: Fields): boolean {
    if (this.doorOf(event)) return false;
    const served = doorIdsOf(event.door_id ?? event.device_id, this.devices);
    return served.length === 0 ? !event.door_id : served.some((id) => id === this.wanted?.id);
  }

  private doorOf({ door_id, door_name, device_id }: Fields): Fields | undefined {
    const known = this.doors.find(({ id }) => id === door_id);
    if (known) return known;
    const served = doorIdsOf(door_id ?? device_id, this.devices);
    // A door that is gone keeps its own id and name, whatever its hub serves today.
    if (door_id && served.length === 0) return undefined;
    const near = this.doors.filter(({ id }) => served.some((servedId) => servedId === id));
    if (near.length === 1) return near[0];
    const named = (near.length > 0 ? near : this.doors).filter(({ name }) => name === door_name);
    return named.length === 1 ? named[0] : undefined;
  }
}
