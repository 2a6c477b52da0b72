import { uniq } from 'es-toolkit/array';
import { cloneDeepWith } from 'es-toolkit/object';
import { ToolError } from '../../common/errors.js';
import type { Fields } from '../../common/json.js';
import { Revealed } from '../../common/redact.js';
import { isPlaceholder } from '../../unifi/console.js';
import type { Change, Step, StepOutcome } from '../change.js';
import { inCall } from './call-errors.js';
import type { PlannedCall } from './calls.js';
import { orderCalls } from './order-calls.js';

const MAX_SUMMARIES = 5;

/** The calls as one change, which lands whole or not at all. Each keeps its own preview and result. */
export function joinCalls(calls: readonly PlannedCall[]): Change {
  const ordered = orderCalls(calls);
  const steps = ordered.calls.flatMap(({ change }) => change.steps);
  const changes = calls.map(({ change }) => change);
  const shown = (partOf: (change: Change) => Fields | undefined): Fields => ({
    calls: calls.map(({ tool, change }) => ({ tool, summary: change.summary, ...partOf(change) })),
  });
  const reasons = uniq(changes.flatMap(({ needsConfirmation }) => needsConfirmation ?? []));
  return {
    summary: summaryOf(changes),
    steps,
    warnings: [...changes.flatMap(({ warnings }) => warnings ?? []), ...ordered.warnings],
    needsConfirmation: reasons.join(' ') || undefined,
    newSecrets: changes.flatMap(({ steps: own, newSecrets = [] }) =>
      newSecrets.map((secret) => ({
        ...secret,
        step: steps.findIndex((step) => step === own[secret.step ?? 0]),
      })),
    ),
    dryRun: shown(({ dryRun }) => dryRun),
    resource: shown(({ resource }) => resource && { resource }),
    result: (...outcomes) => resultsOf(calls, steps, outcomes),
  };
}

function summaryOf(changes: readonly Change[]): string {
  const summaries = changes.slice(0, MAX_SUMMARIES).map(({ summary }) => summary);
  const more = changes.length - summaries.length;
  return summaries.concat(more > 0 ? `and ${more} more` : []).join('; ');
}

function resultsOf(
  calls: readonly PlannedCall[],
  steps: readonly Step[],
  outcomes: readonly StepOutcome[],
): Fields {
  const outcomeOf = new Map(steps.map((step, position) => [step, outcomes[position]]));
  // A tool may name its record by the id that it planned with.
  const ids = new Map<unknown, unknown>(
    steps
      .filter(({ id }) => isPlaceholder(id))
      .map((step) => [step.id, outcomeOf.get(step)?.step.id]),
  );
  const failures: unknown[] = [];
  const results = calls.map((call) => {
    const { tool, change } = call;
    try {
      const result = change.result(...change.steps.flatMap((step) => outcomeOf.get(step) ?? []));
      return {
        tool,
        result: cloneDeepWith(result, (value) =>
          value instanceof Revealed ? value : ids.get(value),
        ),
      };
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      failures.push(inCall(call, error));
      return { tool, error: error.message, ...error.details };
    }
  });
  const [failure] = failures;
  if (!(failure instanceof ToolError)) return { results };
  throw new ToolError(failure.kind, failure.message, { ...failure.details, results });
}
