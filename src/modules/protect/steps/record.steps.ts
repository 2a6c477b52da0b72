import { Injectable } from '@nestjs/common';
import {
  type ConsoleWriter,
  type Impact,
  numberOf,
  type Resource,
  type Step,
  StepKind,
  textOf,
  valueAt,
  type WriteReceipt,
} from '../../../index.js';
import { ConsoleResourceHandler, DAY_MS, quotedName } from '../../../internal.js';
import type { KindName } from '../api/kinds.js';
import { RECORD_STEP, RESOURCES, send } from './resources.js';

const RETENTION = 'recordingSettings.retentionDurationMs';

/** Commands share their step kind with the records that they act on. */
@StepKind(RECORD_STEP)
@Injectable()
export class RecordSteps extends ConsoleResourceHandler {
  async assess(step: Step): Promise<Impact> {
    return footageLoss(step);
  }

  override async write(step: Step, unifi: ConsoleWriter): Promise<WriteReceipt> {
    if (step.action !== 'command') return super.write(step, unifi);
    const body = Object.keys(step.after ?? {}).length > 0 ? { ...step.after } : undefined;
    return { reply: await send(unifi, step, 'POST', textOf(step.context?.path), body) };
  }

  protected resourceOf({ type }: Step): Resource {
    return RESOURCES[type as KindName];
  }
}

/** Judged by the step, since undoing a longer retention shortens it too. Null is no limit. */
function footageLoss({ name, before, after }: Step): Impact {
  const limit = numberOf(valueAt(after ?? {}, RETENTION));
  const former = numberOf(valueAt(before ?? {}, RETENTION)) || Infinity;
  if (!limit || limit >= former) return {};
  return {
    needsConfirmation: `Protect then deletes the footage of ${quotedName(name)} that is older than ${limit / DAY_MS} day(s), for good.`,
    warnings: ['An undo restores the retention time, not the deleted footage.'],
  };
}
