import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import css from './feedback.module.css';

interface Props {
  readonly icon: LucideIcon;
  readonly title: string;
  readonly children: ReactNode;
}

export function Empty({ icon: Icon, title, children }: Props): ReactNode {
  return (
    <div className={css.empty}>
      <Icon size={44} strokeWidth={1.75} />
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}
