import { Injectable } from '@nestjs/common';
import { Consoles, type ControllerInfo, EventFeed, type EventSocket } from '../../../index.js';
import { parseInternal, parsePublished } from './socket-messages.js';

const PUBLISHED: EventSocket = {
  app: 'protect',
  path: '/integration/v1/subscribe/events',
  options: { credential: 'key' },
  parse: parsePublished,
};

const INTERNAL: EventSocket = {
  app: 'protect',
  path: '/ws/updates',
  options: { credential: 'login' },
  parse: parseInternal,
};

@Injectable()
export class ProtectFeed extends EventFeed {
  constructor(consoles: Consoles) {
    super(consoles);
  }

  protected socketOf({ protectApi, hasLogin, hasApiKey }: ControllerInfo): EventSocket {
    return hasLogin && (protectApi === 'internal' || !hasApiKey) ? INTERNAL : PUBLISHED;
  }
}
