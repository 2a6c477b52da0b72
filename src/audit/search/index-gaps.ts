import type { Kysely } from 'kysely';
import { isoTime } from '../../common/json.js';
import type { Database } from '../../store/schema.js';
import type { LogFiles } from '../files/log-files.js';
import { type AuditFilter, BUCKET_MS, type Completeness } from './audit-query.js';
import { type EntryRow, rowOf } from './entry-row.js';

const GAP_EVENT = 'audit.index_gap';
/** So that `since=90d`, worked out a moment ago, is within a retention of 90 days. */
const SLACK_MS = 60_000;

type Range = Pick<AuditFilter, 'since' | 'until'>;

interface IndexRetention {
  /** The index's retention deletes what is older. */
  readonly cutOff: Date;
  /** The log, if it can be read back. */
  readonly files: LogFiles | undefined;
}

/** Stands in the index for entries that never reached it, at the time of the last one. */
export function gapRow(ts: string, count: number): EntryRow | undefined {
  const error = `${count} entries are in the log but not in the index.`;
  return rowOf({ ts, tool: GAP_EVENT, success: false, error });
}

/** Says so if the log may hold entries in this range of time that the index does not. */
export async function completenessOf(
  db: Kysely<Database>,
  range: Range,
  retained: IndexRetention,
): Promise<Completeness> {
  const { oldest } = await db
    .selectFrom('audit_entries')
    .select((eb) => eb.fn.min('at').as('oldest'))
    .executeTakeFirstOrThrow();
  const start = oldest ?? Date.now() - SLACK_MS;
  if (await reachesBefore(start, range, retained)) {
    const note = `The index begins on ${new Date(start).toISOString().slice(0, 10)}. Earlier entries are only in the log itself.`;
    return { complete: false, note };
  }
  const gap = await latestGap(db);
  if (gap === undefined || gap < (range.since?.toISOString() ?? '')) return {};
  const note = `Entries from an outage of the database, up to ${gap}, are missing from the index. The log itself has them.`;
  return { complete: false, note };
}

/** Whether the range has entries from before `start`. Without a log to read, retention tells. */
async function reachesBefore(
  start: number,
  { since, until }: Range,
  { cutOff, files }: IndexRetention,
): Promise<boolean> {
  if (since && since.getTime() >= start) return false;
  if (!files) {
    const earliest = (since ?? until)?.getTime() ?? Infinity;
    return earliest < Math.min(start, cutOff.getTime()) - SLACK_MS;
  }
  const first = (await files.firstTimeFrom(since))?.getTime() ?? Infinity;
  return first < Math.min(start, until?.getTime() ?? Infinity);
}

/** Asks the daily counts first: the entries have no index by tool. */
async function latestGap(db: Kysely<Database>): Promise<string | undefined> {
  const { day } = await db
    .selectFrom('audit_counts')
    .select((eb) => eb.fn.max('start').as('day'))
    .where((eb) => eb.and({ bucket: 'day', tool: GAP_EVENT, client: '', outcome: 'error' }))
    .executeTakeFirstOrThrow();
  if (!day) return undefined;
  const { latest } = await db
    .selectFrom('audit_entries')
    .select((eb) => eb.fn.max('at').as('latest'))
    .where('at', '>=', day)
    .where('at', '<', day + BUCKET_MS.day)
    .where((eb) => eb.and({ tool: GAP_EVENT, client: '' }))
    .executeTakeFirstOrThrow();
  return isoTime(latest) ?? undefined;
}
