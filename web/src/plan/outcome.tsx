import type { ReactNode } from 'react';
import type { ChangeOutcome } from '../api/types';
import { Age } from '../components/age';
import { Notice } from '../components/notice';
import { Pill } from '../components/pill';

export function OutcomePill({ outcome }: { outcome: ChangeOutcome }): ReactNode {
  return <Pill tone={outcome.tone}>{outcome.label}</Pill>;
}

/** When a change came to its outcome, why, and what to do. Nothing where the pill says it all. */
export function OutcomeNotice({ outcome }: { outcome: ChangeOutcome }): ReactNode {
  if (!outcome.detail) return null;
  return (
    <Notice tone={outcome.tone}>
      <strong>{outcome.label}</strong> {outcome.at && <Age time={outcome.at} />}
      <OutcomeText outcome={outcome} />
    </Notice>
  );
}

export function OutcomeText({
  outcome: { detail, advice },
}: {
  outcome: ChangeOutcome;
}): ReactNode {
  return [detail, advice].map((text) => text && <p key={text}>{text}</p>);
}
