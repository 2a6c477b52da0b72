import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { withLocalTimes } from '../format';
import css from './feedback.module.css';
import type { Tone } from './pill';

const ICONS = {
  neutral: Info,
  info: Info,
  good: CircleCheck,
  warn: TriangleAlert,
  bad: CircleAlert,
};

interface Props {
  readonly tone: Tone;
  /** For news, which a screen reader should announce. */
  readonly role?: 'alert' | 'status';
  readonly action?: ReactNode;
  readonly children: ReactNode;
}

export function Notice({ tone, role, action, children }: Props): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className={css.notice} data-tone={tone} role={role}>
      <Icon size={16} />
      <div>{children}</div>
      {action}
    </div>
  );
}

export function Failure({ error, action }: { error: Error | null; action?: ReactNode }): ReactNode {
  return (
    error && (
      <Notice tone="bad" role="alert" action={action}>
        {error.message}
      </Notice>
    )
  );
}

export function Warnings({ warnings }: { warnings: readonly string[] }): ReactNode {
  return warnings.map((warning) => (
    <Notice key={warning} tone="warn">
      {withLocalTimes(warning)}
    </Notice>
  ));
}
