import { Button, Stack } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Step } from '../api/types';
import { Muted } from '../components/muted';
import { countOf, wordsOf } from '../format';
import { Diff } from './diff';
import css from './plan.module.css';
import { Sentence } from './sentence';
import { StepResult } from './step-result';

/** A restore has hundreds of steps. */
const FIRST_STEPS = 20;

/** Each step as the server's sentence, with the raw diff one click away. */
export function Steps({ steps }: { steps: readonly Step[] }): ReactNode {
  const [limit, setLimit] = useState(FIRST_STEPS);
  const [showsDiff, setShowsDiff] = useState(false);
  if (steps.length === 0) return null;
  return (
    <Stack gap="xs">
      <ol className={css.steps} data-single={steps.length === 1}>
        {steps.slice(0, limit).map((step, position) => (
          <li key={position}>
            <p>
              <Sentence text={step.sentence ?? `${step.action} ${step.name}`} />
            </p>
            <Details step={step} />
            {showsDiff && (
              <div className={css.raw}>
                <p>
                  <Muted>
                    {step.action} {wordsOf(step.type)}
                    {step.tool && (
                      <>
                        , as <code>{step.tool}</code>
                      </>
                    )}
                  </Muted>
                </p>
                <Diff step={step} />
              </div>
            )}
            <StepResult step={step} />
          </li>
        ))}
      </ol>
      {steps.length > limit && (
        <Button variant="default" onClick={() => setLimit(Infinity)}>
          Show {countOf(steps.length - limit, 'more step')}
        </Button>
      )}
      <div>
        <Button variant="default" size="compact-sm" onClick={() => setShowsDiff(!showsDiff)}>
          {showsDiff ? 'Hide' : 'Show'} the raw diff
        </Button>
      </div>
    </Stack>
  );
}

function Details({ step: { details } }: { step: Step }): ReactNode {
  if (!details) return null;
  return (
    <ul className={css.details}>
      {details.map((detail, position) => (
        <li key={position}>
          <Sentence text={detail} />
        </li>
      ))}
    </ul>
  );
}
