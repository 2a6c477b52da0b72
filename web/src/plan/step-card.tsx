import type { ReactNode } from 'react';
import type { Step } from '../api/types';
import { Muted } from '../components/muted';
import { Pill, type Tone } from '../components/pill';
import { wordsOf } from '../format';
import { Diff } from './diff';
import css from './plan.module.css';
import { StepResult } from './step-result';

const ACTIONS: Record<Step['action'], [Tone, string]> = {
  create: ['good', 'Create'],
  update: ['info', 'Update'],
  delete: ['bad', 'Delete'],
  command: ['warn', 'Command'],
};

export function StepCard({ step }: { step: Step }): ReactNode {
  const [tone, action] = ACTIONS[step.action];
  return (
    <div className={css.step}>
      <div className={css.heading}>
        <Pill tone={tone}>{action}</Pill>
        <h3>{step.name}</h3>
        <Muted>{wordsOf(step.type)}</Muted>
        {step.action === 'command' && <code>{step.tool}</code>}
      </div>
      <Diff step={step} />
      <StepResult step={step} />
    </div>
  );
}
