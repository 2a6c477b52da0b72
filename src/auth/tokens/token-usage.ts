import { Injectable, Logger } from '@nestjs/common';
import { messageOf } from '../../common/errors.js';
import { Store } from '../../store/store.js';
import { TokenRepository } from './token.repository.js';

const FLUSH_MS = 1000;

/** When each issued token was last used, written off the call path. */
@Injectable()
export class TokenUsage {
  private readonly logger = new Logger(TokenUsage.name);
  private readonly unwritten = new Map<string, number>();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly repository: TokenRepository,
    store: Store,
  ) {
    store.beforeClose(() => this.flush());
  }

  note(id: string, time: number): void {
    this.unwritten.set(id, time);
    this.timer ??= setTimeout(() => void this.flush(), FLUSH_MS).unref();
  }

  async flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    const uses = [...this.unwritten];
    this.unwritten.clear();
    try {
      for (const [id, time] of uses)
        await this.repository.markUsed(id, new Date(time).toISOString());
    } catch (error) {
      this.logger.warn(`Could not store when tokens were last used: ${messageOf(error)}`);
    }
  }
}
