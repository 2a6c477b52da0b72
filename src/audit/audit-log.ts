import { Injectable, Logger } from '@nestjs/common';
import pLimit from 'p-limit';
import { type Observable, Subject } from 'rxjs';
import { messageOf, ToolError } from '../common/errors.js';
import type { AuditEvent } from './audit-event.js';
import { type Draft, draftEntry } from './entry/chain.js';
import { Sink } from './sinks/sink.js';

const RETRY_MS = 250;

/** Entries that share one lock and one write. */
interface Batch {
  readonly drafts: Draft[];
  sync: boolean;
  readonly written: Promise<void>;
}

/** Writes one redacted, hash-chained line per event. */
@Injectable()
export class AuditLog {
  private readonly logger = new Logger(AuditLog.name);
  private readonly inTurn = pLimit(1);
  private readonly lines = new Subject<readonly string[]>();
  private batch?: Batch;
  private failing = false;
  private closed = false;
  private retry?: NodeJS.Timeout;

  /** The lines of each write. */
  readonly written: Observable<readonly string[]> = this.lines.asObservable();

  constructor(private readonly sink: Sink) {}

  /** False from a failed write until a retry works. */
  get healthy(): boolean {
    return !this.failing;
  }

  /** Resolves once the entry is written, and with `sync` once it is on disk. */
  async record(event: AuditEvent, { sync = false }: { sync?: boolean } = {}): Promise<void> {
    const draft = draftEntry(event, this.sink.maxValueBytes);
    const batch = (this.batch ??= this.startBatch());
    batch.drafts.push(draft);
    batch.sync ||= sync;
    await batch.written;
  }

  /** Rejects unless a write would land now. */
  assertWritable(): Promise<void> {
    return this.useSink(() => this.sink.probe());
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.batch?.written]);
    await this.inTurn(() => {
      if (!this.closed) this.sink.close();
      this.closed = true;
      clearTimeout(this.retry);
    });
  }

  private startBatch(): Batch {
    const write = async (): Promise<void> => {
      this.lines.next(await this.sink.append(batch.drafts, batch.sync));
    };
    const written = new Promise((resolve) => setImmediate(resolve)).then(() => {
      this.batch = undefined;
      return this.useSink(write);
    });
    const batch: Batch = { drafts: [], sync: false, written };
    return batch;
  }

  private useSink(action: () => Promise<void>): Promise<void> {
    return this.inTurn(async () => {
      if (this.closed) throw new ToolError('unavailable', 'The server is shutting down.');
      try {
        await action();
      } catch (error) {
        this.noteFailure(error);
        throw new ToolError('unavailable', 'The audit log cannot be written; see the server log.');
      }
      if (this.failing) this.logger.log('The audit log can be written again');
      this.failing = false;
    });
  }

  private noteFailure(error: unknown): void {
    if (!this.failing) {
      this.logger.error(`The audit log cannot be written; calls are refused: ${messageOf(error)}`);
    }
    this.failing = true;
    this.retry ??= setTimeout(() => {
      this.retry = undefined;
      // A failure sets the next retry.
      if (this.failing) void Promise.allSettled([this.assertWritable()]);
    }, RETRY_MS).unref();
  }
}
