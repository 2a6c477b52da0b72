import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { useTokens } from '../api/tokens';
import type { TokenView } from '../api/types';
import { Age } from '../components/age';
import { Pill, type Tone } from '../components/pill';
import { useFreshness } from '../components/verdict';
import { formatShortTime } from '../format';
import { Breakable } from '../components/breakable';
import css from './tokens.module.css';

const STATES: Record<TokenView['state'], [Tone, string]> = {
  active: ['good', 'Active'],
  suspended: ['warn', 'Suspended'],
  expired: ['neutral', 'Expired'],
  revoked: ['neutral', 'Revoked'],
};

export function TokenState({ state }: Pick<TokenView, 'state'>): ReactNode {
  const [tone, label] = STATES[state];
  // A token that was revoked elsewhere must not stay green on a list that no longer refreshes.
  const { stale } = useFreshness({ query: useTokens() });
  return <Pill tone={stale && tone === 'good' ? 'neutral' : tone}>{label}</Pill>;
}

/** When it was revoked, or until when the secret from before a rotation works. */
export function StateNote({ revoked_at, grace_ends_at, state }: TokenView): ReactNode {
  const time = revoked_at ?? (state === 'active' && grace_ends_at);
  return (
    time && (
      <p className={css.note}>
        {revoked_at ? 'on' : 'Old secret works until'}{' '}
        <time dateTime={time}>{formatShortTime(time)}</time>
      </p>
    )
  );
}

export function Grants({ scope }: { scope: string }): ReactNode {
  return (
    <Group gap={4}>
      {(scope || 'none').split('|').map((grant, position) => (
        <code
          key={position}
          className={css.chip}
          data-tone={grant.startsWith('!') ? 'bad' : 'neutral'}
        >
          <Breakable text={grant} />
        </code>
      ))}
    </Group>
  );
}

/** Undefined is a time that the server does not keep for a configured token. */
export function TokenTime({
  time,
  stacked,
}: {
  time: string | null | undefined;
  stacked?: boolean;
}): ReactNode {
  if (time === undefined) return '–';
  return time === null ? 'never' : <Age time={time} stacked={stacked} />;
}
