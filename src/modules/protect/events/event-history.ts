import { Injectable } from '@nestjs/common';
import { type Coverage, type Fields, periodOf, textOf, type ToolCall } from '../../../index.js';
import { isoTime } from '../../../internal.js';
import { ProtectApi } from '../api/protect-api.js';
import type { ProtectClient } from '../api/protect-client.js';
import { type EventQuery, matches } from './event-types.js';
import { ProtectFeed } from './protect-feed.js';

const PAGE_SIZE = 100;
const MAX_PAGES = 100;
/** Lets in the newest events of a console whose clock runs a little ahead. */
const CLOCK_SLACK_MS = 60_000;

interface HistoryQuery extends EventQuery {
  readonly types: readonly string[];
  readonly since: number;
  /** Set where the caller named an end. */
  readonly until?: number;
  readonly now: Date;
  /** Reading stops once this many are found. */
  readonly rowsNeeded: number;
}

export interface EventList {
  readonly result: Fields[];
  /** Null where older events were left unread. */
  readonly total?: null;
  readonly complete?: boolean;
  readonly covered?: Omit<Coverage, 'complete'>;
  readonly note?: string;
}

/** The part of a query that a call's period, or else its last `hours`, decides. */
export function extentOf(
  call: ToolCall,
  hours: number,
): Pick<HistoryQuery, 'since' | 'until' | 'now'> {
  const { from, to } = periodOf(call, hours);
  return { since: from, until: to < call.now.getTime() ? to : undefined, now: call.now };
}

/** A bare array stands for the whole answer, so one with a caveat keeps its envelope. */
export const bareIfWhole = (list: EventList): EventList | Fields[] =>
  list.complete === undefined && list.total === undefined ? list.result : list;

/** Adds the camera's name and a readable time. */
export function describeEvent(event: Fields, cameras: readonly Fields[]): Fields {
  const camera = cameras.find(({ id }) => id === (event.camera ?? event.device));
  return {
    ...event,
    time: isoTime(event.start),
    ...(camera && { camera: camera.id, cameraName: camera.name }),
  };
}

/** Past events: from the console's own log with a login, else those heard since start-up. */
@Injectable()
export class EventHistory {
  constructor(
    private readonly protect: ProtectApi,
    private readonly feed: ProtectFeed,
  ) {}

  /** Latest first. */
  async list(controller: string, query: HistoryQuery): Promise<EventList> {
    // Protect would take no types for all of them.
    if (query.types.length === 0) return { result: [] };
    const protect = this.protect.on(controller);
    const cameras = await protect.list('camera');
    const list = protect.can('internal')
      ? await this.logged(protect, query)
      : await this.heard(controller, query);
    return { ...list, result: list.result.map((event) => describeEvent(event, cameras)) };
  }

  private async heard(controller: string, query: HistoryQuery): Promise<EventList> {
    const recent = await this.feed.recent(controller, query.since, (event) =>
      matches(event, query),
    );
    const { complete, ...covered } = recent.covered;
    const note =
      "Protect's published API keeps no history, so these are only the events heard in the time covered. A console login (UNIFI_OS_USERNAME and UNIFI_OS_PASSWORD) gives the rest.";
    return { result: recent.events, complete, covered, ...(!complete && { note }) };
  }

  private async logged(protect: ProtectClient, query: HistoryQuery): Promise<EventList> {
    const request = {
      // Without types, Protect is known to page wrongly.
      types: query.types,
      smartDetectTypes: query.object,
      start: query.since,
      end: query.until ?? query.now.getTime() + CLOCK_SLACK_MS,
      orderDirection: 'DESC',
      limit: PAGE_SIZE,
    };
    // By id, since an event that begins meanwhile pushes one from each page onto the next.
    const found = new Map<unknown, Fields>();
    let reached: unknown;
    for (let offset = 0; offset < MAX_PAGES * PAGE_SIZE; offset += PAGE_SIZE) {
      const page = await protect.records('internal', '/events', { ...request, offset });
      for (const event of page) if (matches(event, query)) found.set(event.id, event);
      if (page.length < PAGE_SIZE) return { result: [...found.values()] };
      if (found.size >= query.rowsNeeded) return { result: [...found.values()], total: null };
      reached = isoTime(page.at(-1)?.start);
    }
    const note = `Only the latest ${MAX_PAGES * PAGE_SIZE} events were searched, back to ${textOf(reached)}.`;
    return { result: [...found.values()], complete: false, note };
  }
}
