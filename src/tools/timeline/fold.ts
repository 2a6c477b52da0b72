import type { FeedEvent } from './read-feeds.js';

/** After a longer pause, an event is news: a device that arrives, or a camera that sees more. */
const PAUSE_MS = 15 * 60_000;

/** The events of one row. */
export interface Run {
  readonly first: FeedEvent;
  readonly last: FeedEvent;
  readonly count: number;
}

interface Room {
  readonly maxRows: number;
  readonly maxBytes: number;
  readonly sizeOf: (run: Run) => number;
}

/**
 * Folds events, latest first, into rows until the room is used up. The rows hold exactly the first
 * `taken` events, so the next page can start behind those and count each event once.
 */
export function foldEvents(
  events: readonly FeedEvent[],
  { maxRows, maxBytes, sizeOf }: Room,
): { runs: Run[]; taken: number } {
  const rows: { run: Run; size: number }[] = [];
  const latestRowOf = new Map<string, number>();
  let [taken, bytes] = [0, 0];
  for (const event of events) {
    const series = event.series && `${event.module}\n${event.controller}\n${event.series}`;
    const open = (series ? latestRowOf.get(series) : undefined) ?? rows.length;
    const index = leadsTo(event, rows[open]?.run.first) ? open : rows.length;
    const held = rows[index];
    const run = { first: event, last: held?.run.last ?? event, count: (held?.run.count ?? 0) + 1 };
    const size = sizeOf(run);
    bytes += size - (held?.size ?? 0);
    if (taken > 0 && (index >= maxRows || bytes > maxBytes)) break;
    rows[index] = { run, size };
    if (series) latestRowOf.set(series, index);
    taken++;
  }
  return { runs: rows.map(({ run }) => run).sort((a, b) => b.first.at - a.first.at), taken };
}

function leadsTo(event: FeedEvent, later?: FeedEvent): boolean {
  return later !== undefined && (later.continues === true || later.at - event.at <= PAUSE_MS);
}
