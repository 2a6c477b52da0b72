import { groupBy } from 'es-toolkit/array';
import {
  type Fields,
  fieldsIn,
  numberOf,
  Picture,
  recordPath,
  recordsIn,
  textOf,
  Tool,
  type ToolCall,
  ToolError,
} from '../../../index.js';
import { ProtectApi } from '../api/protect-api.js';
import { nullIfMissing, type ProtectClient } from '../api/protect-client.js';
import { ProtectArea } from '../protect-area.js';
import {
  bareIfWhole,
  describeEvent,
  EventHistory,
  type EventList,
  extentOf,
} from './event-history.js';
import { CAMERA_EVENT_TYPES, DETECTION_TYPES, isForeign, readableTypes } from './event-types.js';
import { EventRef, RecordingListArgs } from './event.args.js';

@ProtectArea('events')
export class FootageTools {
  constructor(
    private readonly protect: ProtectApi,
    private readonly history: EventHistory,
  ) {}

  @Tool({
    name: 'get_camera_event',
    effect: 'read',
    description:
      'Show one camera event in full, with each object that was tracked in it. Needs a console login.',
    keywords: 'licence plate face details',
  })
  async event({ controller, event_id }: EventRef): Promise<Fields> {
    const protect = this.protect.on(controller);
    const cameras = await protect.list('camera', protect.require('Reading an event', 'internal'));
    const { event, path } = await findEvent(protect, event_id);
    const described = describeEvent(event, cameras);
    if (!DETECTION_TYPES.includes(textOf(event.type))) return described;
    const track = await protect.get('internal', `${path}/smartDetectTrack`).catch(nullIfMissing);
    return { ...described, objects: track && objectsIn(fieldsIn(track)) };
  }

  @Tool({
    name: 'get_event_thumbnail',
    effect: 'read',
    description: 'Get the picture of a camera event that has ended. Needs a console login.',
    keywords: 'photo image who was it',
  })
  async thumbnail({ controller, event_id }: EventRef): Promise<Picture> {
    const protect = this.protect.on(controller);
    await protect.list('camera', protect.require('Getting a thumbnail', 'internal'));
    const { event, path } = await findEvent(protect, event_id);
    const jpeg = await protect.download('internal', `${path}/thumbnail`).catch(nullIfMissing);
    if (jpeg) return new Picture(jpeg, { event_id: event.id });
    const reason = event.end ? 'has no picture' : 'gets its picture when it ends. Try again then';
    throw new ToolError('not_found', `The event ${reason}.`);
  }

  @Tool({
    name: 'list_recordings',
    effect: 'read',
    description:
      "List a camera's stored footage: first the span from its oldest to its newest video, then the clips of its events. Needs a console login.",
    keywords: 'playback watch history how far back',
    rows: ['id', 'type', 'time', 'start', 'end', 'size', 'smartDetectTypes'],
  })
  async recordings(args: RecordingListArgs, call: ToolCall): Promise<EventList | Fields[]> {
    const { mayRead } = call;
    const extent = extentOf(call, args.hours_back);
    const protect = this.protect.on(args.controller);
    const api = protect.require('Listing recordings', 'internal');
    const camera = await protect.find('camera', args.camera_id, api);
    const video = fieldsIn(fieldsIn(camera.stats).video);
    if (!('recordingEnd' in video)) {
      throw new ToolError(
        'unsupported',
        'This Protect version does not say what footage it holds.',
      );
    }
    const end = Math.min(numberOf(video.recordingEnd) ?? 0, extent.until ?? Infinity);
    const start = Math.max(extent.since, numberOf(video.recordingStart) ?? 0);
    if (end < start) return [];

    const cameraId = textOf(camera.id);
    const types = mayRead('list_camera_events') ? readableTypes(CAMERA_EVENT_TYPES, mayRead) : [];
    const query = { types, cameraId, ...extent, since: start, rowsNeeded: Infinity };
    const events = await this.history.list(args.controller, query);
    const span = describeEvent({ id: cameraId, type: 'span', start, end }, []);
    const clips = events.result.filter((event) => (numberOf(event.start) ?? 0) <= end);
    // Protect keeps no size for a stretch of footage.
    const result = [span, ...clips].map((row) => ({ ...row, size: null }));
    return bareIfWhole({ ...events, result });
  }
}

async function findEvent(
  protect: ProtectClient,
  reference: string,
): Promise<{ event: Fields; path: string }> {
  // An event's `thumbnail` field is its id behind `e-`.
  const path = recordPath('/events', reference.trim().replace(/^e-/, ''));
  const event = fieldsIn(await protect.get('internal', path).catch(nullIfMissing));
  if (event.id !== undefined && !isForeign(event.type)) return { event, path };
  throw new ToolError('not_found', `No event has the id '${reference}'.`);
}

/** A track has ten samples a second for each object; its surest one says what the object was. */
function objectsIn(track: Fields): Fields[] {
  const objects = groupBy(recordsIn(track.payload), (sample) => textOf(sample.id));
  return Object.values(objects).map((samples) => {
    const [best] = samples.toSorted((a, b) => Number(b.confidence) - Number(a.confidence));
    const { objectType, confidence, licensePlate, attributes } = fieldsIn(best);
    const seen = { firstSeen: samples[0]?.timestamp, lastSeen: samples.at(-1)?.timestamp };
    return { objectType, confidence, licensePlate, attributes, ...seen };
  });
}
