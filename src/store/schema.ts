import type { Generated } from 'kysely';

/**
 * Columns are text or integer, which read back the same from SQLite and PostgreSQL.
 * Times are ISO 8601 text in UTC, flags are 0 or 1, and structures are JSON text.
 */
export interface Database {
  audit_entries: AuditEntriesTable;
  audit_counts: AuditCountsTable;
  audit_chains: AuditChainsTable;
  audit_lost_heads: AuditLostHeadsTable;
  certificate_pins: CertificatePinsTable;
}

export interface CertificatePinsTable {
  /** `host:port`. */
  address: string;
  /** `pinned` is by an operator. After `ca`, only a certificate from a trusted CA will do. */
  trust: 'pinned' | 'ca' | 'first_use';
  /** SHA-256, in pairs of upper-case hex digits. */
  fingerprint: string;
}

/** What audit entries are filtered by. An absent client or controller is the empty string. */
export interface AuditFacets {
  client: string;
  tool: string;
  controller: string;
  outcome: 'success' | 'error' | 'refused';
}

export interface AuditEntriesTable extends AuditFacets {
  id: Generated<number>;
  ts: string;
  line: string;
}

export interface AuditCountsTable extends AuditFacets {
  bucket: 'minute' | 'hour' | 'day';
  start: string;
  calls: number;
}

/** How far one log has been indexed. */
export interface AuditChainsTable {
  chain: string;
  head_hash: string | null;
  head_ts: string | null;
  file_offset: number;
  /** Of the line that ends at `file_offset`. It finds the file again after a rename or a copy. */
  line_digest: string;
}

/** Heads that a log did not continue from. */
export interface AuditLostHeadsTable {
  chain: string;
  hash: string;
  ts: string;
}
