import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  Consoles,
  type ControllerInfo,
  EventFeed,
  type EventSocket,
  type EventUpdate,
} from '../../../index.js';
import { API_ROOT, requireAccess } from '../access-client.js';
import { readNotification } from './notifications.js';

@Injectable()
export class DoorFeed extends EventFeed {
  constructor(consoles: Consoles) {
    super(consoles);
  }

  protected socketOf(controller: ControllerInfo): EventSocket {
    requireAccess(controller);
    return { app: 'access', path: `${API_ROOT}/devices/notifications`, parse };
  }
}

/** A notification's own id is often its device's, so each counts as a new event. */
function parse(message: Buffer): EventUpdate[] {
  const event = readNotification(JSON.parse(message.toString()));
  const at = Date.now();
  return event
    ? [{ id: randomUUID(), at, fields: { ...event, timestamp: event.timestamp ?? at } }]
    : [];
}
