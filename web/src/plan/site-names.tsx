import type { ReactNode } from 'react';
import { countOf } from '../format';

const MAX_NAMED = 8;

/** "On north, south". The names of many sites are one click away, so that their steps stay in view. */
export function SiteNames({ controllers }: { controllers: readonly string[] }): ReactNode {
  const names = <bdi>{controllers.join(', ')}</bdi>;
  if (controllers.length <= MAX_NAMED) return <strong>On {names}</strong>;
  return (
    <details>
      <summary>
        <strong>On {countOf(controllers.length, 'site')}</strong>
      </summary>
      {names}
    </details>
  );
}
