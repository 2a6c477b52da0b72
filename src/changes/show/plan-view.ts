import { isDeepStrictEqual as isEqual } from 'node:util';
import type { Fields } from '../../common/json.js';
import { quotedName } from '../../common/text/name-text.js';
import { redact, redactText, secretsIn } from '../../common/redact.js';
import type { Step } from '../change.js';
import { type EndingView, viewEnding } from '../ending/ending.js';
import type { Consequences } from '../plan/consequences.js';
import type { Plan } from '../plan/plan.js';
import { groupPlans, type PlanGroup } from '../rollouts/group-plans.js';
import { controllerShown, partsOf } from '../rollouts/rollout.js';
import type { StepWords } from './words/step-words.js';

export interface StepView extends Partial<StepWords> {
  readonly action: Step['action'];
  readonly type: string;
  readonly name: string;
  readonly id: string;
  readonly tool: string;
  /** Each changed field as `{before, after}`; a secret one as the mask alone. */
  readonly diff: Fields;
  readonly irreversible?: string;
  /** In a change of several calls, the number of the one that it belongs to. */
  readonly call?: number;
}

/** A plan as people and models see it, in previews, listings and webhooks. It holds no secret. */
export interface PlanView extends EndingView {
  readonly steps: readonly StepView[];
  readonly impact: Consequences;
  readonly undoable: boolean;
  /** Only in a rollout to sites, which has no steps of its own. `*` stands for several. */
  readonly controller?: string;
  readonly plans?: readonly PlanGroup<StepView>[];
  /** Only in a change with stages: the summary of each. */
  readonly order?: readonly string[];
}

export function viewOf(plan: Plan): PlanView {
  const { intent, consequences, ending, parts } = plan;
  const undoable =
    intent.keeps === undefined &&
    partsOf(plan).every((part) => part.steps.every((step) => step.irreversible === undefined));
  return {
    steps: viewSteps(plan),
    impact: consequences,
    undoable,
    ...viewEnding(ending, consequences),
    ...(parts && viewRollout(parts)),
  };
}

function viewRollout(parts: readonly Plan[]): Partial<PlanView> {
  if (parts.some(({ intent }) => intent.stage !== undefined)) {
    const steps = parts.flatMap(viewSteps);
    return { steps, order: parts.map(({ summary }) => redactText(summary)) };
  }
  const controller = controllerShown(parts.map(({ intent }) => intent.controller));
  return { controller, plans: groupPlans(parts, viewOf) };
}

function viewSteps({ steps, words }: Plan): StepView[] {
  return steps.map((step, position) => ({ ...viewStep(step), ...words?.[position] }));
}

export function viewStep(step: Omit<Step, 'kind'>): StepView {
  const { action, type, name, id, tool, irreversible, secrets } = step;
  const diff = Object.keys({ ...step.before, ...step.after })
    .map((field) => [field, { before: step.before?.[field], after: step.after?.[field] }] as const)
    // Leaving out a secret that stays the same would let a dry run test guesses at it.
    .filter(
      ([field, { before, after }]) =>
        !isEqual(before, after) || secretsIn({ [field]: after }, secrets).length > 0,
    );
  const shown = redact(Object.fromEntries(diff), { secrets });
  return { action, type, name, id, tool, diff: shown, irreversible, call: step.call?.number };
}

const ACTION_NOUNS = {
  create: 'creation of',
  update: 'update of',
  delete: 'deletion of',
  command: 'command to',
};

export function describeStep(step: Pick<Step, 'action' | 'type' | 'name'>): string {
  return `${ACTION_NOUNS[step.action]} ${describeRecord(step)}`;
}

export function describeRecord({ type, name }: Pick<Step, 'type' | 'name'>): string {
  return `${type.replaceAll('_', ' ')} ${quotedName(name)}`;
}
