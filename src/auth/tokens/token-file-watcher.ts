import { Injectable, Logger, type OnModuleDestroy } from '@nestjs/common';
import { AuditLog } from '../../audit/audit-log.js';
import { messageOf } from '../../common/errors.js';
import { ConfiguredTokens } from './configured-tokens.js';
import { readTokenFile } from './token-file.js';

const POLL_MS = 200;

interface Reading {
  readonly text?: string;
  readonly error?: string;
}

/**
 * Applies edits of the token file. It polls the contents, because change events miss the link
 * swap by which Kubernetes updates a secret, and do not cross some container mounts.
 */
@Injectable()
export class TokenFileWatcher implements OnModuleDestroy {
  private readonly logger = new Logger(TokenFileWatcher.name);
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly tokens: ConfiguredTokens,
    private readonly audit: AuditLog,
  ) {}

  watch(path: string, loadedText: string | undefined): void {
    let applied: Reading = { text: loadedText };
    let previous = applied;
    this.timer = setInterval(() => {
      const reading = read(path);
      // Two equal readings, since a half-written entry may still lack the scope that limits it.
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

  private async apply({ text, error }: Reading): Promise<void> {
    let changed: string[] = [];
    try {
      if (error === undefined) changed = this.tokens.load(text);
    } catch (problem) {
      error = messageOf(problem);
    }
    if (error === undefined) {
      this.logger.log(`Token file reloaded. Changed clients: ${changed.join(', ') || 'none'}.`);
    } else {
      this.logger.error(`Token file not reloaded; the last good tokens stay in force. ${error}`);
    }
    const event = { tool: 'token.reload', controller: null, clientId: null, latencyMs: 0 };
    await this.audit
      .record({ ...event, args: { changed }, success: error === undefined, error })
      .catch((problem) => this.logger.error(`The reload was not audited: ${messageOf(problem)}`));
  }
}

function read(path: string): Reading {
  try {
    return { text: readTokenFile(path) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

function same(one: Reading, other: Reading): boolean {
  return one.text === other.text && one.error === other.error;
}
