import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import type { TokenView } from '../api/types';
import { Age } from '../components/age';
import { Pill, type Tone } from '../components/pill';
import css from './tokens.module.css';

const STATES: Record<TokenView['state'], [Tone, string]> = {
  active: ['good', 'Active'],
  suspended: ['warn', 'Suspended'],
  expired: ['neutral', 'Expired'],
  revoked: ['neutral', 'Revoked'],
};

export function TokenState({ state }: Pick<TokenView, 'state'>): ReactNode {
  const [tone, label] = STATES[state];
  return <Pill tone={tone}>{label}</Pill>;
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
          {grant}
        </code>
      ))}
    </Group>
  );
}

/** Undefined is a time that the server does not keep for a configured token. */
export function TokenTime({ time }: { time: string | null | undefined }): ReactNode {
  if (time === undefined) return '–';
  return time === null ? 'never' : <Age time={time} />;
}
