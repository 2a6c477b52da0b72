import { objectId } from '../ids.js';
import type { Row } from '../simulated-app.js';

export const VERSION = '7.2.84';

/** Named as in their routes. */
export type CollectionName =
  | 'cameras'
  | 'lights'
  | 'sensors'
  | 'chimes'
  | 'viewers'
  | 'bridges'
  | 'aiports'
  | 'sirens'
  | 'relays'
  | 'speakers'
  | 'fobs'
  | 'link-stations'
  | 'alarm-hubs'
  | 'liveviews'
  | 'arm-profiles'
  | 'users'
  | 'ulp-users'
  | 'keyrings';

export type Collections = Record<CollectionName, Row[]>;

/** A record holds the fields of both APIs. The Integration API shows only its own. */
export interface ProtectState extends Collections {
  readonly nvr: Row;
  /** For each camera's id, the alias of each quality that is shared. */
  readonly streams: Record<string, Record<string, string>>;
  /** Oldest first. */
  readonly events: Row[];
  /** Logs an event and sends it to every socket. By default, motion at the first camera. */
  raise(fields?: Row): Row;
  /** Sends more about an event, such as its end. */
  amend(eventId: unknown, fields: Row): void;
  /** How many event sockets are open. */
  listeners(): number;
  dropSockets(): void;
}

export const idOf = (name: string): string => objectId(`protect:${name}`);

export function device(modelKey: string, name: string, type: string, fields: Row = {}): Row {
  const id = idOf(name);
  const mac = `020000${id.slice(0, 6)}`.toUpperCase();
  return { id, modelKey, state: 'CONNECTED', name, type, guid: null, mac, ...fields };
}
