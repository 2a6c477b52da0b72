import { Injectable } from '@nestjs/common';
import { groupBy } from 'es-toolkit/array';
import { mapValues } from 'es-toolkit/object';
import {
  Consoles,
  type Fields,
  numberOf,
  parseMac,
  textOf,
  type TimelineEvent,
  type TimelineEvents,
  type TimelineQuery,
  TimelineSource,
} from '../../../index.js';
import { AccessApi } from '../access-api.js';
import { ifAvailable } from '../access-client.js';
import { readDoorLog } from './door-log.js';

/** The door log in the timeline. The refusals alone serve a caller who lacks the whole log. */
@Injectable()
export class DoorTimeline {
  constructor(
    private readonly access: AccessApi,
    private readonly consoles: Consoles,
  ) {}

  @TimelineSource('list_access_events')
  all(query: TimelineQuery): Promise<TimelineEvents | undefined> {
    return this.read(query);
  }

  @TimelineSource('list_failed_access_attempts')
  async refusals(query: TimelineQuery): Promise<TimelineEvents | undefined> {
    return query.mayCall('list_access_events') ? undefined : this.read(query, 'denied');
  }

  private async read(query: TimelineQuery, result?: string): Promise<TimelineEvents | undefined> {
    const { controller, from, to, limit } = query;
    if (!this.consoles.reader(controller).controller.hasAccess) return undefined;
    const access = this.access.on(controller);
    const extent = { now: new Date(to), period: { from, to }, rowsNeeded: limit };
    const [devices = [], { rows, gaps }] = await Promise.all([
      ifAvailable(access.list('/devices')),
      readDoorLog(access, { hours_back: 0, result }, extent),
    ]);
    const cameras = camerasByDoor(rows, devices);
    const events = rows.map((entry): TimelineEvent => {
      const { capture_id, camera_id, door_id } = entry;
      return {
        at: numberOf(entry.timestamp) ?? NaN,
        kind: 'door',
        text: sentenceOf(entry),
        picture: capture_id ? { tool: 'get_door_picture', arguments: { capture_id } } : undefined,
        watchedBy: camera_id ? [textOf(camera_id)] : cameras[textOf(door_id)],
      };
    });
    return { events, more: rows.length >= limit, gaps };
  }
}

/**
 * The cameras that the log names for a door, and the MACs of its devices: a reader with a camera is
 * in Protect too. A name that two records share proves nothing, so names are not compared.
 */
function camerasByDoor(
  entries: readonly Fields[],
  devices: readonly Fields[],
): Record<string, string[]> {
  const ties = [
    ...entries.map(({ door_id, camera_id }) => [door_id, camera_id]),
    ...devices.map(({ location_id, id }) => [location_id, parseMac(textOf(id))]),
  ].filter(([door, camera]) => door && camera);
  return mapValues(
    groupBy(ties, ([door]) => textOf(door)),
    (group) => [...new Set(group.map(([, camera]) => textOf(camera)))],
  );
}

function sentenceOf({ user_name, door_name, result, method, message }: Fields): string {
  const who = textOf(user_name) || 'Someone unknown';
  const door = textOf(door_name) || 'an unknown door';
  const how = method ? ` (${textOf(method)})` : '';
  if (result === 'granted') return `${who} was granted entry at ${door}${how}.`;
  if (result === 'denied') return `${who} was denied entry at ${door}${how}.`;
  return `${who} at ${door}: ${textOf(message ?? result) || 'no outcome'}.`;
}
