import type { AuditEntry, Outcome } from '../entry/audit-entry.js';

export interface AuditFilter {
  /** The empty string selects calls without a client. */
  readonly client?: string;
  readonly tool?: string;
  readonly controller?: string;
  readonly outcome?: Outcome;
  /** Inclusive. */
  readonly since?: Date;
  /** Exclusive. */
  readonly until?: Date;
}

export interface AuditQuery extends AuditFilter {
  readonly limit: number;
  readonly cursor?: string;
}

export interface AuditPage {
  /** Newest first, each with its `outcome`. */
  readonly entries: AuditEntry[];
  readonly next_cursor: string | null;
}

/** The values that each filter can match, the most frequent first. */
export type AuditNames = Record<'client' | 'tool' | 'controller', string[]>;

export const BUCKET_MS = { minute: 60_000, hour: 3_600_000, day: 86_400_000 } as const;
export type Bucket = keyof typeof BUCKET_MS;
export const BUCKETS = Object.keys(BUCKET_MS) as Bucket[];

export type OutcomeCounts = Record<Outcome, number>;

export interface AuditStats {
  readonly bucket: Bucket;
  readonly since: string;
  readonly until: string;
  /** Oldest first, empty ones included. */
  readonly buckets: (OutcomeCounts & { readonly start: string })[];
  readonly totals: OutcomeCounts;
}

export function bucketStart(time: number, bucket: Bucket): number {
  return Math.floor(time / BUCKET_MS[bucket]) * BUCKET_MS[bucket];
}

export function daysAgo(days: number): Date {
  return new Date(Math.max(0, Date.now() - days * BUCKET_MS.day));
}
