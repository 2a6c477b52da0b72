import { hash } from 'node:crypto';
import type { Kysely } from 'kysely';
import type { AuditChainsTable, Database } from '../../store/schema.js';
import { parseEntry, timeOf } from '../entry/audit-entry.js';
import { endsWithNewline, linesIn } from '../files/lines.js';
import type { LogFiles } from '../files/log-files.js';
import { LogReader } from '../files/log-reader.js';
import { type EntryRow, rowOf } from './entry-row.js';
import { insertEntries } from './index-tables.js';
import { IndexRebuild } from './index-rebuild.js';

/** Each commit waits for the disk, and calls wait for each commit. */
const BYTES_PER_COMMIT = 512 * 1024;

/** Another process moved the position, or the log was rotated between two reads. */
class PositionMovedError extends Error {}

/**
 * Copies a log's new lines into the index. The position moves in the same transaction, so each
 * line is indexed once, whichever process wrote it and whenever one is killed.
 */
export async function followFile(
  db: Kysely<Database>,
  source: { files: LogFiles; chain: string; oldest: number; stop: AbortSignal },
): Promise<void> {
  const { files, chain, oldest, stop } = source;
  while (!stop.aborted) {
    try {
      return await new IndexingPass(db, await savedPosition(db, chain), oldest, stop).run(files);
    } catch (error) {
      if (!(error instanceof PositionMovedError)) throw error;
    }
  }
}

async function savedPosition(db: Kysely<Database>, chain: string): Promise<AuditChainsTable> {
  const saved = db.selectFrom('audit_chains').selectAll().where('chain', '=', chain);
  const position = await saved.executeTakeFirst();
  if (position !== undefined) return position;
  await db
    .insertInto('audit_chains')
    .values({ chain, file_offset: 0, line_digest: '' })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  return saved.executeTakeFirstOrThrow();
}

class IndexingPass {
  private readonly next: AuditChainsTable;
  private rows: EntryRow[] = [];
  private unsavedBytes = 0;
  /** Set while rereading a log that no longer has the last indexed line in its place. */
  private lost?: { hash: string; ts: string; continued: boolean };

  constructor(
    private readonly db: Kysely<Database>,
    private saved: AuditChainsTable,
    private readonly oldest: number,
    private readonly stop: AbortSignal,
  ) {
    this.next = { ...saved };
  }

  async run(files: LogFiles): Promise<void> {
    const paths = files.all();
    const open = async (path: string): Promise<LogReader> => {
      const log = await LogReader.open(path).catch((error: unknown) => {
        throw files.all().includes(path) ? error : new PositionMovedError();
      });
      if (files.all().join() === paths.join()) return log;
      await log[Symbol.asyncDispose]();
      throw new PositionMovedError();
    };
    const first = await this.findPlace(paths, open);
    if (first >= 0) {
      const rebuild = new IndexRebuild(this.db, this.saved, this.oldest, this.stop);
      await rebuild.runIfNeeded(paths.slice(0, first + 1), open);
    }
    for (const [index, path] of paths.slice(Math.max(first, 0)).entries()) {
      await using log = await open(path);
      await this.read(log, first >= 0 && index === 0 ? this.saved.file_offset : 0);
    }
  }

  /** Which of `paths` the saved position is in, or -1. */
  private async findPlace(
    paths: readonly string[],
    open: (path: string) => Promise<LogReader>,
  ): Promise<number> {
    const { file_offset: offset, line_digest: digest, head_hash, head_ts } = this.saved;
    if (offset === 0) return -1;
    for (const path of paths.toReversed()) {
      await using log = await open(path);
      if (log.stats.size >= offset && digestAt(log, offset) === digest) return paths.indexOf(path);
    }
    if (head_hash && head_ts) this.lost = { hash: head_hash, ts: head_ts, continued: false };
    return -1;
  }

  private async read(log: LogReader, offset: number): Promise<void> {
    this.next.file_offset = offset;
    for await (const block of log.blocks(offset)) {
      // A line without its end is finished, or marked as torn, by the next writer.
      if (this.stop.aborted || !endsWithNewline(block)) break;
      for (const line of linesIn(block)) this.take(line);
      this.next.file_offset += block.length;
      this.unsavedBytes += block.length;
      if (this.unsavedBytes >= BYTES_PER_COMMIT) await this.save(log);
    }
    if (this.unsavedBytes > 0) await this.save(log);
  }

  private take(line: string): void {
    const entry = parseEntry(line);
    const row = entry && rowOf(entry, line.length);
    if (entry === undefined || row === undefined) return;
    if (this.lost !== undefined) {
      this.lost.continued ||= entry.prev_hash === this.lost.hash;
      if (!this.lost.continued && row.at <= Date.parse(this.lost.ts)) return;
    }
    if (row.at >= this.oldest) this.rows.push(row);
    if (typeof entry.hash !== 'string') return;
    this.next.head_hash = entry.hash;
    this.next.head_ts = timeOf(entry) ?? null;
  }

  private async save(log: LogReader): Promise<void> {
    const { saved, next, lost } = this;
    this.unsavedBytes = 0;
    // Nothing new was found in a log that was cut: its head stays as the proof of that.
    if (lost?.hash === next.head_hash && this.rows.length === 0) return;
    next.line_digest = digestAt(log, next.file_offset);
    await this.db.transaction().execute(async (db) => {
      const moved = await db
        .updateTable('audit_chains')
        .set(next)
        .where('chain', '=', saved.chain)
        .where('file_offset', '=', saved.file_offset)
        .where('line_digest', '=', saved.line_digest)
        .executeTakeFirstOrThrow();
      if (moved.numUpdatedRows === 0n) throw new PositionMovedError();
      await insertEntries(db, this.rows);
      if (lost === undefined || lost.continued) return;
      await db
        .insertInto('audit_lost_heads')
        .values({ chain: saved.chain, hash: lost.hash, ts: lost.ts })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    });
    [this.saved, this.rows, this.lost] = [{ ...next }, [], undefined];
  }
}

function digestAt(log: LogReader, offset: number): string {
  return hash('sha256', log.lineBefore(offset));
}
