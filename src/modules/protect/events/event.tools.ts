import { type Fields, Tool, type ToolCall } from '../../../index.js';
import { ProtectApi } from '../api/protect-api.js';
import { ProtectArea } from '../protect-area.js';
import {
  bareIfWhole,
  describeEvent,
  EventHistory,
  type EventList,
  extentOf,
} from './event-history.js';
import {
  CAMERA_EVENT_TYPES,
  DETECTION_TYPES,
  EVENT_ROW,
  EVENT_TYPES,
  eventTypes,
  matches,
  readableTypes,
} from './event-types.js';
import {
  DetectionArgs,
  EventListArgs,
  HistoryArgs,
  MAX_WAIT_SECONDS,
  WaitArgs,
} from './event.args.js';
import { ProtectFeed } from './protect-feed.js';

type Events = Promise<EventList | Fields[]>;

@ProtectArea('events')
export class EventTools {
  constructor(
    private readonly protect: ProtectApi,
    private readonly history: EventHistory,
    private readonly feed: ProtectFeed,
  ) {}

  @Tool({
    name: 'list_motion_events',
    effect: 'read',
    description: 'List when cameras saw motion, latest first.',
    rows: EVENT_ROW,
    keywords: 'movement activity last night moved anything',
  })
  motion(args: HistoryArgs, call: ToolCall): Events {
    return this.past(args, call, ['motion']);
  }

  @Tool({
    name: 'list_smart_detections',
    effect: 'read',
    description:
      'List when cameras recognised a person, vehicle, package, licence plate, face or animal, latest first.',
    rows: EVENT_ROW,
    keywords: 'people someone car delivery parcel pet delivered seen saw spotted dog cat',
  })
  detections(args: DetectionArgs, call: ToolCall): Events {
    return this.past(args, call, DETECTION_TYPES, args.detection_type);
  }

  @Tool({
    name: 'list_camera_events',
    effect: 'read',
    description:
      'List Protect events of any type, latest first: rings, sounds, detections, sensors and disconnects.',
    rows: [...EVENT_ROW, 'metadata.sensorName', 'metadata.lightName'],
    keywords: 'doorbell rang history timeline',
  })
  async all(args: EventListArgs, call: ToolCall): Events {
    const types = args.types ? eventTypes(args.types) : EVENT_TYPES;
    return this.past(args, call, readableTypes(types, call.mayRead));
  }

  @Tool({
    name: 'wait_for_camera_event',
    effect: 'read',
    description:
      'Wait for the next matching camera event, by default any motion, ring or detection, and return it or time out.',
    keywords: 'watch notify until live arrives alert tell me bell movement',
    timeoutMs: (MAX_WAIT_SECONDS + 60) * 1000,
  })
  async wait(args: WaitArgs, { signal }: ToolCall): Promise<Fields> {
    const protect = this.protect.on(args.controller);
    const cameras = await protect.list('camera');
    const query = {
      types: args.types ? eventTypes(args.types) : CAMERA_EVENT_TYPES,
      cameraId: await protect.cameraId(args.camera_id),
      object: args.detection_type,
    };
    const { event, covered } = await this.feed.next(
      args.controller,
      (candidate) => matches(candidate, query),
      args.timeout_seconds * 1000,
      signal,
    );
    return { timed_out: !event, event: event && describeEvent(event, cameras), covered };
  }

  private async past(args: HistoryArgs, call: ToolCall, types: string[], object?: string): Events {
    const cameraId = await this.protect.on(args.controller).cameraId(args.camera_id);
    const query = {
      types,
      object,
      cameraId,
      ...extentOf(call, args.hours_back),
      rowsNeeded: call.rowsNeeded,
    };
    return bareIfWhole(await this.history.list(args.controller, query));
  }
}
