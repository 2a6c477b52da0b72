import { Injectable } from '@nestjs/common';
import { lowerCase } from 'es-toolkit/string';
import {
  type Fields,
  itemsIn,
  numberOf,
  parseMac,
  textOf,
  type TimelineEvent,
  type TimelineEvents,
  type TimelineQuery,
  TimelineSource,
  valueAt,
} from '../../../index.js';
import { PICTURE_REACH_MS } from '../../../internal.js';
import { ProtectApi } from '../api/protect-api.js';
import { EventHistory, type EventList } from './event-history.js';
import { CAMERA_EVENT_TYPES, DETECTION_TYPES, EVENT_TYPES, readableTypes } from './event-types.js';

const ALARMING = /Alarm$|WaterLeak|Tamper|HubSmoke|GlassBreak/;

/** Protect's events in the timeline. The narrow lists serve a caller who lacks the whole one. */
@Injectable()
export class CameraTimeline {
  constructor(
    private readonly protect: ProtectApi,
    private readonly history: EventHistory,
  ) {}

  @TimelineSource('list_camera_events')
  all(query: TimelineQuery): Promise<TimelineEvents> {
    return this.read(query, readableTypes(EVENT_TYPES, query.mayRead));
  }

  @TimelineSource('list_motion_events')
  async motion(query: TimelineQuery): Promise<TimelineEvents | undefined> {
    return query.mayCall('list_camera_events') ? undefined : this.read(query, ['motion']);
  }

  @TimelineSource('list_smart_detections')
  async detections(query: TimelineQuery): Promise<TimelineEvents | undefined> {
    return query.mayCall('list_camera_events') ? undefined : this.read(query, DETECTION_TYPES);
  }

  private async read(query: TimelineQuery, types: string[]): Promise<TimelineEvents> {
    const { controller, from, to, limit } = query;
    const protect = this.protect.on(controller);
    // The picture of a door event may lie just outside the period.
    const extent = { since: from - PICTURE_REACH_MS, until: to + PICTURE_REACH_MS };
    const [cameras, list] = await Promise.all([
      protect.list('camera'),
      this.history.list(controller, { ...extent, types, now: new Date(), rowsNeeded: limit }),
    ]);
    const events = list.result.map((event): TimelineEvent => {
      const camera = cameras.find(({ id }) => id === event.camera);
      // A thumbnail needs the login, and is made when the event ends.
      const hasPicture = camera && event.end && protect.can('internal');
      return { ...describe(event), ...(hasPicture ? footageOf(event, camera) : {}) };
    });
    return { events, more: list.total === null, gaps: gapsIn(list) };
  }
}

function gapsIn({ complete, covered, note }: EventList): string[] {
  if (complete !== false) return [];
  const breaks = covered?.gaps.length ? `, with ${covered.gaps.length} breaks` : '';
  return [textOf(note) + (covered ? ` Covered: since ${covered.from}${breaks}.` : '')];
}

function footageOf({ id, type }: Fields, camera: Fields): Pick<TimelineEvent, 'footage'> {
  if (!CAMERA_EVENT_TYPES.includes(textOf(type))) return {};
  const picture = { tool: 'get_event_thumbnail', arguments: { event_id: id } };
  const names = [textOf(camera.id), parseMac(textOf(camera.mac)) ?? []].flat();
  return { footage: { camera: names, picture } };
}

function describe(event: Fields): TimelineEvent {
  const type = textOf(event.type);
  const device =
    textOf(event.cameraName) ||
    textOf(valueAt(event, 'metadata.sensorName.text')) ||
    textOf(valueAt(event, 'metadata.lightName.text')) ||
    `Device ${textOf(event.camera ?? event.device)}`.trim();
  const text = `${device} ${deedOf(type, itemsIn(event.smartDetectTypes).map(textOf))}.`;
  const isCamera = CAMERA_EVENT_TYPES.includes(type);
  return {
    at: numberOf(event.start) ?? NaN,
    kind: ALARMING.test(type) ? 'alarm' : isCamera || event.cameraName ? 'camera' : 'sensor',
    text,
    series: text,
    fields: isCamera ? { event_id: event.id } : undefined,
  };
}

function deedOf(type: string, objects: readonly string[]): string {
  const what = objects.map((object) => lowerCase(object)).join(', ') || 'something';
  if (DETECTION_TYPES.includes(type)) return `detected: ${what}`;
  if (type === 'smartAudioDetect') return `heard: ${what}`;
  if (type === 'motion') return 'saw motion';
  if (type === 'ring') return 'rang';
  return type === 'disconnect'
    ? 'disconnected'
    : `reported: ${lowerCase(type.replace(/^sensor/, ''))}`;
}
