import { mapKeys } from 'es-toolkit/object';
import { mapStrings } from '../../common/json.js';
import { isPlaceholder } from '../../unifi/console.js';
import type { Step } from '../change.js';

/** An edit of a record that the same change makes goes away with the record, even one with no inverse. */
export function withNewRecordsUndoable(step: Step, earlier: readonly Step[]): Step {
  if (step.action !== 'update' || !isPlaceholder(step.id)) return step;
  const create = earlier.find(({ id }) => id === step.id);
  return create && create.irreversible === undefined ? { ...step, irreversible: undefined } : step;
}

/** A call's steps, with another placeholder for each new record whose own an earlier call has used. */
export function withOwnPlaceholders(
  steps: readonly Step[],
  earlier: readonly Step[],
  number: number,
): readonly Step[] {
  const renamed = new Map<string, string>();
  for (const { action, type, id, aliases = {} } of steps) {
    if (action !== 'create' || !isPlaceholder(id)) continue;
    // A create of another type, such as a WLAN's key, only goes by that record's id.
    if (earlier.find((step) => step.id === id)?.type !== type) continue;
    for (const each of [id, ...Object.keys(aliases)])
      renamed.set(each, `${each.replace(/>$/, '')} of call ${number}>`);
  }
  if (renamed.size === 0) return steps;
  const rename = (text: string): string => renamed.get(text) ?? text;
  return steps.map((step) => ({
    ...mapStrings(step, rename),
    aliases: step.aliases && mapKeys(step.aliases, (_, alias) => rename(alias)),
  }));
}
