import { Button, Stack } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Step } from '../api/types';
import { countOf } from '../format';
import { StepCard } from './step-card';

/** A restore has hundreds of steps. */
const FIRST_STEPS = 20;

export function Steps({ steps }: { steps: readonly Step[] }): ReactNode {
  const [limit, setLimit] = useState(FIRST_STEPS);
  return (
    <Stack gap="sm">
      {steps.slice(0, limit).map((step, position) => (
        <StepCard key={position} step={step} />
      ))}
      {steps.length > limit && (
        <Button variant="default" onClick={() => setLimit(Infinity)}>
          Show {countOf(steps.length - limit, 'more step')}
        </Button>
      )}
    </Stack>
  );
}
