import { deflateSync } from 'node:zlib';
import { pick } from 'es-toolkit/object';
import type { WebSocket } from 'ws';
import { HOUR_MS } from '../../common/time/duration.js';
import { uuid } from '../ids.js';
import type { Row } from '../simulated-app.js';
import { idOf } from './state.js';

const MAX_EVENTS = 20_000;
const HISTORY_HOURS = 72;
const PUBLISHED_FIELDS = ['id', 'modelKey', 'type', 'start', 'end', 'smartDetectTypes'];

const detection = (camera: string, object: string, attributes: Row = {}): Row => ({
  type: 'smartDetectZone',
  camera: idOf(camera),
  score: 88,
  smartDetectTypes: [object],
  metadata: { detectedThumbnails: [{ type: object, confidence: 88, attributes }] },
});

const vehicle = (color: string, type: string): Row =>
  detection('Driveway', 'vehicle', { color: { val: color }, vehicleType: { val: type } });

/** What happens about the house, over and over. */
const ROUND: readonly Row[] = [
  { camera: idOf('Front Doorbell') },
  detection('Front Doorbell', 'person'),
  { type: 'ring', camera: idOf('Front Doorbell') },
  detection('Front Doorbell', 'package'),
  { camera: idOf('Driveway') },
  vehicle('white', 'van'),
  { camera: idOf('Back Yard') },
  detection('Back Yard', 'animal'),
  {
    type: 'sensorOpened',
    camera: null,
    metadata: {
      sensorId: { text: idOf('Kitchen Window') },
      sensorName: { text: 'Kitchen Window' },
    },
  },
  vehicle('black', 'car'),
];

/** The recorder's events, and the sockets that hear of them. */
export class EventLog {
  readonly events: Row[] = [];
  readonly sockets = new Map<WebSocket, 'integration' | 'internal'>();
  private count = 0;

  constructor(now: number) {
    for (let age = HISTORY_HOURS * 2; age > 0; age--) {
      const start = now - (age * HOUR_MS) / 2 + 20 * 60_000;
      this.raise({ ...ROUND[age % ROUND.length], start, end: start + 12_000 });
    }
  }

  raise(fields: Row = {}): Row {
    const id = idOf(`event ${this.count++}`);
    const event = {
      id,
      modelKey: 'event',
      type: 'motion',
      start: Date.now(),
      end: null,
      score: 0,
      smartDetectTypes: [],
      camera: idOf('Front Doorbell'),
      metadata: {},
      thumbnail: `e-${id}`,
      ...fields,
    };
    if (this.events.push(event) > MAX_EVENTS) this.events.shift();
    this.announce('add', event, event);
    return event;
  }

  amend(eventId: unknown, fields: Row): void {
    const event = this.events.findLast(({ id }) => id === eventId);
    if (event) this.announce('update', Object.assign(event, fields), fields);
  }

  follow(socket: WebSocket, api: 'integration' | 'internal'): void {
    this.sockets.set(socket, api);
    socket.on('close', () => this.sockets.delete(socket));
  }

  private announce(action: 'add' | 'update', event: Row, changed: Row): void {
    for (const [socket, api] of this.sockets) {
      if (api === 'integration') {
        const item = { ...pick(event, PUBLISHED_FIELDS), device: event.camera ?? event.device };
        socket.send(JSON.stringify({ type: action, item }));
      } else {
        const newUpdateId = uuid(`update ${this.count++}`);
        const head = { action, newUpdateId, modelKey: 'event', id: event.id };
        socket.send(Buffer.concat([frame(1, head), frame(2, changed)]));
      }
    }
  }
}

function frame(type: 1 | 2, content: Row): Buffer {
  const payload = deflateSync(JSON.stringify(content));
  const header = Buffer.of(type, 1, 1, 0, 0, 0, 0, 0);
  header.writeUInt32BE(payload.length, 4);
  return Buffer.concat([header, payload]);
}
