import { Injectable } from '@nestjs/common';
import {
  ConsoleError,
  type Fields,
  ListArgs,
  ModuleTag,
  recordsIn,
  Tool,
  type ToolCall,
} from '../../../index.js';
import { ProtectApi } from '../api/protect-api.js';
import { describeEvent, hoursBefore } from './event-history.js';
import { EVENT_ROW, isForeign } from './event-types.js';
import { SearchArgs } from './event.args.js';

@ModuleTag('protect', { area: 'events' })
@Injectable()
export class SearchTools {
  constructor(private readonly protect: ProtectApi) {}

  @Tool({
    name: 'search_detections',
    effect: 'read',
    description:
      'Find detections by labels, such as vehicleType:truck with color:black, latest first. Needs a console login.',
    rows: EVENT_ROW,
    keywords: 'find anything car colour van red white',
  })
  async search(args: SearchArgs, { now }: ToolCall): Promise<Fields[]> {
    const protect = this.protect.on(args.controller);
    const api = protect.require('Searching detections', 'internal');
    const cameras = await protect.list('camera', api);
    const cameraId = await protect.cameraId(args.camera_id);
    const { events } = await protect.object(api, '/detection-search', {
      labels: cameraId ? [...args.labels, `camera:${cameraId}`] : args.labels,
      start: hoursBefore(now, args.hours_back),
      end: now.getTime(),
      minConfidence: args.min_confidence,
      limit: args.limit,
      orderDirection: 'DESC',
    });
    if (!Array.isArray(events)) throw new ConsoleError("Protect's search gave no list of events.");
    return recordsIn(events)
      .filter(({ type }) => !isForeign(type) && !args.labels.some(isForeign))
      .map((event) => describeEvent(event, cameras));
  }

  @Tool({
    name: 'list_detection_labels',
    effect: 'read',
    description: 'List the labels that search_detections takes. Needs a console login.',
    keywords: 'colours vehicle types attributes',
    rows: ['group', 'label', 'value'],
  })
  async labels(args: ListArgs): Promise<Fields[]> {
    const protect = this.protect.on(args.controller);
    const api = protect.require('Searching detections', 'internal');
    const groups = await protect.object(api, '/detection-search/labels');
    return Object.entries(groups)
      .flatMap(([group, labels]) => recordsIn(labels).map((label): Fields => ({ group, ...label })))
      .filter(({ value }) => !isForeign(value));
  }
}
