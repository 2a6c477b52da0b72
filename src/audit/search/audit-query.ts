import type { AuditEntry, Outcome } from '../entry/audit-entry.js';
import type { CallStatus } from '../entry/call-status.js';

export interface AuditFilter {
  /** The empty string selects calls without a client. */
  readonly client?: string;
  readonly tool?: string;
  readonly controller?: string;
  readonly outcome?: Outcome;
  readonly status?: CallStatus;
  /** Words that must all occur, such as a record's name. */
  readonly search?: string;
  /** Inclusive. */
  readonly since?: Date;
  /** Exclusive. */
  readonly until?: Date;
}

export interface AuditQuery extends AuditFilter {
  readonly limit: number;
  readonly cursor?: string;
}

export interface StatsFilter extends AuditFilter {
  readonly bucket?: Bucket;
  /** The IANA time zone whose hours and days are counted. Defaults to UTC. */
  readonly zone?: string;
}

export interface FoundEntry extends AuditEntry {
  /** Names the entry in this index. */
  readonly id: string;
  readonly client_id?: unknown;
  readonly outcome: Outcome;
  readonly status: CallStatus;
  /** Only on a write. */
  readonly summary?: string;
  /** The summary as a person reads it. Only over REST. */
  readonly title?: string;
  /** The change that it made, asked for or decided, while the journal has it. */
  readonly change?: string;
}

/** Both are there only if the log may hold more for the filter than the index. */
export interface Completeness {
  readonly complete?: false;
  readonly note?: string;
}

export interface AuditPage extends Completeness {
  /** Newest first. */
  readonly entries: FoundEntry[];
  readonly next_cursor: string | null;
}

/** The values that each filter can match, the most frequent first. */
export type AuditNames = Record<'client' | 'tool' | 'controller', string[]>;

export const BUCKET_MS = { minute: 60_000, hour: 3_600_000, day: 86_400_000 } as const;
export type Bucket = keyof typeof BUCKET_MS;
export const BUCKETS = Object.keys(BUCKET_MS) as Bucket[];

export type OutcomeCounts = Record<Outcome, number>;

export interface AuditStats extends Completeness {
  readonly bucket: Bucket;
  readonly since: string;
  readonly until: string;
  /** Oldest first, empty ones included. */
  readonly buckets: (OutcomeCounts & { readonly start: string })[];
  readonly totals: OutcomeCounts;
}
