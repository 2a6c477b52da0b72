import type { ReactNode } from 'react';
import type { Step } from '../api/types';
import { Notice } from '../components/notice';
import type { Tone } from '../components/pill';
import { textOf } from '../format';

const STATES: Partial<Record<NonNullable<Step['state']>, [Tone, string]>> = {
  sent: ['warn', 'Sent without an answer: it may have landed.'],
  landed: ['neutral', 'The console accepted this step.'],
  failed: ['bad', 'This step failed.'],
  reversed: ['neutral', 'Rolled back.'],
};

/** How far a step got, and what a fresh read of the console showed. */
export function StepResult({ step: { state, verification } }: { step: Step }): ReactNode {
  if (state !== 'landed' || verification === undefined) {
    const [tone, text] = (state && STATES[state]) ?? [];
    return tone && <Notice tone={tone}>{text}</Notice>;
  }
  const { verified, verification_summary, coerced_fields } = verification;
  return (
    <Notice tone={verified ? 'good' : 'warn'}>
      <strong>{verified ? 'Verified.' : 'Not verified.'}</strong> {verification_summary}
      {Object.entries(coerced_fields).map(([field, { actual }]) => (
        <p key={field}>
          The console stored <code>{field}</code> as <code>{textOf(actual)}</code>.
        </p>
      ))}
    </Notice>
  );
}
