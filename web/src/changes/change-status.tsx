import type { ReactNode } from 'react';
import type { ChangeStatus } from '../api/types';
import { Pill, type Tone } from '../components/pill';

export const STATUSES: Record<ChangeStatus, { tone: Tone; label: string }> = {
  applied: { tone: 'good', label: 'Applied' },
  applying: { tone: 'info', label: 'Applying' },
  pending_approval: { tone: 'info', label: 'Awaits approval' },
  pending_confirmation: { tone: 'neutral', label: 'Unconfirmed' },
  undone: { tone: 'neutral', label: 'Undone' },
  rejected: { tone: 'neutral', label: 'Rejected' },
  expired: { tone: 'neutral', label: 'Expired' },
  refused: { tone: 'warn', label: 'Refused' },
  unverified: { tone: 'warn', label: 'Unverified' },
  partial: { tone: 'bad', label: 'Partial' },
  interrupted: { tone: 'bad', label: 'Interrupted' },
  failed: { tone: 'bad', label: 'Failed' },
};

export function ChangeStatusPill({ status }: { status: ChangeStatus }): ReactNode {
  return <Pill tone={STATUSES[status].tone}>{STATUSES[status].label}</Pill>;
}
