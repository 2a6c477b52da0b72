import { basename } from 'node:path';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import pLimit from 'p-limit';
import { within } from '../common/async/deadline.js';
import { Settings } from '../config/settings.js';
import { Store } from '../store/store.js';
import type { LogFiles } from './files/log-files.js';
import { AuditIndexer } from './search/audit-indexer.js';
import { chainName, knownHeads } from './search/chain-heads.js';
import { LogVerifier } from './verify/log-verifier.js';
import type { VerifyReport } from './verify/verify-report.js';

/** A first pass over a long log outlasts a request; it goes on, and a later request gets its result. */
const ANSWER_WITHIN_MS = 5_000;

export interface Verdict {
  readonly status: 'intact' | 'warnings' | 'broken' | 'checking' | 'unavailable';
  /** Null while `checking`, and when `unavailable` because the sink cannot be read back. */
  readonly report: VerifyReport | null;
  /** The report shows every edit that was made before this time. */
  readonly checked_at?: string;
}

/** Verifies this server's own log while it runs. */
@Injectable()
export class AuditVerifier implements OnModuleDestroy {
  private readonly stopping = new AbortController();
  private readonly verifier: LogVerifier;
  private readonly inTurn = pLimit(1);
  /** By whether the pass is quick. */
  private readonly running = new Map<boolean, Promise<Verdict>>();

  constructor(
    private readonly settings: Settings,
    private readonly store: Store,
    private readonly indexer: AuditIndexer,
  ) {
    this.verifier = new LogVerifier({
      nameOf: (path) => basename(path),
      partsExpire: settings.audit.retentionDays !== undefined,
      stop: this.stopping.signal,
    });
  }

  /** `quick` is for those who ask again and again: it does not re-hash a large file each time. */
  async verdict({ quick = false } = {}): Promise<Verdict> {
    const { files } = this.indexer;
    if (files === undefined) return { status: 'unavailable', report: null };
    const pass =
      this.running.get(quick) ??
      this.inTurn(() => this.verify(files, quick)).finally(() => this.running.delete(quick));
    this.running.set(quick, pass);
    return within(ANSWER_WITHIN_MS, (): Verdict => ({ status: 'checking', report: null }), pass);
  }

  onModuleDestroy(): void {
    this.stopping.abort();
  }

  private async verify(files: LogFiles, quick: boolean): Promise<Verdict> {
    const startedAt = Date.now();
    await this.indexer.flush();
    const chain = await chainName(this.store, this.settings.dataDir, files.live);
    const report = await this.verifier.verifyLog(files, await knownHeads(this.store, chain), quick);
    const checked_at = new Date(Math.min(startedAt, this.verifier.assumedSince)).toISOString();
    const unbroken = report.warnings.length > 0 ? 'warnings' : 'intact';
    return { status: report.ok ? unbroken : 'broken', report, checked_at };
  }
}
