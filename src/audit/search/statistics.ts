import { setImmediate as yieldToCalls } from 'node:timers/promises';
import type { Kysely } from 'kysely';
import { ToolError } from '../../common/errors.js';
import { inZone } from '../../common/time/typed-time.js';
import type { AuditCountsTable, Database } from '../../store/schema.js';
import { SET_TOOL } from '../audit-event.js';
import {
  type AuditFilter,
  type AuditStats,
  type Bucket,
  BUCKET_MS,
  BUCKETS,
  type StatsFilter,
} from './audit-query.js';
import { facetsOf, matches } from './conditions.js';
import { COUNTED_MS, startOf } from './index-tables.js';
import { stretchesOf } from './stretches.js';

const MAX_BUCKETS = 1_500;
/** Without a chosen bucket, the finest that gives no more than this many. */
const CHART_BUCKETS = 200;
/** So much of the counts is summed at a time, with other calls in between. */
const SUMMED_MS = 7 * BUCKET_MS.day;

type Sum = Pick<AuditCountsTable, 'start' | 'outcome' | 'calls'>;
type Range = Record<'since' | 'until', number>;

/** Calls per bucket and outcome; by default over the last day. The range grows to whole buckets. */
export async function countEntries(db: Kysely<Database>, filter: StatsFilter): Promise<AuditStats> {
  const until = filter.until?.getTime() ?? Date.now() + 1;
  const since = filter.since?.getTime() ?? until - BUCKET_MS.day;
  if (since >= until) throw new ToolError('invalid', "'since' must be before 'until'.");
  const fits = (size: Bucket): boolean => until - since <= CHART_BUCKETS * BUCKET_MS[size];
  const bucket = filter.bucket ?? BUCKETS.find(fits) ?? 'day';
  const { starts, ...range } = await bucketsOver({ since, until }, bucket, filter.zone ?? 'UTC');

  const iso = (time: number): string => new Date(time).toISOString();
  const totals = { success: 0, error: 0, refused: 0 };
  const buckets = starts.map((start) => ({ start: iso(start), ...totals }));
  const needsEntries =
    bucket === 'minute' ||
    !!filter.search ||
    filter.status !== undefined ||
    (filter.tool !== undefined && (await hasSets(db, range)));
  const slot = bucket === 'minute' ? BUCKET_MS.minute : COUNTED_MS.quarter;
  const sums = needsEntries ? sumEntries(db, filter, range, slot) : sumCounts(db, filter, range);
  for await (const some of sums) {
    for (const { start, outcome, calls } of some) {
      const counts = buckets[starts.findLastIndex((each) => each <= start)];
      if (counts !== undefined) counts[outcome] += calls;
      totals[outcome] += calls;
    }
  }
  return { bucket, since: iso(range.since), until: iso(range.until), buckets, totals };
}

/** The whole buckets that cover a range. Where the clocks change, a day is not 24 hours long. */
async function bucketsOver(
  { since, until }: Range,
  bucket: Bucket,
  zone: string,
): Promise<Range & { starts: number[] }> {
  let time = (await inZone(new Date(since), zone)).startOf(bucket);
  const first = time.toMillis();
  const length = Math.ceil((until - first) / BUCKET_MS[bucket]);
  if (length > MAX_BUCKETS) {
    const problem = `That range has ${length} ${bucket}s, over the limit of ${MAX_BUCKETS} buckets.`;
    throw new ToolError('invalid', problem);
  }
  const starts: number[] = [];
  while (time.toMillis() < until) {
    starts.push(time.toMillis());
    time = time.plus({ [bucket]: 1 });
    // In some zones the clocks jump at midnight, and that day alone begins at one o'clock.
    if (bucket === 'day') time = time.startOf('day');
  }
  return { since: first, until: time.toMillis(), starts };
}

/** A tool's entries include the sets that it was among, which are counted under their own name. */
async function hasSets(db: Kysely<Database>, { since, until }: Range): Promise<boolean> {
  const count = await db
    .selectFrom('audit_counts')
    .select('calls')
    .where((eb) => eb.and({ bucket: 'day', tool: SET_TOOL }))
    .where('start', '>', since - COUNTED_MS.day)
    .where('start', '<', until)
    .limit(1)
    .executeTakeFirst();
  return count !== undefined;
}

async function* sumCounts(
  db: Kysely<Database>,
  filter: AuditFilter,
  { since, until }: Range,
): AsyncGenerator<Sum[]> {
  for (let from = since; from < until; from += SUMMED_MS, await yieldToCalls()) {
    yield db
      .selectFrom('audit_counts')
      .select((eb) => ['start', 'outcome', eb.fn.sum<number>('calls').as('calls')])
      .where((eb) => eb.and({ ...facetsOf(filter), bucket: 'quarter' }))
      .where('start', '>=', from)
      .where('start', '<', Math.min(until, from + SUMMED_MS))
      .groupBy(['start', 'outcome'])
      .execute();
  }
}

async function* sumEntries(
  db: Kysely<Database>,
  filter: AuditFilter,
  range: Range,
  slot: number,
): AsyncGenerator<Sum[]> {
  const start = startOf(slot);
  for await (const stretch of stretchesOf(db, range)) {
    yield db
      .selectFrom('audit_entries')
      .select((eb) => [start.as('start'), 'outcome', eb.fn.countAll<number>().as('calls')])
      .where(stretch)
      .where(matches(filter))
      .groupBy([start, 'outcome'])
      .execute();
  }
}
