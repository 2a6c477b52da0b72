import type { ConsoleReader } from '../../unifi/console.js';
import type { Step } from '../change.js';
import type { StepHandler } from '../step-kind.js';
import { differences } from '../verify.js';

/** A write that a dying process had sent may still be on its way, and must not be sent twice. */
export const SETTLE_MS = 2_000;

/** Reads to see whether a write without an answer landed. Gives its record's id if it did. */
export async function checkLanded(
  step: Step,
  existing: readonly string[],
  handler: Required<StepHandler>,
  unifi: ConsoleReader,
): Promise<string | undefined> {
  if (step.action === 'command') return undefined;
  if (step.action === 'create') {
    const lookalikes = await handler.lookalikes(step, unifi);
    const added = lookalikes.filter((id) => !existing.includes(id));
    return added.length === 1 ? added[0] : undefined;
  }
  const record = await handler.read(step, unifi);
  const landed =
    step.action === 'delete'
      ? record === null
      : record !== null &&
        (differences(step, step.after, record).length === 0 ||
          differences(step, step.before, record).length > 0);
  return landed ? step.id : undefined;
}
