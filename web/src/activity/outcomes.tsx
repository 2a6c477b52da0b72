import { pick } from 'es-toolkit/object';
import type { ReactNode } from 'react';
import type { CallStatus } from '../../../src/audit/entry/call-status';
import { STATE_LABELS } from '../../../src/changes/show/outcome';
import type { FoundEntry } from '../api/audit';
import type { Outcome } from '../api/types';
import { Pill, type Tone } from '../components/pill';
import { TONES } from '../components/tones';

/** In the order in which the chart stacks them. An answered call may have changed nothing. */
export const OUTCOMES: readonly { value: Outcome; label: string }[] = [
  { value: 'success', label: 'Answered' },
  { value: 'error', label: 'Error' },
  { value: 'refused', label: 'Refused' },
];

export const colourOf = (outcome: Outcome): string => `var(--series-${outcome})`;

/** In the order of the filter's menu. */
export const STATUSES: Readonly<Record<CallStatus, { label: string; tone: Tone }>> = {
  success: { label: 'Success', tone: TONES.success },
  error: { label: 'Error', tone: TONES.error },
  refused: STATE_LABELS.refused,
  unknown_tool: { label: 'No such tool', tone: 'neutral' },
  dry_run: { label: 'Dry run', tone: TONES.dry_run },
  pending_confirmation: { label: 'Awaits confirmation', tone: TONES.pending_approval },
  unconfirmed: { label: 'Never confirmed', tone: TONES.expired },
  ...pick(STATE_LABELS, ['pending_approval', 'rejected', 'withdrawn', 'expired']),
  ...pick(STATE_LABELS, ['applying', 'applied', 'unverified', 'partial', 'interrupted', 'failed']),
};

export function OutcomePill({ entry }: { entry: FoundEntry }): ReactNode {
  const { tone, label } = STATUSES[entry.status];
  return <Pill tone={tone}>{label}</Pill>;
}
