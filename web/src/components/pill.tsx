import type { ReactNode } from 'react';
import css from './feedback.module.css';

export type Tone = 'neutral' | 'info' | 'good' | 'warn' | 'bad';

export function Pill({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return (
    <span className={css.pill} data-tone={tone}>
      {children}
    </span>
  );
}
