import {
  ConsoleError,
  type Fields,
  ListArgs,
  periodOf,
  recordsIn,
  Tool,
  type ToolCall,
} from '../../../index.js';
import { ProtectApi } from '../api/protect-api.js';
import { ProtectArea } from '../protect-area.js';
import { describeEvent, type EventList } from './event-history.js';
import { EVENT_ROW, isForeign } from './event-types.js';
import { SearchArgs } from './event.args.js';

const MAX_HITS = 1000;

@ProtectArea('events')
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
  async search(args: SearchArgs, call: ToolCall): Promise<EventList | Fields[]> {
    const protect = this.protect.on(args.controller);
    const api = protect.require('Searching detections', 'internal');
    const cameras = await protect.list('camera', api);
    const cameraId = await protect.cameraId(args.camera_id);
    const limit = Math.min(call.rowsNeeded, MAX_HITS);
    const { from, to } = periodOf(call, args.hours_back);
    const { events } = await protect.object(api, '/detection-search', {
      labels: cameraId ? [...args.labels, `camera:${cameraId}`] : args.labels,
      start: from,
      end: to,
      minConfidence: args.min_confidence,
      limit,
      orderDirection: 'DESC',
    });
    if (!Array.isArray(events)) throw new ConsoleError("Protect's search gave no list of events.");
    const result = recordsIn(events)
      .filter(({ type }) => !isForeign(type) && !args.labels.some(isForeign))
      .map((event) => describeEvent(event, cameras));
    if (events.length < limit) return result;
    if (limit < MAX_HITS) return { result, total: null };
    const note = `Only the latest ${MAX_HITS} detections were read. Ask for fewer hours or more labels.`;
    return { result, complete: false, note };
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
