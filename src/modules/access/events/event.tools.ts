import {
  Arg,
  ControllerArgs,
  type Fields,
  ListArgs,
  Period,
  periodOf,
  Picture,
  recordPath,
  textOf,
  Tool,
  type ToolCall,
  ToolError,
} from '../../../index.js';
import { AccessApi } from '../access-api.js';
import { AccessArea } from '../access-area.js';
import { incompleteness, type ListResult, resultOf } from '../listing.js';
import { DoorFeed } from './door-feed.js';
import { DoorLocator } from './door-locator.js';
import { type LogSearch, readDoorLog, summarize } from './door-log.js';
import { EVENT_TYPES } from './notifications.js';

const ROWS = [
  'timestamp',
  'result',
  'door_id',
  'door_name',
  'user_id',
  'user_name',
  'method',
  'reason',
  'capture_id',
];
const RESULTS = ['', 'granted', 'denied'];
const HOURS = { min: 1, max: 720 };
const LIMIT = { min: 1, max: 1000 };
const SUMMARIZED = 500;
const LONGEST_WAIT_SECONDS = 300;

@Period('timestamp')
class RecentArgs extends ListArgs {
  @Arg.integer('', LIMIT) override limit: number = 20;
}

@Period('timestamp')
class AttemptArgs extends ListArgs {
  @Arg.integer('', HOURS) hours_back: number = 24;
  @Arg.text('Id or name') door_id: string = '';
  @Arg.integer('', LIMIT) override limit: number = 100;
}

class EventArgs extends AttemptArgs {
  @Arg.choice(RESULTS) result: string = '';
}

@Period(null)
class SummaryArgs extends ControllerArgs {
  @Arg.integer('', HOURS) hours_back: number = 24;
}

class WaitArgs extends ControllerArgs {
  @Arg.text('Id or name') door_id: string = '';
  @Arg.choice(['', ...EVENT_TYPES]) event_type: string = '';
  @Arg.choice(RESULTS) result: string = '';
  @Arg.integer('', { min: 1, max: LONGEST_WAIT_SECONDS }) timeout_seconds: number = 30;
}

class CaptureRef extends ControllerArgs {
  @Arg.text('From a row of get_timeline') capture_id!: string;
}

@AccessArea('events')
export class EventTools {
  constructor(
    private readonly access: AccessApi,
    private readonly feed: DoorFeed,
  ) {}

  @Tool({
    name: 'list_access_events',
    effect: 'read',
    description: 'List who was let in or refused at which door, latest first.',
    keywords: 'badge swipes entry log history came entered arrived',
    rows: ROWS,
  })
  list(args: EventArgs, call: ToolCall): Promise<ListResult> {
    return this.search(args.controller, args, call);
  }

  @Tool({
    name: 'get_recent_access_events',
    effect: 'read',
    description:
      'List the latest door entries and refusals of the past day. To filter or look further back use list_access_events.',
    keywords: 'today badge swipes who came',
    rows: ROWS,
  })
  recent({ controller }: RecentArgs, call: ToolCall): Promise<ListResult> {
    return this.search(controller, { hours_back: 24 }, call);
  }

  @Tool({
    name: 'list_failed_access_attempts',
    effect: 'read',
    description: 'List refused attempts to open a door, with the reason.',
    keywords: 'denied rejected unknown badge wrong pin',
    rows: ROWS,
  })
  failed({ controller, hours_back, door_id }: AttemptArgs, call: ToolCall): Promise<ListResult> {
    return this.search(controller, { hours_back, door_id, result: 'denied' }, call);
  }

  @Tool({
    name: 'summarize_access_activity',
    effect: 'read',
    description: `Count the latest ${SUMMARIZED} door entries and refusals by door and by person.`,
    keywords: 'busiest report statistics',
  })
  async summary(
    { controller, hours_back }: SummaryArgs,
    { now, period, mayRead }: ToolCall,
  ): Promise<Fields> {
    if (!mayRead('list_access_events')) return {};
    const extent = { now, period, rowsNeeded: SUMMARIZED + 1 };
    const { rows, gaps } = await readDoorLog(this.access.on(controller), { hours_back }, extent);
    const truncated = rows.length > SUMMARIZED || gaps.length > 0;
    return {
      ...(period ? periodOf(extent, hours_back) : { hours_back }),
      ...summarize(rows.slice(0, SUMMARIZED)),
      truncated,
      ...(truncated && {
        note: `Only the latest ${Math.min(rows.length, SUMMARIZED)} events are counted. Ask for fewer hours.`,
      }),
    };
  }

  @Tool({
    name: 'wait_for_door_event',
    effect: 'read',
    description:
      'Wait for the next entry, refusal, doorbell ring or change at a door, or until the time is up.',
    keywords: 'watch live notify arrives alert tell me bell opens',
    timeoutMs: (LONGEST_WAIT_SECONDS + 60) * 1000,
  })
  async wait(args: WaitArgs, { signal }: ToolCall): Promise<Fields> {
    const locator = await DoorLocator.load(this.access.on(args.controller), args.door_id);
    const matches = (event: Fields): boolean =>
      ['', event.type].includes(args.event_type) &&
      ['', event.result].includes(args.result) &&
      locator.place(event) !== undefined;
    const { event, covered } = await this.feed.next(
      args.controller,
      matches,
      args.timeout_seconds * 1000,
      signal,
    );
    return { timed_out: event === null, event: event && locator.place(event), covered };
  }

  @Tool({
    name: 'get_door_picture',
    effect: 'read',
    description: "Get the picture that a door's reader took at an entry or refusal.",
    keywords: 'photo image capture badge',
  })
  async picture({ controller, capture_id }: CaptureRef): Promise<Picture> {
    const access = this.access.on(controller);
    const capture = await access.getOrNull(recordPath('/system/logs/resource', capture_id));
    const path = textOf(capture?.video_record_thumbnail);
    if (!path) throw new ToolError('not_found', `Access holds no picture for '${capture_id}'.`);
    return new Picture(await access.download(path), { capture_id });
  }

  private async search(controller: string, search: LogSearch, call: ToolCall): Promise<ListResult> {
    const log = await readDoorLog(this.access.on(controller), search, call);
    if (log.rows.length < call.rowsNeeded) return resultOf(log);
    return { result: log.rows, total: null, ...incompleteness(log.gaps) };
  }
}
