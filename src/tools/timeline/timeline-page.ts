import { clamp } from 'es-toolkit/math';
import { type Fields, isoTime } from '../../common/json.js';
import { foldEvents, type Run } from './fold.js';
import { pictureFinder } from './pictures.js';
import { type Feed, type FeedEvent, mergeEvents, readFeeds, type Reading } from './read-feeds.js';
import type { Position } from './timeline-cursor.js';

/** Most pages fill from a short read. Only a source that cuts one short is read further. */
const SHORT_READ = 200;
const LONG_READ = 2000;
/** Shared out among the sources that are read further, however many sites there are. */
const MAX_EVENTS = 20_000;
/** Under the minute after which many clients give up. */
const DEADLINE_MS = 40_000;
/** The exit writes each time with an offset, which is longer than `Z`. */
const OFFSET_BYTES = 12;

interface PageRequest {
  readonly feeds: readonly Feed[];
  readonly position: Position;
  readonly maxRows: number;
  readonly maxBytes: number;
  readonly signal: AbortSignal;
  /** Judges each event by the row that it would have alone, before any is folded. */
  readonly wanted: (row: Fields) => boolean;
  readonly mayCall: (tool: string, controller: string) => boolean;
}

export interface Page {
  readonly rows: Fields[];
  readonly readings: readonly Reading[];
  readonly next?: Position;
  /** The sources whose limit ended the page before it was full. */
  readonly endedBy: readonly Reading[];
}

/** One page, latest first. Its cost does not depend on the period's length or the pages before it. */
export async function readPage(request: PageRequest): Promise<Page> {
  const { feeds, position, signal } = request;
  const range = { from: position.from, to: position.to, signal };
  const deadline = Date.now() + DEADLINE_MS;
  const short = await readFeeds(feeds, { ...range, limit: SHORT_READ }, deadline);
  const page = pageOf(short, request);
  if (page.endedBy.length === 0) return page;

  const cut = short.filter(({ cutAt }) => cutAt !== undefined).map(({ feed }) => feed);
  const limit = clamp(Math.floor(MAX_EVENTS / cut.length), SHORT_READ, LONG_READ);
  // If a long read fails, the short one stands, and the next page goes on from its end.
  const long = (await readFeeds(cut, { ...range, limit }, deadline)).filter(({ error }) => !error);
  const longer = (reading: Reading): Reading =>
    noteLoss(long.find(({ feed }) => feed === reading.feed) ?? reading, position.to);
  return pageOf(short.map(longer), request);
}

function pageOf(readings: readonly Reading[], request: PageRequest): Page {
  const { from, to, shown } = request.position;
  // No page goes further back than every source has been read, or it would pass over events.
  const cutAt = Math.max(from - 1, ...readings.map((reading) => reading.cutAt ?? -Infinity));
  // An instant with more events than one read takes is left behind, or paging would never end.
  const floor = Math.min(cutAt, to - 1);
  const all = mergeEvents(readings);
  const rowOf = rowMaker(all, request);
  const matching = all.filter(
    (event) => event.at > floor && event.at <= to && request.wanted(searchable(event)),
  );
  const skipped = Math.min(shown, matching.filter(({ at }) => at === to).length);

  const { runs, taken } = foldEvents(matching.slice(skipped), {
    ...request,
    sizeOf: (run) => Buffer.byteLength(JSON.stringify(rowOf(run))) + OFFSET_BYTES,
  });
  const page = { rows: runs.map(rowOf), readings };

  const end = skipped + taken;
  const following = matching[end];
  if (following) {
    const first = matching.findIndex(({ at }) => at === following.at);
    return { ...page, next: { from, to: following.at, shown: end - first }, endedBy: [] };
  }
  const endedBy = readings.filter((reading) => reading.cutAt === cutAt);
  return { ...page, next: floor >= from ? { from, to: floor, shown: 0 } : undefined, endedBy };
}

/** Names what no later page can fetch either. */
function noteLoss(reading: Reading, to: number): Reading {
  const { cutAt = -Infinity, gaps } = reading;
  if (cutAt < to) return reading;
  if (cutAt > to) {
    const gap = 'It stopped reading before it reached this period.';
    return { ...reading, cutAt: undefined, gaps: [...gaps, gap] };
  }
  const gap = `More events fell on ${isoTime(to)} than one read takes.`;
  return { ...reading, gaps: [...gaps, gap] };
}

function searchable({ at, module, controller, kind, text, fields }: FeedEvent): Fields {
  return { ...fields, time: isoTime(at), module, controller, kind, text };
}

function rowMaker(events: readonly FeedEvent[], request: PageRequest): (run: Run) => Fields {
  const pictureOf = pictureFinder(events, request.mayCall);
  return ({ first, last, count }) => {
    const own = {
      time: isoTime(first.at),
      module: first.module,
      controller: first.controller,
      kind: first.kind,
      text: first.text,
    };
    const picture = pictureOf(first);
    return {
      ...own,
      ...first.fields,
      // A source's fields come after these, and cannot replace them.
      ...own,
      ...(count > 1 && { count, until: isoTime(last.at) }),
      ...(last.text !== first.text && { last: last.text }),
      ...(picture && { picture }),
    };
  };
}
