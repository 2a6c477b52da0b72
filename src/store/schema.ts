import type { Generated } from 'kysely';

/**
 * Columns are text or integer, which read back the same from SQLite and PostgreSQL.
 * Times are ISO 8601 text in UTC, flags are 0 or 1, and structures are JSON text. The audit index,
 * which has a row for every call, counts time in milliseconds since 1970.
 */
export interface Database {
  changes: ChangesTable;
  change_steps: ChangeStepsTable;
  changed_ids: ChangedIdsTable;
  due_work: DueWorkTable;
  rollout_parts: RolloutPartsTable;
  config_histories: ConfigHistoriesTable;
  config_lists: ConfigListsTable;
  config_changes: ConfigChangesTable;
  new_secrets: NewSecretsTable;
  known_consoles: KnownConsolesTable;
  console_names: ConsoleNamesTable;
  audit_entries: AuditEntriesTable;
  audit_old_entries: AuditOldEntriesTable;
  audit_counts: AuditCountsTable;
  audit_chains: AuditChainsTable;
  audit_lost_heads: AuditLostHeadsTable;
  issued_tokens: IssuedTokensTable;
  certificate_pins: CertificatePinsTable;
  cloud_usage: CloudUsageTable;
}

/** What the cloud's rate limit has counted for one console. */
interface CloudUsageTable {
  host_id: string;
  usage: string;
}

export interface CertificatePinsTable {
  /** `host:port`. */
  address: string;
  /** `pinned` is by an operator. After `ca`, only a certificate from a trusted CA will do. */
  trust: 'pinned' | 'ca' | 'first_use';
  /** SHA-256, in pairs of upper-case hex digits. */
  fingerprint: string;
}

/** A revoked token keeps its row, so that a server left without tokens stays closed. */
export interface IssuedTokensTable {
  /** The name in lower case. */
  folded_name: string;
  id: string;
  name: string;
  scope: string;
  parties: string;
  hint: string;
  digest: string;
  /**
   * Digests from before rotations, with spaces between. The first works until `grace_ends_at`, the
   * others (`digest@time`) until their own time.
   */
  old_digest: string | null;
  grace_ends_at: string | null;
  created_at: string;
  created_by: string | null;
  expires_at: string | null;
  last_used_at: string | null;
  revoked_at: string | null;
}

export interface ChangesTable {
  id: string;
  status: string;
  tool: string;
  /** The tool that scope is judged by: for an undo, that of the change at the root. */
  origin_tool: string;
  /** The plain tools that its steps equal, with spaces between. */
  step_tools: string;
  controller: string;
  /** Where the controller's name pointed at the time. */
  console: string;
  /** The `ConsoleIdentity` that it was planned for. Entries of the first format have none. */
  identity: string | null;
  summary: string;
  client_id: string | null;
  subject: string | null;
  /** The audit entry of the call that asked for it. */
  event_id: string;
  undoable: number;
  /** Set from the first write until the audit entry is on disk. */
  awaits_audit: number;
  created_at: string;
  expires_at: string | null;
  finished_at: string | null;
  token_hash: string | null;
  decided_by: string | null;
  reason: string | null;
  error: string | null;
  undoes: string | null;
  undone_by: string | null;
  /** When it is, or was, to be undone by itself. */
  undo_at: string | null;
  /** An `EndingState`. Null for a change that never had an end. */
  ending: string | null;
  /** Why it has not ended although its time has come. */
  ending_error: string | null;
  /** For `keep_change`: the change whose end it moves or cancels. */
  keeps: string | null;
  /** Only on a rollout: the controller and tools of each part. `controller` is then the first's. */
  scopes: string | null;
  /** The rollout that this change is a part of. */
  rollout_id: string | null;
  /** What a search of the changes looks in. It holds no secret. */
  search_text: string | null;
  /** The plan as it is shown, without secrets. */
  plan: string;
  /** The arguments and steps, encrypted. */
  sealed: string;
}

/** One site or stage of a rollout. */
export interface RolloutPartsTable {
  rollout_id: string;
  position: number;
  controller: string;
  stage: string | null;
  state: string;
  change_id: string | null;
  error: string | null;
  /** When it counts as failed if it has still not taken effect. */
  wait_until: string | null;
  /** Its plan, encrypted. */
  sealed: string;
}

export interface DueWorkTable {
  kind: string;
  key: string;
  lane: string;
  due_at: string;
  created_at: string;
}

/** One for each console that a controller's name has pointed at. */
export interface ConfigHistoriesTable {
  id: string;
  controller: string;
  /** A `ConsoleIdentity`. */
  identity: string;
  started_at: string;
  noted_at: string;
  /** The ids of the latest journal entries that have been noted, with spaces between. */
  seen_changes: string;
}

/** A section's records as they were last noted, encrypted. */
interface ConfigListsTable {
  history_id: string;
  section: string;
  sealed: string;
}

export interface ConfigChangesTable {
  id: string;
  history_id: string;
  noted_at: string;
  /** Its place among the changes of one note. */
  position: number;
  section: string;
  /** The journal entry that made it. Null for a change that was made elsewhere. */
  change_id: string | null;
  /** The record before and after, encrypted. */
  sealed: string;
}

/** The secrets that a change made, until a person has had time to collect them. */
interface NewSecretsTable {
  change_id: string;
  expires_at: string;
  sealed: string;
}

interface ChangeStepsTable {
  change_id: string;
  position: number;
  sealed: string;
}

/** Records that an undo or a roll-back made again under a new id. */
interface ChangedIdsTable {
  controller: string;
  identity: string | null;
  type: string;
  old_id: string;
  new_id: string;
  created_at: string;
}

/** Who last answered at each address, so that history can be read while a console is away. */
interface KnownConsolesTable {
  address: string;
  /** The address as `changes.console` gives it. */
  label: string;
  identity: string;
}

/** A row is never deleted, so that no name is given twice. */
export interface ConsoleNamesTable {
  name: string;
  /** Null for the name of a local controller. */
  host_id: string | null;
  /** The account that lists the console. Null once none does. */
  account: string | null;
  /** What its owner calls the console now. */
  title: string;
  /** JSON: pairs of a site's short name and its display name. */
  sites: string;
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
  at: number;
  /** A `CallStatus`, as it was when the entry was written. */
  status: string;
  change_id: string | null;
  /** Only on a request that waited, and on a call that follows from an earlier one. */
  operation_id: string | null;
  /** What a search looks in. */
  words: string;
  /** `hash`, `prev_hash` and `event_id` in base64. Empty if `rest` is the whole entry. */
  ids: string;
  /** The fields that the other columns do not give. */
  rest: string;
}

/** Entries of the index's first format that have yet to be moved to `audit_entries`. */
interface AuditOldEntriesTable extends AuditFacets {
  id: Generated<number>;
  ts: string;
  line: string;
}

export interface AuditCountsTable extends AuditFacets {
  bucket: 'quarter' | 'day';
  start: number;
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
interface AuditLostHeadsTable {
  chain: string;
  hash: string;
  ts: string;
}
