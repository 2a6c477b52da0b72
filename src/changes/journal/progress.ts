import type { Fields } from '../../common/json.js';
import type { Step, Verification } from '../change.js';

export const CHANGE_STATUSES = [
  'pending_confirmation',
  'pending_approval',
  'rejected',
  'expired',
  /** It waited, and by then the target or the requester's rights had changed. */
  'refused',
  'applying',
  'applied',
  /** It landed, but a fresh read showed something else, or could not be made. */
  'unverified',
  /** Nothing of it is left on the console. */
  'failed',
  /** Some steps are on the console, or may be. */
  'partial',
  'interrupted',
  'undone',
] as const;

export type ChangeStatus = (typeof CHANGE_STATUSES)[number];

/** Of a change with one of these, something may be on the console. */
export const LANDED: readonly ChangeStatus[] = ['applied', 'unverified', 'partial', 'interrupted'];

/** How far one step got. `sent` is stored before the write, so it means "may have landed". */
export interface StepProgress {
  readonly position: number;
  readonly state: 'sent' | 'landed' | 'failed' | 'reversed';
  /** Once landed: with its real id, and with the values that the console really stored. */
  readonly step: Step;
  /** For a delete, and a create that is only `sent`: the lookalikes that were there before. */
  readonly existing?: readonly string[];
  /** For a create that has landed: all of the new record's settings, to tell later edits by. */
  readonly settings?: Fields;
  readonly verification?: Verification;
}

export function mayHaveLanded({ state }: StepProgress): boolean {
  return state === 'sent' || state === 'landed';
}
