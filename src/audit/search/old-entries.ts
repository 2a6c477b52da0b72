import { setTimeout as sleep } from 'node:timers/promises';
import { sortBy } from 'es-toolkit/array';
import type { Kysely } from 'kysely';
import type { Database } from '../../store/schema.js';
import { parseEntry } from '../entry/audit-entry.js';
import { rowOf } from './entry-row.js';
import { insertEntries } from './index-tables.js';

const ROWS_PER_COMMIT = 1_000;
/** So that another process on the same SQLite file gets its turn to write. */
const PAUSE_MS = 10;

/**
 * Moves the entries of the index's first format into the present one. Each leaves its table in the
 * transaction that inserts it, so neither a crash nor a second replica loses or doubles one.
 */
export async function moveOldEntries(db: Kysely<Database>, stop: AbortSignal): Promise<void> {
  const oldest = db.selectFrom('audit_old_entries').select('id').orderBy('id');
  while (!stop.aborted && (await oldest.limit(1).executeTakeFirst())) {
    await db.transaction().execute(async (transaction) => {
      const taken = await transaction
        .deleteFrom('audit_old_entries')
        .where('id', 'in', oldest.limit(ROWS_PER_COMMIT))
        .returning(['id', 'outcome', 'line'])
        .execute();
      const rows = sortBy(taken, ['id']).flatMap(({ line, outcome }) => {
        const row = rowOf(parseEntry(line) ?? {});
        // An abridged line has lost the result by which a Python server's failure is told.
        return row ? [row.outcome === outcome ? row : { ...row, outcome, status: outcome }] : [];
      });
      await insertEntries(transaction, rows);
    });
    await sleep(PAUSE_MS);
  }
}
