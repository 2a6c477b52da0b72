import { chunk } from 'es-toolkit/array';
import { type CompiledQuery, type DialectAdapter, type Kysely, type RawBuilder, sql } from 'kysely';
import { DAY_MS } from '../../common/time/duration.js';
import type { AuditCountsTable, AuditFacets, Database } from '../../store/schema.js';
import { searchable } from '../../store/search-text.js';
import type { EntryRow } from './entry-row.js';
import { stretchesOf } from './stretches.js';

/** Every time zone is a whole number of quarter hours from UTC, so those add up to any local day. */
export const COUNTED_MS = { quarter: 900_000, day: DAY_MS } as const;
const COUNTED = ['quarter', 'day'] as const;
type Counted = (typeof COUNTED)[number];

const FACETS = ['client', 'tool', 'controller', 'outcome'] as const;
const ROWS_PER_INSERT = 100;
const ROWS_PER_DELETE = 2_000;

export async function insertEntries(
  db: Kysely<Database>,
  rows: readonly EntryRow[],
): Promise<void> {
  for (const values of chunk(rows, ROWS_PER_INSERT)) {
    await db.executeQuery(insertOf(db, await withSummaries(db, values)));
  }
  for (const values of chunk(countsOf(rows), ROWS_PER_INSERT)) {
    await db
      .insertInto('audit_counts')
      .values(values)
      .onConflict((conflict) =>
        conflict.columns(['bucket', 'start', ...FACETS]).doUpdateSet((eb) => ({
          calls: eb('audit_counts.calls', '+', eb.ref('excluded.calls')),
        })),
      )
      .execute();
  }
}

/** Those of `rows` that the index does not hold. They should be close in time. */
export async function notIndexed(
  db: Kysely<Database>,
  rows: readonly EntryRow[],
): Promise<EntryRow[]> {
  if (rows.length === 0) return [];
  const held = await db
    .selectFrom('audit_entries')
    .select(['at', 'ids', 'rest'])
    .where('at', 'in', [...new Set(rows.map(({ at }) => at))])
    .execute();
  const keyOf = ({ at, ids, rest }: (typeof held)[number]): string => `${at} ${ids || rest}`;
  const keys = new Set(held.map(keyOf));
  return rows.filter((row) => !keys.has(keyOf(row)));
}

/** Makes the counts agree with the entries again. */
export async function recount(db: Kysely<Database>): Promise<void> {
  await db.deleteFrom('audit_counts').execute();
  for (const bucket of COUNTED) {
    const start = startOf(COUNTED_MS[bucket]);
    await db
      .insertInto('audit_counts')
      .columns([...FACETS, 'bucket', 'start', 'calls'])
      .expression(
        db
          .selectFrom('audit_entries')
          .select([...FACETS, sql.lit(bucket).as('bucket'), start.as('start')])
          .select((eb) => eb.fn.countAll().as('calls'))
          .groupBy([start, ...FACETS]),
      )
      .execute();
  }
}

/** An entry's time, rounded down to a multiple of `length`. */
export const startOf = (length: number): RawBuilder<number> =>
  sql<number>`at - at % ${sql.lit(length)}`;

export async function deleteBefore(db: Kysely<Database>, time: Date): Promise<void> {
  const until = time.getTime();
  for await (const stretch of stretchesOf(db, { until }, ROWS_PER_DELETE)) {
    await db.deleteFrom('audit_entries').where(stretch).execute();
  }
  for (const bucket of COUNTED) {
    await db
      .deleteFrom('audit_counts')
      .where('bucket', '=', bucket)
      .where('start', '<=', until - COUNTED_MS[bucket])
      .execute();
  }
  await db.deleteFrom('audit_lost_heads').where('ts', '<', time.toISOString()).execute();
}

const fullInserts = new WeakMap<DialectAdapter, CompiledQuery>();

/** Building the SQL costs as much as running it, so that of a full batch is built only once. */
function insertOf(db: Kysely<Database>, rows: EntryRow[]): CompiledQuery {
  const build = (): CompiledQuery => db.insertInto('audit_entries').values(rows).compile();
  if (rows.length < ROWS_PER_INSERT) return build();
  const { adapter } = db.getExecutor();
  const query = fullInserts.get(adapter) ?? build();
  fullInserts.set(adapter, query);
  // `rowOf` gives every row the same columns in the same order.
  const parameters: unknown[] = [];
  for (const row of rows) parameters.push(...Object.values(row));
  return { ...query, parameters };
}

/** A write may name its record by id alone. The summary of its change has the name. */
async function withSummaries(db: Kysely<Database>, rows: EntryRow[]): Promise<EntryRow[]> {
  const ids = rows.flatMap(({ change_id }) => change_id ?? []);
  if (ids.length === 0) return rows;
  const changes = await db
    .selectFrom('changes')
    .select(['id', 'summary'])
    .where('id', 'in', ids)
    .execute();
  const summaries = new Map(changes.map(({ id, summary }) => [id, searchable(summary)]));
  return rows.map((row) => {
    const summary = summaries.get(row.change_id ?? '') ?? '';
    return row.words.includes(summary) ? row : { ...row, words: `${summary} ${row.words}` };
  });
}

/** In one order for all, so that replicas that add to the same counts do not deadlock. */
function countsOf(rows: readonly EntryRow[]): AuditCountsTable[] {
  const counts = new Map<string, AuditCountsTable>();
  const add = (bucket: Counted, at: number, facets: AuditFacets, calls: number): void => {
    const { client, tool, controller, outcome } = facets;
    const start = at - (at % COUNTED_MS[bucket]);
    const key = `${bucket}${start}\0${client}\0${tool}\0${controller}\0${outcome}`;
    const count = counts.get(key);
    if (count) count.calls += calls;
    else counts.set(key, { bucket, start, client, tool, controller, outcome, calls });
  };
  for (const row of rows) add('quarter', row.at, row, 1);
  for (const quarter of Array.from(counts.values()))
    add('day', quarter.start, quarter, quarter.calls);
  return [...counts].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, count]) => count);
}
