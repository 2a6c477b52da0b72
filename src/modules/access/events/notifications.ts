import { type Fields, fieldsIn, isFields, textOf, textOrNull } from '../../../index.js';
import { outcomeOf, readLogEntry } from './log-entry.js';

export const EVENT_TYPES = ['access', 'doorbell', 'remote_unlock', 'door_state'] as const;

type DoorEvent = Fields & { readonly type: (typeof EVENT_TYPES)[number] };

function doorbell(data: Fields): DoorEvent {
  return {
    type: 'doorbell',
    door_id: textOrNull(data.door_id),
    door_name: textOrNull(data.door_name),
    device_id: textOrNull(data.device_id),
  };
}

function doorState(data: Fields): DoorEvent | undefined {
  const { lock, dps } = fieldsIn(data.state);
  if (lock === undefined && dps === undefined) return undefined;
  return {
    type: 'door_state',
    door_id: textOrNull(data.id),
    locked: lock === undefined ? null : lock === 'locked',
    door_position_status: textOrNull(dps),
  };
}

/** Where an event in the form of a webhook delivery took place. */
function placeOf(data: Fields): Fields {
  const { id, name } = fieldsIn(data.location);
  return {
    door_id: textOrNull(id),
    door_name: textOrNull(name),
    device_id: textOrNull(fieldsIn(data.device).id),
  };
}

/** Each picks its fields one by one: notifications hold call tokens and card numbers. */
const READERS = new Map<string, (data: Fields) => DoorEvent | undefined>(
  Object.entries({
    'access.logs.add': (data) => ({ type: 'access', ...readLogEntry(data) }),
    'access.remote_view': doorbell,
    'access.hw.door_bell': doorbell,
    'access.data.device.location_update_v2': doorState,
    'access.data.v2.location.update': doorState,
    'access.data.device.remote_unlock': (data) => ({
      type: 'remote_unlock',
      door_id: textOrNull(data.unique_id),
      door_name: textOrNull(data.name),
    }),
    'access.doorbell.incoming': (data) => ({ type: 'doorbell', ...placeOf(data) }),
    'access.device.dps_status': (data) => ({
      type: 'door_state',
      ...placeOf(data),
      door_position_status: textOrNull(fieldsIn(data.object).status),
    }),
    'access.door.unlock': (data) => ({
      type: 'access',
      ...placeOf(data),
      result: outcomeOf(fieldsIn(data.object).result),
      method: textOrNull(fieldsIn(data.object).authentication_type),
      user_id: textOrNull(fieldsIn(data.actor).id),
      user_name: textOrNull(fieldsIn(data.actor).name),
    }),
  } satisfies Record<string, (data: Fields) => DoorEvent | undefined>),
);

/** Undefined for the heartbeat, and for what is not about a door. */
export function readNotification(message: unknown): DoorEvent | undefined {
  if (!isFields(message)) return undefined;
  return READERS.get(textOf(message.event))?.(fieldsIn(message.data));
}
