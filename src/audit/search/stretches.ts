import { setImmediate as yieldToCalls } from 'node:timers/promises';
import { type Expression, type Kysely, sql, type SqlBool } from 'kysely';
import type { Database } from '../../store/schema.js';

const ROWS_PER_READ = 10_000;

/**
 * Conditions that cut a range of time into stretches of about `rows` entries, newest first. SQLite
 * answers on the event loop, so one query over a large index would hold up every call.
 */
export async function* stretchesOf(
  db: Kysely<Database>,
  { since = Number.MIN_SAFE_INTEGER, until = Number.MAX_SAFE_INTEGER },
  rows = ROWS_PER_READ,
): AsyncGenerator<Expression<SqlBool>> {
  for (let end = until; end > since; await yieldToCalls()) {
    const edge = await db
      .selectFrom('audit_entries')
      .select('at')
      .where('at', '>=', since)
      .where('at', '<', end)
      .orderBy('at', 'desc')
      .limit(1)
      .offset(rows)
      .executeTakeFirst();
    const start = edge?.at ?? since;
    yield sql`at >= ${start} and at < ${end}`;
    end = start;
  }
}
