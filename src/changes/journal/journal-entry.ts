import type { Insertable, Selectable } from 'kysely';
import type { ChangesTable } from '../../store/schema.js';
import type { EndingState } from '../ending/ending.js';
import type { ChangeStatus } from './progress.js';

export const LISTED_COLUMNS = [
  'id',
  'status',
  'tool',
  'origin_tool',
  'step_tools',
  'controller',
  'console',
  'identity',
  'summary',
  'client_id',
  'subject',
  'event_id',
  'undoable',
  'created_at',
  'expires_at',
  'finished_at',
  'decided_by',
  'reason',
  'error',
  'undoes',
  'undone_by',
  'keeps',
  'undo_at',
  'ending',
  'ending_error',
  'scopes',
  'rollout_id',
] as const;

export type JournalEntry = Pick<Selectable<ChangesTable>, (typeof LISTED_COLUMNS)[number]> & {
  readonly status: ChangeStatus;
  readonly ending: EndingState | null;
};

export interface NewEntry extends Pick<
  Insertable<ChangesTable>,
  'expires_at' | 'token_hash' | 'reason' | 'decided_by' | 'rollout_id'
> {
  readonly status: ChangeStatus;
}

export interface EntryIds {
  readonly changeId: string;
  /** For the audit entry of the request, by which later audit entries refer to it. */
  readonly eventId?: string;
}

export interface JournalQuery {
  readonly controller?: string;
  readonly status?: ChangeStatus;
  readonly before?: string;
  readonly ending?: EndingState;
  readonly tool?: string;
  readonly client?: string;
  /** Words that must all be in the summary, or in a record's, tool's or client's name. */
  readonly search?: string;
  /** They may also be in the steps' sentences. */
  readonly searchesSentences?: boolean;
  /** Only those that run, have yet to end or have a secret to collect. */
  readonly isOpen?: boolean;
  /** Spares reading most of what lies outside a caller's scope. It does not replace the check. */
  readonly reach?: {
    readonly controllers: readonly string[];
    readonly withoutTools: readonly string[];
  };
  /** How many the caller means to keep. */
  readonly limit?: number;
}
