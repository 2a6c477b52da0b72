import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { secretsIn } from '../../common/redact.js';
import type { Impact, Step } from '../change.js';
import { ChecksPlans, type PlanCheck, type PlanUnderCheck } from './plan-checks.js';

/** Such a write succeeds, so without a warning its caller would believe that it had an effect. */
@ChecksPlans()
@Injectable()
export class NoEffectCheck implements PlanCheck {
  async assessPlan({ steps }: PlanUnderCheck): Promise<Impact> {
    // A tool that plans no step says why in its own result.
    if (steps.length === 0 || !steps.every(changesNothing)) return {};
    return { warnings: ['This changes nothing: the console already has these values.'] };
  }
}

/** A secret counts as changed, or the answer would confirm a guess at it. */
export function changesNothing({ action, before, after, secrets }: Step): boolean {
  return (
    action === 'update' &&
    isDeepStrictEqual(before, after) &&
    secretsIn(after, secrets).length === 0
  );
}
