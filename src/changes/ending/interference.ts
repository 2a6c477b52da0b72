import { difference, groupBy, intersection } from 'es-toolkit/array';
import { isSameValue } from '../../common/equality.js';
import { leavesOf } from '../../common/json.js';
import type { Step } from '../change.js';
import { keyOf } from '../plan/fingerprint.js';
import { isIncidental } from './ending.js';
import type { TimedChange } from './timed-changes.js';

/** Whether both write one field, or one writes a record that the other makes or deletes. */
export function writeSameSetting(steps: readonly Step[], others: readonly Step[]): boolean {
  return someOnSameRecord(
    steps,
    others,
    (step, other) =>
      step.action !== 'update' ||
      other.action !== 'update' ||
      intersection(fieldsOf(step), fieldsOf(other)).length > 0,
  );
}

/**
 * The timed changes that could not end after these steps. One that stays may stop an older one in
 * turn. `timed` is oldest first.
 */
export function endsStoppedBy(
  steps: readonly Step[],
  timed: readonly TimedChange[],
): TimedChange[] {
  const stopped: TimedChange[] = [];
  for (const change of timed.toReversed()) {
    const staying = [steps, ...stopped.map((each) => each.steps)];
    if (staying.some((each) => stopsEnd(each, change.steps))) stopped.push(change);
  }
  return stopped;
}

function stopsEnd(steps: readonly Step[], timed: readonly Step[]): boolean {
  const made = new Set(timed.filter(({ action }) => action === 'create').map(({ id }) => id));
  const needed = new Set(timed.flatMap(({ before }) => leavesOf(before)));
  const names = new Set(
    timed.filter(({ action }) => action === 'delete').map(({ type, name }) => `${type} ${name}`),
  );
  const usesMade = ({ before, after }: Step): boolean =>
    difference(leavesOf(after), leavesOf(before)).some((text) => made.has(text));
  const deletesNeeded = ({ action, id }: Step): boolean => action === 'delete' && needed.has(id);
  const takesName = ({ action, type, name, after }: Step): boolean =>
    [action === 'create' && name, after?.name].some(
      (each) => typeof each === 'string' && names.has(`${type} ${each}`),
    );
  return (
    someOnSameRecord(steps, timed, isLostByEnd) ||
    steps.some((step) => usesMade(step) || deletesNeeded(step) || takesName(step))
  );
}

function isLostByEnd(step: Step, timed: Step): boolean {
  if (step.action !== 'update') return false;
  const differing = (from: Step['before']): string[] =>
    fieldsOf(step).filter((field) => !isSameValue(step.after?.[field], from?.[field]));
  const edited = intersection(differing(step.before), differing(timed.after));
  if (timed.action === 'create') return !edited.every(isIncidental);
  // To put back a part of what it wrote stops the end as well.
  const isTakenBack = fieldsOf(timed).every(
    (field) => fieldsOf(step).includes(field) && !differing(timed.before).includes(field),
  );
  return !isTakenBack && intersection(edited, fieldsOf(timed)).length > 0;
}

function someOnSameRecord(
  steps: readonly Step[],
  others: readonly Step[],
  test: (step: Step, other: Step) => boolean,
): boolean {
  const byRecord = groupBy(others, keyOf);
  return steps.some((step) => byRecord[keyOf(step)]?.some((other) => test(step, other)));
}

function fieldsOf({ after }: Step): string[] {
  return Object.keys(after ?? {});
}
