import { dropWhile } from 'es-toolkit/array';
import type { ReactNode } from 'react';
import type { ChangeDetail, ChangeRow } from '../api/types';
import { Notice } from '../components/notice';
import { Pill } from '../components/pill';
import { useNow } from '../components/use-now';
import { formatTime, withLocalTimes } from '../format';

type Ending = Pick<ChangeRow, 'ending' | 'ending_error' | 'undo_at'>;

/** Nothing for a change that has no end ahead of it. */
export function EndingPill({ change }: { change: Ending }): ReactNode {
  if (change.ending_error) return <Pill tone="bad">Overdue</Pill>;
  if (change.ending !== 'scheduled' || !change.undo_at) return null;
  return (
    <Pill tone="info">
      <Countdown until={change.undo_at} />
    </Pill>
  );
}

/** It goes by the server's clock. At zero it waits for the server to say that the change has ended. */
function Countdown({ until }: { until: string }): ReactNode {
  const seconds = Math.ceil((Date.parse(until) - useNow(1_000)) / 1_000);
  return (
    <time role="timer" dateTime={until}>
      {seconds > 0 ? `Ends in ${spell(seconds)}` : 'Due to end'}
    </time>
  );
}

/** The two largest units, such as `2 h 5 min` or `4 min 30 s`. */
function spell(seconds: number): string {
  const counts = [
    [Math.floor(seconds / 86_400), 'd'],
    [Math.floor(seconds / 3_600) % 24, 'h'],
    [Math.floor(seconds / 60) % 60, 'min'],
    [seconds % 60, 's'],
  ] as const;
  return dropWhile(counts, ([count]) => count === 0)
    .slice(0, 2)
    .flat()
    .join(' ');
}

/** When a change ends, or would if it were approved, and why it has not. */
export function EndingNotice({ change }: { change: Omit<ChangeDetail, 'sites'> }): ReactNode {
  const { ending, ending_error, undo_at, undo_after, undo_note, keeps } = change;
  if (ending_error && undo_at) {
    return (
      <Notice tone="bad">
        <strong>It was to end on {formatTime(undo_at)}, and is still in force.</strong>{' '}
        {withLocalTimes(ending_error)}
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
