import { Injectable } from '@nestjs/common';
import { ToolError } from '../../common/errors.js';
import type { Change, Step } from '../change.js';
import { ChangePolicy } from '../change-policy.js';
import { Journal } from '../journal/journal.js';
import type { Intent } from '../plan/plan.js';
import { endsStoppedBy, writeSameSetting } from './interference.js';
import type { TimedChange } from './timed-changes.js';

/** Judges a change that would make an earlier, timed one last. */
@Injectable()
export class EndingRules {
  constructor(
    private readonly policy: ChangePolicy,
    private readonly journal: Journal,
  ) {}

  /** A change that stops another's end keeps that one in force, so it must be free to keep it. */
  async withEndsJudged(
    intent: Intent,
    change: Change,
    outlasted: readonly TimedChange[],
  ): Promise<Change> {
    const stopped = endsStoppedBy(withoutRestoring(intent, change.steps, outlasted), outlasted);
    const warnings: string[] = [];
    let { needsConfirmation } = change;
    for (const { entry, steps } of stopped) {
      const problem = `Change ${entry.id} is to be undone at ${entry.undo_at}, and this would stop that.`;
      const advice = 'Give this an undo_at no later than that, or first keep or undo that change';
      const made = await this.journal.plan(entry.id);
      const keep = { ...made.intent, args: {} };
      if (
        !this.policy.isAllowed(intent.caller, keep, steps) ||
        this.policy.needsApproval(keep, steps, made.consequences)
      )
        throw refusal(`${problem} ${advice}`);
      if (this.policy.needsConfirmation(made)) needsConfirmation ??= problem;
      warnings.push(`${problem} ${advice}.`);
    }
    const edits = (intent.undoes ?? intent.keeps) ? [] : change.steps.filter(isUpdate);
    for (const other of outlasted) {
      if (stopped.includes(other) || !writeSameSetting(edits, other.steps)) continue;
      const { id, undo_at } = other.entry;
      warnings.push(`Change ${id} wrote this too, and is still undone at ${undo_at}.`);
    }
    return withWarnings({ ...change, needsConfirmation }, warnings);
  }

  /** Undoing the undo of a timed change makes it anew, and the preview must say that it will stay. */
  async withRevivalConfirmed({ undoes }: Intent, change: Change): Promise<Change> {
    const first = undoes && (await this.journal.find(undoes))?.undoes;
    if (!first || (await this.journal.find(first))?.ending !== 'ended') return change;
    const reason = `Change ${first} was made for a limited time, and this brings it back with no end. Give undo_at to limit it again.`;
    const needsConfirmation = [change.needsConfirmation, reason].filter(Boolean).join(' ');
    return { ...change, needsConfirmation };
  }
}

/**
 * Of two timed changes to the same thing, the later one must end first. Otherwise its end would
 * bring back what the earlier one set, and nothing would end that. `older` of `others` came first.
 */
export function assertEndsInTurn(
  steps: readonly Step[],
  at: string,
  others: readonly TimedChange[],
  older: number,
): void {
  for (const [index, { entry, steps: written }] of others.entries()) {
    const theirs = entry.undo_at ?? '';
    if ((index < older ? at <= theirs : at >= theirs) || !writeSameSetting(steps, written))
      continue;
    const limit = index < older ? 'no later' : 'no earlier';
    const problem = `Change ${entry.id} writes the same setting and ends at ${theirs}, so this one can end ${limit}.`;
    throw refusal(`${problem} Give such a time, or move that end with keep_change`);
  }
}

/** To undo an edit of a timed record only brings it nearer to how it was made. */
function withoutRestoring(
  { undoes, redoes }: Intent,
  steps: readonly Step[],
  timed: readonly TimedChange[],
): readonly Step[] {
  if (!undoes || redoes) return steps;
  const made = timed.flatMap((each) => each.steps).filter(({ action }) => action === 'create');
  return steps.filter((step) => !isUpdate(step) || !writeSameSetting([step], made));
}

function isUpdate({ action }: Step): boolean {
  return action === 'update';
}

export function withWarnings(change: Change, more: readonly string[]): Change {
  return more.length > 0 ? { ...change, warnings: [...(change.warnings ?? []), ...more] } : change;
}

export function refusal(problem: string): ToolError {
  return new ToolError('conflict', `${problem}. Nothing was changed.`);
}
