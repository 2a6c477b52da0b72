import { Logger, type OnModuleDestroy } from '@nestjs/common';
import { messageOf } from '../common/errors.js';
import type { AuditLog } from './audit-log.js';

const POLL_MS = 200;

interface Reading {
  readonly text?: string;
  readonly error?: string;
}

/**
 * Applies and audits the edits of a file. It polls the contents, because change events miss the
 * link swap by which Kubernetes updates a secret, and do not cross some container mounts.
 */
export abstract class FileWatcher implements OnModuleDestroy {
  private readonly logger = new Logger(this.constructor.name);
  private timer?: NodeJS.Timeout;

  /** The audit entry's `tool`, and the log's words for the file, its contents and its entries. */
  protected abstract readonly words: Record<'event' | 'file' | 'contents' | 'entries', string>;

  constructor(private readonly audit: AuditLog) {}

  watch(path: string, loadedText: string | undefined): void {
    let applied: Reading = { text: loadedText };
    let previous = applied;
    this.timer = setInterval(() => {
      const reading = this.tryToRead(path);
      // Two equal readings, since a half-written entry may still lack the part that limits it.
      if (same(reading, previous) && !same(reading, applied)) {
        applied = reading;
        void this.apply(reading);
      }
      previous = reading;
    }, POLL_MS).unref();
  }

  onModuleDestroy(): void {
    clearInterval(this.timer);
  }

  protected abstract read(path: string): string | undefined;

  /** Replaces what is in force and names the entries that differ, or throws and keeps it. */
  protected abstract load(text: string | undefined): string[];

  private tryToRead(path: string): Reading {
    try {
      return { text: this.read(path) };
    } catch (error) {
      return { error: messageOf(error) };
    }
  }

  private async apply({ text, error }: Reading): Promise<void> {
    const { event: tool, file, contents, entries } = this.words;
    let changed: string[] = [];
    try {
      if (error === undefined) changed = this.load(text);
    } catch (problem) {
      error = messageOf(problem);
    }
    if (error === undefined) {
      this.logger.log(`${file} reloaded. Changed ${entries}: ${changed.join(', ') || 'none'}.`);
    } else {
      this.logger.error(`${file} not reloaded; the last good ${contents} stay in force. ${error}`);
    }
    const event = { tool, controller: null, clientId: null, latencyMs: 0 };
    await this.audit
      .record({ ...event, args: { changed }, success: error === undefined, error })
      .catch((problem) => this.logger.error(`The reload was not audited: ${messageOf(problem)}`));
  }
}

function same(one: Reading, other: Reading): boolean {
  return one.text === other.text && one.error === other.error;
}
