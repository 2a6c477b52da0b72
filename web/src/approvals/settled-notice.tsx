import { type ReactNode, useEffect, useRef } from 'react';
import { Link } from 'wouter';
import { useSettledRequest } from '../api/approvals';
import { NoAnswer } from '../api/request';
import type { ChangeDetail } from '../api/types';
import { Age } from '../components/age';
import { Failure, Notice } from '../components/notice';
import { OutcomeText } from '../plan/outcome';

/**
 * What became of a request that is not waiting. It takes the focus, because the button that had it
 * goes away with the request's card.
 */
export function SettledNotice({ id }: { id: string }): ReactNode {
  const { data: change, error } = useSettledRequest(id);
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => frame.current?.focus(), []);
  return (
    <div ref={frame} tabIndex={-1} role="status">
      {change ? <Settled change={change} /> : <NotOpened error={error} />}
    </div>
  );
}

function Settled({ change: { change_id, summary, outcome } }: { change: ChangeDetail }): ReactNode {
  return (
    <Notice tone={outcome.tone} action={<Link href={`/changes/${change_id}`}>Details</Link>}>
      <strong>{outcome.label}</strong>
      {outcome.at && (
        <>
          {' '}
          <Age time={outcome.at} />
        </>
      )}
      : <bdi>{summary}</bdi>
      <OutcomeText outcome={outcome} />
    </Notice>
  );
}

/** The server answers alike for a request that does not exist and one that the reader may not see. */
function NotOpened({ error }: { error: Error | null }): ReactNode {
  if (!error || error instanceof NoAnswer) return <Failure error={error} />;
  return (
    <Notice tone="warn">
      <strong>This request cannot be opened.</strong> {error.message} It may be outside your scope.
    </Notice>
  );
}
