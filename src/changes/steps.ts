import { type Fields, isFields } from '../common/json.js';
import type { Step, StepTarget } from './change.js';

export function createStep(target: StepTarget, fields: Fields): Step {
  return { ...target, action: 'create', before: null, after: fields };
}

/** Set `merges: 'deep'` where the console merges nested objects instead of replacing them. */
export function updateStep(
  target: StepTarget,
  current: Fields,
  patch: Fields,
  { merges = 'top' }: { merges?: 'top' | 'deep' } = {},
): Step {
  const deep = merges === 'deep';
  const before = valuesOf(current, patch, deep);
  return { ...target, action: 'update', before, after: patch, ...(deep && { merges }) };
}

/** Give `aliases` for the record's other ids, so that they follow when an undo makes it again. */
export function deleteStep(target: StepTarget, record: Fields): Step {
  return { ...target, action: 'delete', before: record, after: null };
}

/** An action that leaves no state to verify or restore, such as a reboot. */
export function commandStep(
  target: StepTarget & { irreversible: string },
  args: Fields = {},
): Step {
  return { ...target, action: 'command', before: null, after: args };
}

const OPPOSITE = {
  create: 'delete',
  delete: 'create',
  update: 'update',
  command: 'command',
} as const;

export function invert(step: Step): Step {
  return {
    ...step,
    action: OPPOSITE[step.action],
    tool: step.undoTool ?? step.tool,
    undoTool: step.tool,
    before: step.after,
    after: step.before,
  };
}

function valuesOf(record: Fields, patch: Fields, deep: boolean): Fields {
  const entries = Object.entries(patch).map(([field, wanted]): [string, unknown] => {
    const held = record[field] ?? null;
    return [
      field,
      deep && isFields(wanted) && isFields(held) ? valuesOf(held, wanted, deep) : held,
    ];
  });
  return Object.fromEntries(entries);
}

/** The warning for a write that no code or report from real hardware confirms. */
export function unconfirmedWarning({ tool }: Step): string {
  return `No report from a real console confirms how ${tool} writes. Check the result in the UniFi app.`;
}
