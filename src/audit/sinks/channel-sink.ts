import { within } from '../../common/async/deadline.js';
import { chain, type Draft, type Link, startOf } from '../entry/chain.js';
import { Sink } from './sink.js';

const STALL_MS = 5_000;

/** A sink that cannot be read back, so each process, and each failure, starts a new segment. */
export abstract class ChannelSink extends Sink {
  private link: Link = startOf('process_start');
  private sending = false;

  async append(drafts: readonly Draft[]): Promise<string[]> {
    const { lines, next } = chain(drafts, this.link);
    this.link = startOf('process_start');
    await this.promptly(() => this.send(lines));
    this.link = next;
    return lines;
  }

  probe(): Promise<void> {
    return this.promptly(() => this.check());
  }

  protected abstract send(lines: readonly string[]): Promise<void>;
  protected abstract check(): Promise<void>;

  /** Fails when the reader has stalled, and at once while it stays so. */
  private async promptly(action: () => Promise<void>): Promise<void> {
    const message = 'its reader has stopped reading';
    if (this.sending) throw new Error(message);
    this.sending = true;
    const sent = action().finally(() => (this.sending = false));
    await within(STALL_MS, () => Promise.reject(new Error(message)), sent);
  }
}
