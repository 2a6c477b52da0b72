import { type Impact, numberOf, type Step, valueAt } from '../../../index.js';
import { DAY_MS, quotedName } from '../../../internal.js';

const RETENTION = 'recordingSettings.retentionDurationMs';

/** Judged by the step, since undoing a longer retention shortens it too. Null is no limit. */
export function footageLoss({ name, before, after }: Step): Impact {
  const limit = numberOf(valueAt(after ?? {}, RETENTION));
  const former = numberOf(valueAt(before ?? {}, RETENTION)) || Infinity;
  if (!limit || limit >= former) return {};
  return {
    needsConfirmation: `Protect then deletes the footage of ${quotedName(name)} that is older than ${limit / DAY_MS} day(s), for good.`,
    warnings: ['An undo restores the retention time, not the deleted footage.'],
  };
}
