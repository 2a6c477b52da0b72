import type { ReactNode } from 'react';
import { formatAge, formatShortTime, formatTime } from '../format';
import css from './layout.module.css';
import { useNow } from './use-now';

/** "5 minutes ago (2 Jan, 15:04)", kept current. `stacked` gives the exact time its own line. */
export function Age({ time, stacked }: { time: string; stacked?: boolean }): ReactNode {
  const now = useNow(30_000);
  const exact = formatShortTime(time, now);
  return (
    <>
      <time dateTime={time}>{formatAge(time, now)}</time>{' '}
      <time dateTime={time} className={stacked ? css.below : undefined}>
        {stacked ? exact : `(${exact})`}
      </time>
    </>
  );
}

/** "2 Jan 2027, 15:04:05" in the browser's time zone. */
export function Time({ time }: { time: string }): ReactNode {
  return <time dateTime={time}>{formatTime(time)}</time>;
}
