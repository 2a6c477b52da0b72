import { PLANNING_TIMEOUT_MS } from '../../common/change-time-limits.js';
import { within } from '../../common/async/deadline.js';
import { ToolError } from '../../common/errors.js';
import type { Change, Step } from '../change.js';
import { assertNotCancelled } from '../context.js';
import type { Intent } from '../plan/plan.js';
import type { ToolSource } from '../tool-source.js';
import { inCall } from './call-errors.js';
import type { Call, PlannedCall } from './calls.js';
import { joinCalls } from './join-calls.js';
import { withNewRecordsUndoable, withOwnPlaceholders } from './placeholders.js';
import type { PlannedConsole } from '../planned-state/planned-console.js';
import { rebased } from './rebase.js';

interface SetContext {
  readonly intent: Intent;
  readonly tools: ToolSource;
  readonly planned: PlannedConsole;
  readonly signal: AbortSignal;
  /** Throws if the requester may not take these steps. */
  readonly assertAllowed: (steps: readonly Step[]) => void;
}

/** Has each tool plan its call on the console as the earlier calls leave it, and joins the plans. */
export async function planSet(calls: readonly Call[], context: SetContext): Promise<Change> {
  const late = new AbortController();
  const signal = AbortSignal.any([context.signal, late.signal]);
  try {
    const planning = planInTurn(calls, { ...context, signal });
    return joinCalls(await within(PLANNING_TIMEOUT_MS, 'Planning the calls', planning));
  } finally {
    late.abort();
  }
}

async function planInTurn(
  calls: readonly Call[],
  { intent, tools, planned, signal, assertAllowed }: SetContext,
): Promise<PlannedCall[]> {
  const done: PlannedCall[] = [];
  const earlier: Step[] = [];
  for (const [index, { tool, arguments: given }] of calls.entries()) {
    assertNotCancelled(signal);
    const call = { number: index + 1, tool };
    const args = { ...given, controller: intent.controller };
    const change = await planned
      .advanceTo(earlier)
      .then(() =>
        planned.run(() => tools.plan({ ...intent, tool, originTool: tool, args }, signal)),
      )
      .catch((error: unknown) => Promise.reject(inCall(call, error)));
    if (change.stages) {
      const problem = 'This tool goes one step at a time and waits, so it cannot be part of a set.';
      throw inCall(call, new ToolError('invalid', problem));
    }
    const own = withOwnPlaceholders(change.steps, earlier, call.number);
    const steps = own.map((step) => ({ ...withNewRecordsUndoable(step, earlier), call }));
    assertAllowed(steps);
    const fitted = rebased(steps, earlier);
    earlier.push(...fitted);
    done.push({ ...call, change: { ...change, steps: fitted } });
  }
  return done;
}
