import { Injectable } from '@nestjs/common';
import pTimeout from 'p-timeout';
import { Store } from '../store/store.js';
import { AuditIndexer } from './search/audit-indexer.js';
import type {
  AuditFilter,
  AuditNames,
  AuditPage,
  AuditQuery,
  AuditStats,
  Bucket,
} from './search/audit-query.js';
import { listNames } from './search/names.js';
import { countEntries, searchEntries } from './search/queries.js';

/** Only a first pass over a long log takes longer; until it ends, answers hold what is indexed. */
const CATCH_UP_WAIT_MS = 2_000;

/** Search and statistics over the entries of every process and replica that shares the store. */
@Injectable()
export class AuditIndex {
  constructor(
    private readonly store: Store,
    private readonly indexer: AuditIndexer,
  ) {}

  async search(query: AuditQuery): Promise<AuditPage> {
    await this.catchUp();
    return searchEntries(this.store.db, query);
  }

  async stats(filter: AuditFilter & { readonly bucket?: Bucket }): Promise<AuditStats> {
    await this.catchUp();
    return countEntries(this.store.db, filter);
  }

  async names(): Promise<AuditNames> {
    await this.catchUp();
    return listNames(this.store.db);
  }

  /** Waits, however long it takes, until the whole log is indexed. */
  complete(): Promise<void> {
    return this.indexer.flush();
  }

  private catchUp(): Promise<void> {
    return pTimeout(this.complete(), { milliseconds: CATCH_UP_WAIT_MS, message: false });
  }
}
