import { type Fields, ToolError } from '../../../../index.js';
import { isoTime } from '../../../../internal.js';
import { ifOffered, type SiteApi } from '../../core/index.js';
import type { Window } from '../window.js';
import {
  isRouteMissing,
  latestFirst,
  type Log,
  MAX_LOG_ROWS,
  messageIn,
  readLog,
  timeOf,
} from './system-log.js';

/** A system log, and the classic route that held its rows until Network 10. */
interface Routes {
  readonly current: string;
  /** Narrows the current route. The former one ignores it, so check each row as well. */
  readonly filter?: Fields;
  readonly former: string;
  /** The body for a former route that takes no window or limit. */
  readonly formerFilter?: Fields;
}

export interface SourcedLog extends Log {
  readonly source: string;
}

export const EVENTS: Routes = { current: 'system-log/all', former: 'stat/event' };
export const ALARMS: Routes = {
  current: 'system-log/critical',
  former: 'list/alarm',
  formerFilter: { archived: false },
};

/** Only a console that lacks the system log is asked the old way: any other failure must show. */
export async function readEvents(
  site: SiteApi,
  routes: Routes,
  window: Window,
  maxRows?: number,
): Promise<SourcedLog> {
  try {
    const log = await readLog(site, routes.current, window, { filter: routes.filter, maxRows });
    return { ...log, source: routes.current };
  } catch (error) {
    const former = isRouteMissing(error) && (await readFormer(site, routes, window, maxRows));
    if (former) return former;
    throw error;
  }
}

export async function readArchivedAlarms(
  site: SiteApi,
  window: Window,
  maxRows: number,
): Promise<SourcedLog> {
  const log = await readFormer(
    site,
    { ...ALARMS, formerFilter: { archived: true } },
    window,
    maxRows,
  );
  if (log) return log;
  const advice = 'Leave archived out to read its critical log';
  throw new ToolError('unsupported', `This Network version archives no alarms. ${advice}.`);
}

export function showEvent(row: Fields): Fields {
  const timestamp = timeOf(row);
  return { ...row, timestamp, time: isoTime(timestamp), message: messageIn(row) };
}

async function readFormer(
  site: SiteApi,
  { former, formerFilter }: Routes,
  window: Window,
  maxRows = 0,
): Promise<SourcedLog | undefined> {
  const limit = Math.max(maxRows, MAX_LOG_ROWS);
  const query = formerFilter ?? { within: window.hours, _sort: '-time', _limit: limit };
  const received = await ifOffered(site.classic(former, query));
  if (!received) return undefined;
  const rows = latestFirst(received, window);
  const complete = received.length < limit || rows.length < received.length;
  return { source: former, rows, total: rows.length, complete };
}
