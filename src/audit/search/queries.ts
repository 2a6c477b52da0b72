import { type Expression, type Kysely, sql, type SqlBool } from 'kysely';
import { ToolError } from '../../common/errors.js';
import type { AuditFacets, Database } from '../../store/schema.js';
import { SET_TOOL } from '../audit-event.js';
import { parseEntry } from '../entry/audit-entry.js';
import {
  type AuditFilter,
  type AuditPage,
  type AuditQuery,
  type AuditStats,
  type Bucket,
  BUCKET_MS,
  BUCKETS,
  bucketStart,
} from './audit-query.js';
import { facetOf } from './index-tables.js';

const MAX_BUCKETS = 1_500;
/** Without a chosen bucket, the finest that gives no more than this many. */
const CHART_BUCKETS = 200;
const CURSOR = /^(\d{4}-[\d-]{5}T[\d:.]{12}Z)_(\d{1,15})$/;

export async function searchEntries(db: Kysely<Database>, query: AuditQuery): Promise<AuditPage> {
  const { since, until, cursor, limit } = query;
  let select = db
    .selectFrom('audit_entries')
    .select(['id', 'ts', 'outcome', 'line'])
    .where((eb) => eb.and(facetsOf({ ...query, tool: undefined })))
    .orderBy('ts', 'desc')
    .orderBy('id', 'desc')
    .limit(limit + 1);
  if (query.tool !== undefined) select = select.where(callsTool(facetOf(query.tool)));
  if (since !== undefined) select = select.where('ts', '>=', since.toISOString());
  if (until !== undefined) select = select.where('ts', '<', until.toISOString());
  if (cursor !== undefined) {
    const { ts, id } = readCursor(cursor);
    select = select
      .where('ts', '<=', ts)
      .where((eb) => eb.or([eb('ts', '<', ts), eb('id', '<', id)]));
  }
  const rows = await select.execute();
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    entries: rows.slice(0, limit).map(({ line, outcome }) => ({ ...parseEntry(line), outcome })),
    next_cursor: last ? Buffer.from(`${last.ts}_${last.id}`).toString('base64url') : null,
  };
}

/** Calls per bucket and outcome; by default over the last day. The range grows to whole buckets. */
export async function countEntries(
  db: Kysely<Database>,
  filter: AuditFilter & { readonly bucket?: Bucket },
): Promise<AuditStats> {
  const to = filter.until?.getTime() ?? Date.now() + 1;
  const from = filter.since?.getTime() ?? to - BUCKET_MS.day;
  if (from >= to) throw new ToolError('invalid', "'since' must be before 'until'.");
  const bucket =
    filter.bucket ?? BUCKETS.find((size) => to - from <= CHART_BUCKETS * BUCKET_MS[size]) ?? 'day';
  const first = bucketStart(from, bucket);
  const length = Math.ceil((to - first) / BUCKET_MS[bucket]);
  if (length > MAX_BUCKETS) {
    throw new ToolError(
      'invalid',
      `That range has ${length} ${bucket}s, over the limit of ${MAX_BUCKETS} buckets.`,
    );
  }
  const startOf = (index: number): string =>
    new Date(first + index * BUCKET_MS[bucket]).toISOString();
  const sums = await db
    .selectFrom('audit_counts')
    .select((eb) => ['start', 'outcome', eb.fn.sum<number>('calls').as('calls')])
    .where((eb) => eb.and({ ...facetsOf(filter), bucket }))
    .where('start', '>=', startOf(0))
    .where('start', '<', startOf(length))
    .groupBy(['start', 'outcome'])
    .execute();

  const totals = { success: 0, error: 0, refused: 0 };
  const buckets = Array.from({ length }, (_, index) => ({ start: startOf(index), ...totals }));
  for (const { start, outcome, calls } of sums) {
    const counts = buckets[(Date.parse(start) - first) / BUCKET_MS[bucket]];
    if (counts !== undefined) counts[outcome] = calls;
    totals[outcome] += calls;
  }
  return { bucket, since: startOf(0), until: startOf(length), buckets, totals };
}

/** Entries of the tool itself, and of the changes of several calls that it was among. */
function callsTool(tool: string): Expression<SqlBool> {
  const listed = `%"tools":%${JSON.stringify(tool).replaceAll(/[!%_]/g, '!$&')}%`;
  return sql`(tool = ${tool} or (tool = ${SET_TOOL} and line like ${listed} escape '!'))`;
}

function facetsOf(filter: AuditFilter): Partial<AuditFacets> {
  const chosen = (['client', 'tool', 'controller', 'outcome'] as const).filter(
    (facet) => filter[facet] !== undefined,
  );
  return Object.fromEntries(chosen.map((facet) => [facet, facetOf(filter[facet])]));
}

function readCursor(cursor: string): { ts: string; id: number } {
  const [, ts, id] = CURSOR.exec(Buffer.from(cursor, 'base64url').toString()) ?? [];
  if (ts === undefined) {
    throw new ToolError('invalid', "'cursor' must be the next_cursor of an earlier page.");
  }
  return { ts, id: Number(id) };
}
