import type { ReactNode } from 'react';
import type { ChangeDetail, ChangeRow } from '../api/types';
import { Age } from '../components/age';
import { Notice } from '../components/notice';
import { Pill } from '../components/pill';
import { formatTime } from '../format';

/** Nothing for a change that has no end ahead of it. */
export function EndingPill({ change }: { change: ChangeRow }): ReactNode {
  if (change.ending_error) return <Pill tone="bad">Overdue</Pill>;
  if (change.ending !== 'scheduled' || !change.undo_at) return null;
  return (
    <Pill tone="info">
      <span>
        Ends <Age time={change.undo_at} />
      </span>
    </Pill>
  );
}

/** When a change ends, or would if it were approved, and why it has not. */
export function EndingNotice({ change }: { change: ChangeDetail }): ReactNode {
  const { ending, ending_error, undo_at, undo_after, undo_note, keeps } = change;
  if (ending_error && undo_at) {
    return (
      <Notice tone="bad">
        <strong>It was to end on {formatTime(undo_at)}, and is still in force.</strong>{' '}
        {ending_error}
      </Notice>
    );
  }
  if (ending !== 'scheduled' && change.status !== 'pending_approval') return null;
  const when = undo_after
    ? `${undo_after} after it is approved`
    : undo_at && `on ${formatTime(undo_at)}`;
  if (!when) return keeps && <Notice tone="warn">The change will no longer end by itself.</Notice>;
  return (
    <Notice tone={undo_note ? 'warn' : 'info'}>
      The change ends by itself {when}. {undo_note}
    </Notice>
  );
}
