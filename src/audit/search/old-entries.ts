import { setTimeout as sleep } from 'node:timers/promises';
import { sortBy } from 'es-toolkit/array';
import type { Kysely } from 'kysely';
import type { Database } from '../../store/schema.js';
import { parseEntry } from '../entry/audit-entry.js';
import { linesIn } from '../files/lines.js';
import type { LogFiles } from '../files/log-files.js';
import { LogReader } from '../files/log-reader.js';
import { type EntryRow, MAX_LINE_LENGTH, rowOf } from './entry-row.js';
import { insertEntries } from './index-tables.js';

const ROWS_PER_COMMIT = 1_000;
/** So that another process on the same SQLite file gets its turn to write. */
const PAUSE_MS = 10;

/**
 * Moves the entries of the index's first format into the present one. Each leaves its table in the
 * transaction that inserts it, so neither a crash nor a second replica loses or doubles one.
 */
export async function moveOldEntries(
  db: Kysely<Database>,
  files: LogFiles | undefined,
  stop: AbortSignal,
): Promise<void> {
  const oldest = db.selectFrom('audit_old_entries').select('id').orderBy('id');
  if (!(await oldest.limit(1).executeTakeFirst())) return;
  const long = await rowsOfLongLines(files?.all() ?? [], stop);
  while (!stop.aborted && (await oldest.limit(1).executeTakeFirst())) {
    await db.transaction().execute(async (transaction) => {
      const taken = await transaction
        .deleteFrom('audit_old_entries')
        .where('id', 'in', oldest.limit(ROWS_PER_COMMIT))
        .returning(['id', 'outcome', 'line'])
        .execute();
      const rows = sortBy(taken, ['id']).flatMap(({ line, outcome }) => {
        const entry = parseEntry(line) ?? {};
        const row = (entry.abridged === true && long.get(entry.hash)) || rowOf(entry);
        // An abridged line has lost the result by which a Python server's failure is told.
        return row ? [row.outcome === outcome ? row : { ...row, outcome, status: outcome }] : [];
      });
      await insertEntries(transaction, rows);
    });
    await sleep(PAUSE_MS);
  }
}

/** By hash. The first format kept too little of a long entry to search it or to tell a dry run. */
async function rowsOfLongLines(
  paths: readonly string[],
  stop: AbortSignal,
): Promise<Map<unknown, EntryRow | undefined>> {
  const rows = new Map<unknown, EntryRow | undefined>();
  const read = async (path: string): Promise<void> => {
    await using log = await LogReader.open(path);
    for await (const block of log.blocks()) {
      if (stop.aborted) return;
      for (const line of linesIn(block)) {
        const entry = line.length > MAX_LINE_LENGTH ? parseEntry(line) : undefined;
        if (entry?.hash !== undefined) rows.set(entry.hash, rowOf(entry, line.length));
      }
    }
  };
  // The entries of a part that cannot be read stay as the first format had them.
  for (const path of paths) await read(path).catch(() => {});
  return rows;
}
