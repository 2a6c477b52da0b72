import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  Consoles,
  type ControllerInfo,
  EventFeed,
  type EventSocket,
  type EventUpdate,
  isFields,
  pathSegment,
  recordsIn,
  textOf,
  ToolError,
} from '../../../../index.js';

@Injectable()
export class NetworkFeed extends EventFeed {
  /** Each site has a busy socket of its own, and the console keeps past events itself. */
  protected override readonly followsFromStart = false;
  /** While the socket is open, a console sends megabits a second of device and client records. */
  protected override readonly closesWhenIdle = true;

  constructor(consoles: Consoles) {
    super(consoles);
  }

  protected socketOf({ name, site, hasLogin }: ControllerInfo): EventSocket {
    if (!hasLogin) {
      const problem = `Live events need a console login, and controller '${name}' has only an API key`;
      throw new ToolError('unsupported', `${problem}. list_events shows past ones.`);
    }
    const path = `/wss/s/${pathSegment(site)}/events`;
    return { app: 'network', path, options: { credential: 'login' }, parse };
  }
}

/** Most messages are updates of device and client records, which are no events. */
function parse(message: Buffer): EventUpdate[] {
  if (!message.includes('"events"')) return [];
  const frame: unknown = JSON.parse(message.toString());
  if (!isFields(frame) || !isFields(frame.meta) || frame.meta.message !== 'events') return [];
  const at = Date.now();
  return recordsIn(frame.data).map((fields) => ({
    id: textOf(fields._id) || randomUUID(),
    at,
    fields,
  }));
}
