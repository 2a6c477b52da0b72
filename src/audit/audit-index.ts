import { Injectable } from '@nestjs/common';
import { within } from '../common/async/deadline.js';
import { ToolError } from '../common/errors.js';
import { Settings } from '../config/settings.js';
import { RetentionClock } from '../store/retention-clock.js';
import { Store } from '../store/store.js';
import { AuditIndexer } from './search/audit-indexer.js';
import type {
  AuditFilter,
  AuditNames,
  AuditPage,
  AuditQuery,
  AuditStats,
  Completeness,
  FoundEntry,
  StatsFilter,
} from './search/audit-query.js';
import { completenessOf } from './search/index-gaps.js';
import { listNames } from './search/names.js';
import { findEntry, searchEntries } from './search/queries.js';
import { countEntries } from './search/statistics.js';

/** Only a first pass over a long log takes longer. */
const CATCH_UP_WAIT_MS = 10_000;

/** Search and statistics over the entries of every process and replica that shares the store. */
@Injectable()
export class AuditIndex {
  constructor(
    private readonly store: Store,
    private readonly indexer: AuditIndexer,
    private readonly settings: Settings,
    private readonly clock: RetentionClock,
  ) {}

  async search(query: AuditQuery): Promise<AuditPage> {
    await this.catchUp();
    const page = await searchEntries(this.store.db, query);
    return page.next_cursor === null ? { ...page, ...(await this.completeness(query)) } : page;
  }

  /** By the `id` that a search gave it. */
  entry(id: string): Promise<FoundEntry> {
    return findEntry(this.store.db, id);
  }

  async stats(filter: StatsFilter): Promise<AuditStats> {
    await this.catchUp();
    const stats = await countEntries(this.store.db, filter);
    const since = filter.since ?? new Date(stats.since);
    return { ...stats, ...(await this.completeness({ ...filter, since })) };
  }

  async names(): Promise<AuditNames> {
    await this.catchUp();
    return listNames(this.store.db);
  }

  /** Waits, however long it takes, until the whole log is indexed. Rejects if it cannot be. */
  async complete(): Promise<void> {
    const problem = await this.indexer.flush();
    if (problem !== undefined) throw behind(problem);
  }

  private catchUp(): Promise<void> {
    const late = (): Promise<never> => Promise.reject(behind('it is still reading the log'));
    return within(CATCH_UP_WAIT_MS, late, this.complete());
  }

  private async completeness(filter: AuditFilter): Promise<Completeness> {
    const cutOff = await this.clock.daysAgo(this.settings.audit.indexRetentionDays);
    return completenessOf(this.store.db, filter, { cutOff, files: this.indexer.files });
  }
}

function behind(reason: string): ToolError {
  const problem = `The audit index is behind (${reason}), so an answer would leave entries out`;
  return new ToolError('unavailable', `${problem}. Try again shortly; the log itself is whole.`);
}
