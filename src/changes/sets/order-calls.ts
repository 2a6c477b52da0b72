import { leavesOf } from '../../common/json.js';
import type { Step } from '../change.js';
import { describeStep } from '../show/plan-view.js';
import type { PlannedCall } from './calls.js';

export interface Ordered {
  readonly calls: readonly PlannedCall[];
  /** For the preview: what has moved, and why something has not. */
  readonly warnings: readonly string[];
}

const isFinal = (step: Step): boolean => step.irreversible !== undefined;

/**
 * Puts the calls that cannot be undone last, so that a failure in the others can be rolled back. One
 * keeps its place if a later call may depend on it.
 */
export function orderCalls(given: readonly PlannedCall[]): Ordered {
  const [kept, last]: [PlannedCall[], PlannedCall[]] = [[], []];
  const warnings: string[] = [];
  for (const call of given.toReversed()) {
    const final = call.change.steps.find(isFinal);
    const dependent = final && kept.find((later) => mayDependOn(later, call));
    if (final && !dependent) {
      last.unshift(call);
      if (kept.some(({ change }) => change.steps.length > 0))
        warnings.unshift(`${labelOf(call)} cannot be undone, so it runs after those that can.`);
      continue;
    }
    kept.unshift(call);
    if (!dependent) continue;
    const reason = `it cannot go last, since call ${dependent.number} may depend on it`;
    warnings.unshift(`${labelOf(call)} cannot be undone, and ${reason}. ${staysOnFailure(final)}`);
  }
  const [, ...afterFinal] = last;
  if (afterFinal.length > 0) {
    const numbers = last.map(({ number }) => number).join(', ');
    warnings.push(`Calls ${numbers} cannot be undone. If one fails, those before it stay.`);
  }
  return { calls: [...kept, ...last], warnings: [...warnings, ...last.flatMap(innerOrder)] };
}

/** It errs towards yes, since the order that the caller gave is always a valid one. */
function mayDependOn(later: PlannedCall, { change: { steps } }: PlannedCall): boolean {
  const mentioned = new Set(later.change.steps.flatMap(textsOf));
  return steps.some(
    (step) =>
      [step.id, ...Object.keys(step.aliases ?? {})].some((id) => mentioned.has(id)) ||
      later.change.steps.some(
        ({ action, type, id }) =>
          // The earlier step uses a record that the later one deletes.
          (action === 'delete' && textsOf(step).includes(id)) ||
          // It may free a name, an address or a port for the later one.
          (step.action !== 'command' && type === step.type),
      ),
  );
}

function textsOf({ id, before, after, context }: Step): string[] {
  return [id, ...leavesOf([before, after, context])];
}

/** A tool's own steps are never reordered. */
function innerOrder(call: PlannedCall): string[] {
  const { steps } = call.change;
  const [first, final] = [steps.findIndex(isFinal), steps.find(isFinal)];
  if (!final || steps.slice(first).every(isFinal)) return [];
  return [`${labelOf(call)} needs its steps in their order. ${staysOnFailure(final)}`];
}

function staysOnFailure(step: Step): string {
  return `If a later step fails, the ${describeStep(step)} stays.`;
}

function labelOf({ number, tool }: PlannedCall): string {
  return `Call ${number} (${tool})`;
}
