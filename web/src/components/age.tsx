import { useForceUpdate, useInterval } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { formatAge, formatTime } from '../format';

/** "5 minutes ago" or "in a day", kept current. */
export function Age({ time }: { time: string }): ReactNode {
  useInterval(useForceUpdate(), 30_000, { autoInvoke: true });
  return (
    <time dateTime={time} title={formatTime(time)}>
      {formatAge(time)}
    </time>
  );
}
