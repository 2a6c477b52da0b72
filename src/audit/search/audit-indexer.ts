import { Injectable, Logger, type OnModuleInit } from '@nestjs/common';
import pLimit from 'p-limit';
import { messageOf } from '../../common/errors.js';
import { Settings } from '../../config/settings.js';
import { RetentionClock } from '../../store/retention-clock.js';
import { Store } from '../../store/store.js';
import { AuditLog } from '../audit-log.js';
import { parseEntry } from '../entry/audit-entry.js';
import { LogFiles } from '../files/log-files.js';
import { FileSink } from '../sinks/file-sink.js';
import { Sink } from '../sinks/sink.js';
import { chainName } from './chain-heads.js';
import { type EntryRow, rowOf } from './entry-row.js';
import { followFile } from './file-follower.js';
import { gapRow } from './index-gaps.js';
import { deleteBefore, insertEntries } from './index-tables.js';
import { moveOldEntries } from './old-entries.js';

const BATCH_DELAY_MS = 500;
const SWEEP_INTERVAL_MS = 3_600_000;
/** The next start carries on from the file. */
const SHUTDOWN_GRACE_MS = 2_000;
/** For sinks that cannot be read back: what is kept for the index while the database is away. */
const MAX_WAITING_ROWS = 20_000;
const ROWS_PER_COMMIT = 1_000;
const SHUTTING_DOWN = 'the server is shutting down';

/** Fills the index in batches, off the call path, and applies both retentions. */
@Injectable()
export class AuditIndexer implements OnModuleInit {
  private readonly logger = new Logger(AuditIndexer.name);
  private readonly inTurn = pLimit(1);
  private readonly stopping = new AbortController();
  private readonly waiting: EntryRow[] = [];
  private timer?: NodeJS.Timeout;
  private sweeper?: NodeJS.Timeout;
  private nextRun?: Promise<string | undefined>;
  private dropped?: { readonly count: number; readonly until: string };
  private sweepDue = true;
  private failing = false;
  private mayHaveOldEntries = true;

  /** Undefined unless the sink is a file that can be read back. */
  readonly files?: LogFiles;

  constructor(
    private readonly settings: Settings,
    private readonly store: Store,
    private readonly log: AuditLog,
    private readonly clock: RetentionClock,
    sink: Sink,
  ) {
    if (sink instanceof FileSink) this.files = new LogFiles(settings.audit.path);
  }

  onModuleInit(): void {
    this.store.beforeClose(() => this.finish());
    if (this.settings.audit.sink === 'none') return;
    this.log.written.subscribe((lines) => {
      if (this.files === undefined) this.keep(lines);
      this.schedule();
    });
    this.schedule();
    this.sweeper = setInterval(() => {
      this.sweepDue = true;
      this.schedule();
    }, SWEEP_INTERVAL_MS).unref();
  }

  /** Indexes all that was written before. Resolves with the reason if it could not; never rejects. */
  flush(): Promise<string | undefined> {
    return (this.nextRun ??= this.inTurn(async () => {
      this.nextRun = undefined;
      if (this.stopping.signal.aborted) return SHUTTING_DOWN;
      const problem = await this.index().then(
        () => (this.stopping.signal.aborted ? SHUTTING_DOWN : undefined),
        (error: unknown) => this.retryAfter(error),
      );
      // Also after a failure: on a full disk, the sweep is what makes room.
      if (this.sweepDue) await this.sweep().catch((error: unknown) => this.warnOfSweep(error));
      if (problem === undefined) this.failing = false;
      return problem;
    }));
  }

  private async index(): Promise<void> {
    if (this.mayHaveOldEntries)
      await moveOldEntries(this.store.db, this.files, this.stopping.signal);
    this.mayHaveOldEntries = false;
    await (this.files ? this.indexFiles(this.files) : this.indexWaiting());
  }

  private retryAfter(error: unknown): string {
    if (!this.failing) this.logger.warn(`The audit index is behind: ${messageOf(error)}`);
    this.failing = true;
    this.schedule();
    return messageOf(error);
  }

  private warnOfSweep(error: unknown): void {
    this.logger.warn(`Old audit entries were not deleted: ${messageOf(error)}`);
  }

  private schedule(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      void this.flush();
    }, BATCH_DELAY_MS).unref();
  }

  private keep(lines: readonly string[]): void {
    const room = Math.max(0, MAX_WAITING_ROWS - this.waiting.length);
    if (lines.length > room) {
      const count = (this.dropped?.count ?? 0) + lines.length - room;
      this.dropped = { count, until: new Date().toISOString() };
    }
    for (const line of lines.slice(0, room)) {
      const row = rowOf(parseEntry(line) ?? {}, line.length);
      if (row !== undefined) this.waiting.push(row);
    }
  }

  private async indexWaiting(): Promise<void> {
    for (let left = this.waiting.length; left > 0; left -= ROWS_PER_COMMIT) {
      const rows = this.waiting.slice(0, Math.min(left, ROWS_PER_COMMIT));
      await this.store.db.transaction().execute((db) => insertEntries(db, rows));
      this.waiting.splice(0, rows.length);
    }
    if (this.dropped === undefined) return;
    const gap = gapRow(this.dropped.until, this.dropped.count);
    if (gap) this.waiting.push(gap);
    this.dropped = undefined;
    await this.indexWaiting();
  }

  private async indexFiles(files: LogFiles): Promise<void> {
    await followFile(this.store.db, {
      files,
      chain: await chainName(this.store, this.settings.dataDir, files.live),
      oldest: (await this.indexCutOff()).getTime(),
      stop: this.stopping.signal,
    });
  }

  private async sweep(): Promise<void> {
    const { retentionDays } = this.settings.audit;
    this.sweepDue = false;
    if (retentionDays !== undefined)
      this.files?.deletePartsBefore(await this.clock.daysAgo(retentionDays));
    await deleteBefore(this.store.db, await this.indexCutOff());
  }

  private indexCutOff(): Promise<Date> {
    const { keepsIndex, indexRetentionDays } = this.settings.audit;
    return this.clock.daysAgo(keepsIndex ? Infinity : indexRetentionDays);
  }

  private async finish(): Promise<void> {
    clearInterval(this.sweeper);
    this.sweepDue = false;
    await this.log.close();
    const grace = setTimeout(() => this.stopping.abort(), SHUTDOWN_GRACE_MS);
    await this.flush();
    this.stopping.abort();
    clearTimeout(grace);
    clearTimeout(this.timer);
  }
}
