import { type Fields, fieldsIn } from '../../common/json.js';
import { type AuditEntry, outcomeOf } from './audit-entry.js';

/** What became of a call. From `applied` on, these are the statuses of its change in the journal. */
export const CALL_STATUSES = [
  'success',
  'error',
  'refused',
  'unknown_tool',
  'dry_run',
  'unconfirmed',
  'applied',
  'pending_confirmation',
  'pending_approval',
  'rejected',
  'withdrawn',
  'expired',
  'applying',
  'unverified',
  'failed',
  'partial',
  'interrupted',
] as const;
export type CallStatus = (typeof CALL_STATUSES)[number];

/** These name a change without making it. */
const ABOUT_A_CHANGE: readonly unknown[] = ['collect_secrets', 'reject_change', 'withdraw_change'];

/** What `statusOf` needs of a result that is too large to be kept. */
export function statusFieldsOf(result: unknown): Fields {
  const { dry_run, preview, status } = fieldsIn(result);
  if (dry_run === true) return { dry_run };
  if (preview === true) return { preview };
  return status === 'pending_approval' ? { status } : {};
}

/** As far as the entry itself tells. A change that waits or runs may have moved on since. */
export function statusOf(entry: AuditEntry): CallStatus {
  const outcome = outcomeOf(entry);
  if (outcome === 'refused' && fieldsIn(entry.refusal).cause === 'unknown_tool')
    return 'unknown_tool';
  if (outcome !== 'success') return outcome;
  const result = fieldsIn(entry.result);
  if (result.dry_run === true || fieldsIn(entry.args).dry_run === true) return 'dry_run';
  if (result.preview === true) return 'pending_confirmation';
  if (result.status === 'pending_approval') return result.status;
  if (result.status === 'rejected')
    return result.decided_by === entry.requested_by ? 'withdrawn' : 'rejected';
  const isChange = entry.change_id !== undefined || entry.tool === 'confirm_destructive_action';
  return isChange && !ABOUT_A_CHANGE.includes(entry.tool) ? 'applied' : 'success';
}
