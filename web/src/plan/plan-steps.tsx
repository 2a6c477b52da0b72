import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { ChangeDetail } from '../api/types';
import { Muted } from '../components/muted';
import { countOf } from '../format';
import { SiteNames } from './site-names';
import { Steps } from './steps';

/** A change's steps, or those of each group of sites in a rollout. */
export function PlanSteps({ plan }: { plan: Pick<ChangeDetail, 'steps' | 'plans'> }): ReactNode {
  if (!plan.plans) return <Steps steps={plan.steps} />;
  return plan.plans.map(({ controllers, summary, steps, steps_left_out }, position) => (
    <Stack key={position} gap="xs">
      <SiteNames controllers={controllers} />
      {steps.length > 0 ? <Steps steps={steps} /> : <p dir="auto">{summary}</p>}
      {steps_left_out && <Muted>{countOf(steps_left_out, 'step')} did not fit here.</Muted>}
    </Stack>
  ));
}
