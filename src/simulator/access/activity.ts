import type { WebSocket } from 'ws';
import { objectId, uuid } from '../ids.js';
import type { Row } from '../simulated-app.js';
import { epochSeconds } from '../time.js';
import { type AccessRecords, type Device, type Door, fullName, type LockRule } from './records.js';

const UNLOCK_MS = 5000;
const LOG_LIMIT = 50_000;
const UNKNOWN_CARD = objectId('unknown card').slice(0, 8).toUpperCase();

interface Attempt {
  /** A door's name. */
  readonly door: string;
  /** A user's or visitor's full name. Without one, an unknown card is shown. */
  readonly person?: string;
  readonly granted?: boolean;
  readonly method?: string;
  /** Epoch milliseconds. An attempt in the past is only logged. */
  readonly at?: number;
  /** The reader takes a picture. */
  readonly captured?: boolean;
  /** The Protect event of a camera that is paired with the door. */
  readonly filmed?: { readonly camera: string; readonly event: string };
}

/** What happens at the doors. Tests raise events through it. */
export class Activity {
  readonly sockets = new Set<WebSocket>();
  private readonly relockAt = new Map<string, number>();

  constructor(private readonly records: AccessRecords) {}

  /** Somebody presents a credential. */
  badge({
    door: doorName,
    person: name,
    granted = name !== undefined,
    method = 'NFC',
    at,
    captured,
    filmed,
  }: Attempt): void {
    const { users, visitors, cards, log } = this.records;
    const door = this.door(doorName);
    const hub = this.deviceAt(door, 'hub');
    const person = [...users, ...visitors].find((each) => fullName(each) === name);
    const card = cards.find(({ user_id }) => user_id === person?.id);
    const published = at ?? Date.now();
    const links = [
      captured && ['activities_resource', `${hub?.id}-${uuid(`${doorName} ${published}`)}`],
      filmed && ['camera event', `protect_${filmed.camera}_${filmed.event}`],
    ].filter((link) => Array.isArray(link));
    const hit = {
      '@timestamp': new Date(published).toISOString().replace(/\.\d+/, ''),
      _id: '',
      tag: 'access',
      _source: {
        actor: { id: person?.id ?? '', type: 'user', display_name: name ?? 'N/A' },
        authentication: { credential_provider: method, issuer: card?.token ?? UNKNOWN_CARD },
        event: {
          type: 'access.door.unlock',
          display_message: `Access ${granted ? 'Granted' : 'Denied'}${name ? '' : ' / Unknown'} (${method})`,
          published,
          reason: '',
          result: granted ? 'ACCESS' : 'BLOCKED',
        },
        target: [
          ...(hub ? [{ id: hub.id, type: hub.type, display_name: hub.name }] : []),
          // As in the manual's sample, the entry of an unknown card names only the hub.
          ...(name ? [{ id: door.id, type: 'door', display_name: door.name }] : []),
          ...links.map(([type = '', id = '']) => ({ id, type, display_name: 'Resource' })),
        ],
      },
    };
    const place = log.findIndex(({ _source }) => _source.event.published <= published);
    log.splice(place < 0 ? log.length : place, 0, hit);
    log.splice(LOG_LIMIT);
    if (at === undefined) this.notify('access.logs.add', hub?.id, hit);
  }

  ring(doorName: string): void {
    const door = this.door(doorName);
    const reader = this.deviceAt(door, 'reader');
    this.notify('access.remote_view', objectId(String(Date.now())), {
      token: objectId('doorbell call'),
      device_id: reader?.id,
      device_type: reader?.type,
      door_name: door.name,
      create_time: epochSeconds(),
    });
  }

  move(doorName: string, position: 'open' | 'close'): void {
    const door = this.door(doorName);
    door.door_position_status = position;
    this.announce(door);
  }

  unlock(door: Door): void {
    this.relockAt.set(door.id, Date.now() + UNLOCK_MS);
    const data = { unique_id: door.id, name: door.name, full_name: door.full_name };
    this.notify('access.data.device.remote_unlock', this.deviceAt(door, 'hub')?.id, data);
    this.badge({ door: door.name, person: 'API token', method: 'REMOTE_THROUGH_UAH' });
  }

  announce(door: Door): void {
    const state = {
      lock: this.isUnlocked(door) ? 'unlocked' : 'locked',
      dps: door.door_position_status,
    };
    this.notify('access.data.v2.location.update', door.id, { id: door.id, state });
  }

  ruleOf({ id }: Door): LockRule {
    const scheduled = { type: 'schedule', ended_time: this.records.unlockSchedules[id] ?? 0 };
    const rule = [this.records.lockRules[id], scheduled].find(
      (each) => each && each.ended_time > epochSeconds(),
    );
    return rule ?? { type: '', ended_time: 0 };
  }

  isUnlocked(door: Door): boolean {
    const { lockdown, evacuation } = this.records.emergency;
    if (lockdown || evacuation) return evacuation;
    const held = ['keep_unlock', 'custom', 'schedule'].includes(this.ruleOf(door).type);
    return held || (this.relockAt.get(door.id) ?? 0) > Date.now();
  }

  /** Sends any text to every open socket. */
  send(text: string): void {
    for (const socket of this.sockets) socket.send(text);
  }

  dropSockets(): void {
    for (const socket of this.sockets) socket.terminate();
    this.sockets.clear();
  }

  private notify(event: string, objectIdentifier: string | undefined, data: Row): void {
    this.send(
      JSON.stringify({
        event,
        receiver_id: '',
        event_object_id: objectIdentifier,
        save_to_history: false,
        data,
      }),
    );
  }

  private door(name: string): Door {
    const door = this.records.doors.find((each) => each.name === name);
    if (!door) throw new Error(`The simulator has no door '${name}'.`);
    return door;
  }

  private deviceAt({ id }: Door, role: 'hub' | 'reader'): Device | undefined {
    return this.records.devices.find(
      (device) =>
        device.location_id === id && (device.connected_uah_id === '') === (role === 'hub'),
    );
  }
}
