import { orderBy, uniqBy } from 'es-toolkit/array';
import { pick } from 'es-toolkit/object';
import pLimit from 'p-limit';
import { within } from '../../common/async/deadline.js';
import { ToolError } from '../../common/errors.js';
import { redact } from '../../common/redact.js';
import type { TimelineEvent, TimelineEvents, TimelineQuery } from './timeline-source.js';

/** The sites of one console share its small pool of connections. */
const AT_ONCE = 16;
const MAX_TEXT_LENGTH = 300;

export type Range = Pick<TimelineQuery, 'from' | 'to' | 'limit' | 'signal'>;

export interface FeedEvent extends TimelineEvent {
  readonly module?: string;
  readonly controller?: string;
}

export interface FeedEvents extends TimelineEvents {
  readonly events: readonly FeedEvent[];
}

/** One source on one controller. The journal spans them all, so its events name their own. */
export interface Feed {
  /** The tool that lists the same events. */
  readonly source: string;
  readonly module?: string;
  readonly controller?: string;
  readonly secrets?: readonly string[];
  readonly read: (range: Range) => Promise<FeedEvents | undefined>;
}

export interface Reading {
  readonly feed: Feed;
  /** Redacted. */
  readonly events: readonly FeedEvent[];
  /** Events at this time and before may be unread. Infinity if it was cut before it gave any. */
  readonly cutAt?: number;
  readonly gaps: readonly string[];
  readonly error?: unknown;
}

/** Reads side by side, and never rejects. `deadline` is in epoch milliseconds. */
export async function readFeeds(
  feeds: readonly Feed[],
  range: Range,
  deadline: number,
): Promise<Reading[]> {
  const readOne = async (feed: Feed): Promise<Reading[]> => {
    try {
      const left = deadline - Date.now();
      if (left <= 0 || range.signal.aborted) tooLate();
      const read = await within(left, tooLate, feed.read(range));
      return read ? [readingOf(feed, read, range)] : [];
    } catch (error) {
      return [{ feed, events: [], gaps: [], error }];
    }
  };
  const limit = pLimit(AT_ONCE);
  return (await Promise.all(feeds.map((feed) => limit(readOne, feed)))).flat();
}

/** Latest first, in the same order on every call, since a cursor counts on it. */
export function mergeEvents(readings: readonly Reading[]): FeedEvent[] {
  const events = uniqBy(
    readings.flatMap((reading) => reading.events),
    (event) => (event.id ? `${event.module}\n${event.controller}\n${event.id}` : event),
  );
  const tie = ({ controller, module, text, id }: FeedEvent): string =>
    [controller, module, text, id].join('\n');
  return orderBy(events, ['at', tie], ['desc', 'asc']);
}

function tooLate(): never {
  throw new ToolError('timeout', 'It gave no answer in time.');
}

function readingOf(feed: Feed, read: FeedEvents, range: Range): Reading {
  const { module, controller, secrets } = feed;
  const gaps = [...(read.gaps ?? [])];
  const timed = read.events.filter(({ at }) => Number.isFinite(at));
  const untimed = read.events.length - timed.length;
  if (untimed > 0) gaps.push(`Events without a time are left out (${untimed}).`);
  const oldest = timed.reduce((least, { at }) => Math.min(least, Math.floor(at)), Infinity);
  const events = timed.map((event): FeedEvent => {
    // Before search and before the cut, either of which could show a part of a secret.
    const { text, fields } = redact(pick(event, ['text', 'fields']), { secrets });
    const short = text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}…` : text;
    const origin = module === undefined ? undefined : { module, controller };
    return { ...event, ...origin, at: Math.floor(event.at), text: short, fields };
  });
  return { feed, events, gaps, cutAt: read.more && oldest >= range.from ? oldest : undefined };
}
