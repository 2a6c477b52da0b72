// The server's own types, so that a change to a route fails the page's type check.
import type { Verification } from '../../../src/changes/change';
import type { EndingState } from '../../../src/changes/ending/ending';
import type { ChangeStatus, StepProgress } from '../../../src/changes/journal/progress';
import type { ApprovalRights } from '../../../src/changes/show/approval-rights';
import type { ChangeOutcome } from '../../../src/changes/show/outcome';
import type { PlanView, StepView } from '../../../src/changes/show/plan-view';

export type { Verdict } from '../../../src/audit/audit-verifier';
export type { AuditEntry, Outcome } from '../../../src/audit/entry/audit-entry';
export type {
  AuditNames,
  AuditPage,
  AuditStats,
  Bucket,
  OutcomeCounts,
} from '../../../src/audit/search/audit-query';
export type { NewToken, TokenView } from '../../../src/auth/tokens/token-views';
export type { ControllerStatus, ModuleStatus, Status } from '../../../src/rest/status';
export type { ChangeOutcome, ChangeStatus, PlanView, Verification };

export interface ChangeRow {
  readonly change_id: string;
  readonly status: ChangeStatus;
  readonly outcome: ChangeOutcome;
  readonly tool: string;
  readonly controller: string;
  readonly summary: string;
  readonly client_id: string | null;
  readonly subject?: string;
  readonly created_at: string;
  readonly expires_at?: string;
  readonly decided_by?: string;
  readonly reason?: string;
  readonly error?: string;
  readonly undoes?: string;
  readonly undone_by?: string;
  readonly keeps?: string;
  readonly undo_at?: string;
  readonly ending?: EndingState;
  readonly ending_error?: string;
  /** Where it was made, if the console's identity was not recorded. */
  readonly made_on?: string;
  readonly undoable: boolean;
}

export interface Step extends StepView {
  readonly state?: StepProgress['state'] | 'not_sent';
  readonly verification?: Verification;
}

export interface ChangeDetail extends ChangeRow, Omit<PlanView, 'controller'> {
  /** Only in a rollout. */
  readonly sites?: readonly { readonly controller: string; readonly change_id?: string }[];
  /** The secrets that it made, while they can be collected. */
  readonly collect?: { readonly what: readonly string[]; readonly until: string };
  readonly steps: readonly Step[];
  readonly note?: string;
  /** Only in the list of approvals. */
  readonly approval?: ApprovalRights;
}

export interface Page<Row> {
  readonly result: Row[];
  readonly next_cursor?: string | null;
  /** False if there are older rows than the server read. */
  readonly complete?: boolean;
  readonly note?: string;
}
