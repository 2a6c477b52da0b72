import type { ReactNode } from 'react';
import type { AuditEntry, Outcome } from '../api/types';
import { Pill, type Tone } from '../components/pill';

/** In the order in which the chart stacks them. */
export const OUTCOMES: readonly { value: Outcome; label: string; tone: Tone }[] = [
  { value: 'success', label: 'Success', tone: 'good' },
  { value: 'error', label: 'Error', tone: 'bad' },
  { value: 'refused', label: 'Refused', tone: 'warn' },
];

export const colourOf = (outcome: Outcome): string => `var(--series-${outcome})`;

export function OutcomePill({ entry }: { entry: AuditEntry }): ReactNode {
  const outcome = OUTCOMES.find(({ value }) => value === entry.outcome);
  return outcome && <Pill tone={outcome.tone}>{outcome.label}</Pill>;
}
