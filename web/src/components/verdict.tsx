import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useServerAnswers } from '../api/heartbeat';
import { formatElapsed } from '../format';
import css from './feedback.module.css';
import { Notice } from './notice';
import { Pill, type Tone } from './pill';
import { useNow } from './use-now';

interface Check {
  /** The query that brought the result. */
  readonly query: Pick<UseQueryResult, 'dataUpdatedAt' | 'isError'>;
  /** When the server checked, if that can be long before it answered. */
  readonly checkedAt?: string | null;
  readonly maxAgeMs?: number;
}

interface Props extends Check {
  readonly tone: Tone;
  readonly as?: 'pill' | 'notice';
  readonly action?: ReactNode;
  readonly children: ReactNode;
}

/** A result is stale once it is old, its refresh has failed or the server does not answer. */
export function useFreshness({ query, checkedAt, maxAgeMs = 60_000 }: Check): {
  ageMs: number;
  stale: boolean;
} {
  const now = useNow(5_000);
  const answers = useServerAnswers();
  const ageMs = checkedAt ? now - Date.parse(checkedAt) : Date.now() - query.dataUpdatedAt;
  return { ageMs, stale: !answers || query.isError || ageMs > maxAgeMs };
}

/** The result of a check, with its age. Good news turns grey when stale; bad news keeps its colour. */
export function Verdict({ tone, as = 'pill', action, children, ...check }: Props): ReactNode {
  const { ageMs, stale } = useFreshness(check);
  const shown = stale && tone !== 'bad' && tone !== 'warn' ? 'neutral' : tone;
  const age = `${stale ? 'Out of date: checked' : 'Checked'} ${formatElapsed(ageMs)}`;
  return as === 'notice' ? (
    <Notice tone={shown} action={action}>
      {/* The age stays outside, or a screen reader would repeat the alert as it grows. */}
      <div role={tone === 'bad' ? 'alert' : undefined}>{children}</div>
      <p className={css.age}>{age}</p>
    </Notice>
  ) : (
    <span className={css.verdict}>
      <Pill tone={shown}>{children}</Pill> <span className={css.age}>{age}</span>
    </span>
  );
}
