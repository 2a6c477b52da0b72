import { Injectable, Logger, type OnModuleDestroy } from '@nestjs/common';

const SUMMARY_MS = 60_000;
const MAX_ADDRESSES = 10;

/** Counts refused credentials. However many there are, they cost one log line a minute. */
@Injectable()
export class FailedLogins implements OnModuleDestroy {
  /** Since the start, for `/metrics`. */
  total = 0;
  private readonly logger = new Logger(FailedLogins.name);
  private readonly addresses = new Set<string>();
  private reported = 0;
  private quietTimer?: NodeJS.Timeout;

  count(address: string): void {
    this.total += 1;
    if (this.addresses.size < MAX_ADDRESSES) this.addresses.add(address);
    if (this.quietTimer === undefined) this.report();
  }

  onModuleDestroy(): void {
    clearTimeout(this.quietTimer);
    this.report();
  }

  private report(): void {
    this.quietTimer = undefined;
    if (this.total === this.reported) return;
    const others = this.addresses.size === MAX_ADDRESSES ? ' and perhaps others' : '';
    const sources = [...this.addresses].join(', ') + others;
    this.logger.warn(`Failed logins: ${this.total - this.reported}, from ${sources}.`);
    this.reported = this.total;
    this.addresses.clear();
    this.quietTimer = setTimeout(() => this.report(), SUMMARY_MS).unref();
  }
}
