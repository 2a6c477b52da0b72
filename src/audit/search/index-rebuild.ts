import type { Kysely } from 'kysely';
import type { AuditChainsTable, Database } from '../../store/schema.js';
import { parseEntry } from '../entry/audit-entry.js';
import { linesIn } from '../files/lines.js';
import type { LogReader } from '../files/log-reader.js';
import { type EntryRow, rowOf } from './entry-row.js';
import { insertEntries, notIndexed, recount } from './index-tables.js';

/**
 * Refills an index that has lost entries, from the log up to the saved position. The sign is that
 * the last line indexed is missing. That one goes in last, so a rebuild that is cut short goes on.
 */
export class IndexRebuild {
  constructor(
    private readonly db: Kysely<Database>,
    private readonly position: AuditChainsTable,
    private readonly oldest: number,
    private readonly stop: AbortSignal,
  ) {}

  /** The position is in the last of `paths`. */
  async runIfNeeded(
    paths: readonly string[],
    open: (path: string) => Promise<LogReader>,
  ): Promise<void> {
    const end = this.position.file_offset;
    await using last = await open(paths.at(-1) ?? '');
    if ((await notIndexed(this.db, this.rowsOf([last.lineBefore(end)]))).length === 0) return;
    await this.inTurn(recount);
    for (const path of paths.slice(0, -1)) {
      await using log = await open(path);
      await this.refill(log.blocks());
    }
    await this.refill(last.blocks(0, end));
  }

  private async refill(blocks: AsyncIterable<Buffer>): Promise<void> {
    for await (const block of blocks) {
      if (this.stop.aborted) return;
      const rows = this.rowsOf(linesIn(block));
      if (rows.length === 0) continue;
      await this.inTurn(async (db) => insertEntries(db, await notIndexed(db, rows)));
    }
  }

  private rowsOf(lines: readonly string[]): EntryRow[] {
    const rows = lines.flatMap((line) => rowOf(parseEntry(line) ?? {}, line.length) ?? []);
    return rows.filter(({ at }) => at >= this.oldest);
  }

  /** Writing the position's row locks it, so that two processes on one log take turns. */
  private inTurn(work: (db: Kysely<Database>) => Promise<void>): Promise<void> {
    const { chain } = this.position;
    return this.db.transaction().execute(async (db) => {
      await db.updateTable('audit_chains').set({ chain }).where('chain', '=', chain).execute();
      await work(db);
    });
  }
}
