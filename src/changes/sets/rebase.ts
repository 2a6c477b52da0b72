import { difference, union } from 'es-toolkit/array';
import { mapValues, toMerged } from 'es-toolkit/object';
import { isEqual } from 'es-toolkit/predicate';
import { isSameValue, isStoredAs } from '../../common/equality.js';
import { ToolError } from '../../common/errors.js';
import { type Fields, isFields, itemsIn } from '../../common/json.js';
import type { Step } from '../change.js';
import { describeRecord } from '../show/plan-view.js';
import { inCall } from './call-errors.js';

/** One field of an update. */
interface Edit {
  readonly before: unknown;
  readonly after: unknown;
}

/**
 * A tool may read a record in a form in which the planned state cannot show an earlier call's edit.
 * Its update then starts from what that call wrote, so that the edit is neither lost nor undone
 * wrongly.
 */
export function rebased(steps: readonly Step[], earlier: readonly Step[]): Step[] {
  return steps.map((step) => {
    if (step.action !== 'update' || !step.before || !step.after) return step;
    const written = earlier
      .filter((other) => other.action === 'update' && isSameRecord(other, step))
      .reduce<Fields>(
        (held, { after }) =>
          step.merges === 'deep' ? toMerged(held, after ?? {}) : { ...held, ...after },
        {},
      );
    return { ...step, ...rebaseFields(step, step.before, step.after, written) };
  });
}

function isSameRecord(one: Step, other: Step): boolean {
  return (
    one.id === other.id &&
    one.type === other.type &&
    one.kind === other.kind &&
    isEqual(one.context, other.context)
  );
}

function rebaseFields(
  step: Step,
  before: Fields,
  after: Fields,
  written: Fields,
): { before: Fields; after: Fields } {
  const edits = mapValues(after, (value, field) => {
    const edit = { before: before[field], after: value };
    return field in written ? rebaseField(step, field, edit, written[field]) : edit;
  });
  return {
    before: mapValues(before, (value, field) => (edits[field] ? edits[field].before : value)),
    after: mapValues(edits, (edit) => edit.after),
  };
}

function rebaseField(step: Step, field: string, { before, after }: Edit, written: unknown): Edit {
  if (step.merges === 'deep' && isFields(before) && isFields(after) && isFields(written))
    return rebaseFields(step, before, after, written);
  if (isSameValue(written, before, step) || isStoredAs(written, before, step))
    return { before, after };
  if (typeof written !== 'object' || written === null) return { before: written, after };
  if (step.unorderedLists && Array.isArray(written) && !written.some(isFields)) {
    const [from, to] = [itemsIn(before), itemsIn(after)];
    const merged = union(difference(written, difference(from, to)), difference(to, from));
    return { before: written, after: merged };
  }
  const problem = `An earlier call also sets ${field} of ${describeRecord(step)}, and this one would overwrite that`;
  throw inCall(step.call, new ToolError('conflict', `${problem}. Make both edits in one call.`));
}
