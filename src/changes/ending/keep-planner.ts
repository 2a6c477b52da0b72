import { Injectable } from '@nestjs/common';
import { ToolError } from '../../common/errors.js';
import type { Change } from '../change.js';
import { ChangePolicy } from '../change-policy.js';
import type { ConsoleIdentity } from '../identity/console-identity.js';
import { Journal } from '../journal/journal.js';
import type { Intent } from '../plan/plan.js';
import { Withholding } from '../show/withholding.js';
import { TimedChanges } from './timed-changes.js';

/**
 * Plans `keep_change` with the steps of the change that is kept. None is sent again, but every rule
 * that judged them judges them anew.
 */
@Injectable()
export class KeepPlanner {
  constructor(
    private readonly journal: Journal,
    private readonly timed: TimedChanges,
    private readonly policy: ChangePolicy,
    private readonly withholding: Withholding,
  ) {}

  async plan(
    id: string,
    { caller, controller, args }: Intent,
    here: ConsoleIdentity,
  ): Promise<{ change: Change }> {
    const kept = (await this.timed.on(controller, here)).find(({ entry }) => entry.id === id);
    if (!kept) {
      const hasEnded = (await this.journal.find(id))?.ending === 'ended';
      const problem = hasEnded ? 'has ended already. Make it anew' : 'has no end to move or cancel';
      throw new ToolError('conflict', `Change ${id} ${problem}.`);
    }
    // The steps cannot be assessed on a console that has them already, so what was found then holds.
    const { intent: made, consequences: found } = await this.journal.plan(id);
    // The plan's references are not repeated, so none needs counting.
    const texts = { ...found, references: [] };
    const consequences = await this.withholding.consequences(caller, kept.entry, texts);
    // As it was asked for, since an undo needs a grant for each step.
    this.policy.assertAllowed(caller, made, kept.steps);
    const summary = `${args.undo_at === undefined ? 'Keep for good' : 'Move the end of'}: ${kept.entry.summary}`;
    return {
      change: {
        summary,
        steps: kept.steps,
        warnings: consequences.warnings,
        needsConfirmation: consequences.cuts_off_server ?? consequences.confirm_because,
        drawnFrom: this.withholding.sourcesOf(kept.entry, texts),
        dryRun: { would_keep: { change_id: id, tool: kept.entry.tool } },
        resource: { change_id: id, summary },
        result: () => ({ kept: true, kept_change_id: id, summary }),
      },
    };
  }
}
