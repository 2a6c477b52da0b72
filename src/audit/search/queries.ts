import { type Expression, type Kysely, sql, type SqlBool } from 'kysely';
import { ToolError } from '../../common/errors.js';
import { fieldsIn, textOf } from '../../common/json.js';
import type { Database } from '../../store/schema.js';
import type { AuditPage, AuditQuery, FoundEntry } from './audit-query.js';
import { matches, ofChange, statusNow } from './conditions.js';
import { entryOf } from './entry-row.js';
import { stretchesOf } from './stretches.js';

/** An entry's id is its place in the index's order, and a cursor the id of a page's last entry. */
const PLACE = /^(-?\d{1,15})-(\d{1,15})$/;

export async function searchEntries(db: Kysely<Database>, query: AuditQuery): Promise<AuditPage> {
  const { since, until, cursor, limit } = query;
  const after = cursor === undefined ? undefined : placeOf(cursor);
  if (cursor !== undefined && !after) {
    throw new ToolError('invalid', "'cursor' must be the next_cursor of an earlier page.");
  }
  const conditions = [matches(query)];
  if (after) conditions.push(sql`(at < ${after.at} or id < ${after.id})`);
  const end = Math.min(until?.getTime() ?? Number.MAX_SAFE_INTEGER, (after?.at ?? Infinity) + 1);

  const found: FoundEntry[] = [];
  for await (const stretch of stretchesOf(db, { since: since?.getTime(), until: end })) {
    found.push(...(await newest(db, [stretch, ...conditions], limit + 1 - found.length)));
    if (found.length > limit) break;
  }
  const last = found.length > limit ? found[limit - 1] : undefined;
  return { entries: found.slice(0, limit), next_cursor: last?.id ?? null };
}

export async function findEntry(db: Kysely<Database>, id: string): Promise<FoundEntry> {
  const place = placeOf(id);
  const [entry] = place ? await newest(db, [sql`at = ${place.at} and id = ${place.id}`], 1) : [];
  if (entry) return entry;
  throw new ToolError('not_found', 'The index has no such entry. It may be past its retention.');
}

async function newest(
  db: Kysely<Database>,
  conditions: Expression<SqlBool>[],
  limit: number,
): Promise<FoundEntry[]> {
  const rows = await db
    .selectFrom('audit_entries')
    .select(['id', 'at', 'client', 'tool', 'controller', 'outcome', 'ids', 'rest'])
    .select([
      statusNow().as('status_now'),
      ofChange(sql`changes.id`).as('change'),
      ofChange(sql`changes.summary`).as('summary'),
    ])
    .where((eb) => eb.and(conditions))
    .orderBy('at', 'desc')
    .orderBy('id', 'desc')
    .limit(limit)
    .execute();
  return rows.map((row) => {
    const entry = entryOf(row);
    const { outcome, status_now: status } = row;
    const summary = row.summary ?? textOf(entry.summary ?? fieldsIn(entry.result).summary);
    // The dry run of an undo is about the change that it would undo.
    const change = row.change ?? (status === 'dry_run' && textOf(fieldsIn(entry.args).change_id));
    const id = `${row.at}-${row.id}`;
    return {
      ...entry,
      id,
      outcome,
      status,
      ...(summary && { summary }),
      ...(change && { change }),
    };
  });
}

function placeOf(text: string): { at: number; id: number } | undefined {
  const [, at, id] = PLACE.exec(text) ?? [];
  return at === undefined ? undefined : { at: Number(at), id: Number(id) };
}
