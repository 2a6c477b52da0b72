import type { ReactNode } from 'react';
import css from './layout.module.css';

export function Muted({ children }: { children: ReactNode }): ReactNode {
  return <span className={css.muted}>{children}</span>;
}
