import { uniq } from 'es-toolkit/array';
import { cloneDeepWith, pick } from 'es-toolkit/object';
import { ToolError } from '../../common/errors.js';
import { type Fields, fieldsIn } from '../../common/json.js';
import { Revealed } from '../../common/redact.js';
import { firstOf } from '../../common/text/some-of.js';
import { isPlaceholder } from '../../unifi/console.js';
import type { Change, Step, StepOutcome } from '../change.js';
import { inCall } from './call-errors.js';
import type { PlannedCall } from './calls.js';
import { orderCalls } from './order-calls.js';

const MAX_SUMMARIES = 5;
/** Past this, the calls' own previews are left out, since the steps show the same. */
const MAX_PREVIEW_BYTES = 1_500;
/** Past this, each record in a result is cut to its id, name and place in its order. */
const MAX_RESULT_BYTES = 4_000;

export interface JoinedChange extends Change {
  /** The summary of each call. */
  readonly callSummaries?: readonly string[];
}

interface CallResult extends Fields {
  readonly tool: string;
  readonly result?: Fields;
}

/** The calls as one change, which lands whole or not at all. Each keeps its own preview and result. */
export function joinCalls(calls: readonly PlannedCall[]): JoinedChange {
  const ordered = orderCalls(calls);
  const steps = ordered.calls.flatMap(({ change }) => change.steps);
  const changes = calls.map(({ change }) => change);
  const shown = (partOf: (change: Change) => Fields | undefined): Fields => {
    const brief = calls.map(({ tool, change }) => ({ tool, summary: change.summary }));
    const parts = changes.map(partOf);
    if (JSON.stringify(parts).length > MAX_PREVIEW_BYTES) return { calls: brief };
    return { calls: brief.map((call, index) => ({ ...call, ...parts[index] })) };
  };
  const callSummaries = changes.map(({ summary }) => summary);
  const reasons = uniq(changes.flatMap(({ needsConfirmation }) => needsConfirmation ?? []));
  return {
    summary: firstOf(callSummaries, MAX_SUMMARIES).join('; '),
    callSummaries,
    steps,
    warnings: [...changes.flatMap(({ warnings }) => warnings ?? []), ...ordered.warnings],
    drawnFrom: changes.flatMap(({ drawnFrom }) => drawnFrom ?? []),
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
  const whole = calls.map((call): CallResult => {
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
  const results = withinLimit(whole);
  const [failure] = failures;
  if (!(failure instanceof ToolError)) return results;
  throw new ToolError(failure.kind, failure.message, { ...failure.details, ...results });
}

function withinLimit(whole: readonly CallResult[]): Fields {
  if (JSON.stringify(whole).length <= MAX_RESULT_BYTES) return { results: whole };
  const results: unknown = cloneDeepWith(whole, (value: unknown) => {
    if (value instanceof Revealed) return value;
    const record = fieldsIn(value);
    const isCut = record._id !== undefined && !holdsRevealed(record);
    return isCut ? pick(record, ['_id', 'name', 'index']) : undefined;
  });
  return { results, note: 'To keep this reply short, records show only their id and name.' };
}

/** Such a value is shown this once, so it is never left out. */
function holdsRevealed(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return value instanceof Revealed || Object.values(value).some(holdsRevealed);
}
