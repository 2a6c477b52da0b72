import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { groupBy, intersection } from 'es-toolkit/array';
import { ScopeError } from '../../auth/scope-error.js';
import { ToolError } from '../../common/errors.js';
import { textOf } from '../../common/json.js';
import { secretsIn } from '../../common/redact.js';
import { parseTypedTime, typedDuration } from '../../common/typed-time.js';
import { TimeZones } from '../../unifi/time-zones.js';
import type { Change, Step } from '../change.js';
import { ChangePolicy } from '../change-policy.js';
import type { ConsoleIdentity } from '../identity/console-identity.js';
import { Journal } from '../journal/journal.js';
import type { Intent } from '../plan/plan.js';
import { describeStep } from '../show/plan-view.js';
import { invert } from '../steps.js';
import { type Ending, momentOf } from './ending.js';
import { type TimedChange, TimedChanges } from './timed-changes.js';

/** Later times do not sort as text, which is how the store compares them. */
const LATEST = Date.UTC(9999, 0);

interface WithEnding {
  readonly change: Change;
  readonly ending?: Ending;
  /** The timed changes that will end while this one is still in force. */
  readonly outlasted: readonly TimedChange[];
}

/** Reads `undo_at`, and settles now whether the change may and can end then. */
@Injectable()
export class EndingPlanner {
  constructor(
    private readonly zones: TimeZones,
    private readonly policy: ChangePolicy,
    private readonly journal: Journal,
    private readonly timed: TimedChanges,
  ) {}

  async plan(intent: Intent, change: Change, here: ConsoleIdentity): Promise<WithEnding> {
    const ending = await this.endingOf(intent);
    const timed = await this.timed.on(intent.controller, here);
    const others = timed.filter(({ entry }) => entry.id !== intent.keeps);
    const endsTimed = others.some(({ entry }) => entry.id === intent.undoes);
    if (!ending) {
      const judged = await this.withRevivalConfirmed(intent, change);
      const outlasted = endsTimed ? [] : others;
      return { change: withWarnings(judged, editWarnings(intent, change, others)), outlasted };
    }

    this.assertCanEnd(intent, change.steps);
    if (endsTimed) {
      const problem = `Change ${intent.undoes} ends by itself, and undo_at here would bring it back for good.`;
      throw refusal(`${problem} Undo it without undo_at`);
    }
    const kept = timed.findIndex(({ entry }) => entry.id === intent.keeps);
    const at = momentOf(ending, new Date()).toISOString();
    assertEndsInTurn(change.steps, at, others, kept === -1 ? others.length : kept);
    const outlasted = others.filter(({ entry }) => (entry.undo_at ?? '') < at);
    if (intent.keeps !== undefined || !change.steps.every(changesNothing))
      return { change, ending, outlasted };
    const warning = 'This changes nothing, so undo_at ends nothing.';
    return { change: withWarnings(change, [warning]), outlasted };
  }

  /** A clock time counts from the request, so that planning again gives the same moment. */
  private async endingOf({ args, controller, requestedAt }: Intent): Promise<Ending | undefined> {
    if (args.undo_at === undefined) return undefined;
    const text = textOf(args.undo_at);
    const zone = (): Promise<string> => this.zones.of(controller);
    const at = await parseTypedTime(text, { name: 'undo_at', now: new Date(requestedAt), zone });
    if (at.getTime() >= LATEST) throw new ToolError('invalid', "'undo_at' is too far ahead.");
    const afterMs = typedDuration(text);
    if (afterMs) return { afterMs };
    if (at.getTime() > Date.now()) return { at: at.toISOString() };
    const problem = `The time in 'undo_at' (${at.toISOString()}) has passed.`;
    throw new ToolError('invalid', `${problem} Nothing was changed; ask with a later one.`);
  }

  private assertCanEnd(intent: Intent, steps: readonly Step[]): void {
    const final = steps.find((step) => step.irreversible !== undefined);
    if (final) {
      const problem = `The ${describeStep(final)} cannot be undone, so it takes no 'undo_at'.`;
      throw new ToolError('invalid', `${problem} ${final.irreversible}`);
    }
    try {
      this.policy.assertAllowed(intent.caller, { ...intent, undoes: 'itself' }, steps.map(invert));
    } catch (error) {
      if (!(error instanceof ScopeError)) throw error;
      const problem = `'undo_at' needs the right to undo the change. ${error.message}`;
      throw new ScopeError('scope', 'forbidden', problem.replace('this change', 'the undo'));
    }
  }

  /** Undoing the undo of a timed change makes it anew, and the preview must say that it will stay. */
  private async withRevivalConfirmed({ undoes }: Intent, change: Change): Promise<Change> {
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
function assertEndsInTurn(
  steps: readonly Step[],
  at: string,
  others: readonly TimedChange[],
  older: number,
): void {
  for (const [index, { entry, steps: written }] of others.entries()) {
    const theirs = entry.undo_at ?? '';
    if ((index < older ? at <= theirs : at >= theirs) || !overlap(steps, written)) continue;
    const limit = index < older ? 'no later' : 'no earlier';
    const problem = `Change ${entry.id} writes the same setting and ends at ${theirs}, so this one can end ${limit}.`;
    throw refusal(`${problem} Give such a time, or move that end with keep_change`);
  }
}

function editWarnings(intent: Intent, { steps }: Change, others: readonly TimedChange[]): string[] {
  if (intent.undoes ?? intent.keeps) return [];
  const updates = steps.filter(({ action }) => action === 'update');
  return others
    .filter((other) => overlap(updates, other.steps))
    .map(
      ({ entry }) =>
        `Change ${entry.id} wrote this too, and is to be undone at ${entry.undo_at}. An edit that its end would lose blocks that end.`,
    );
}

function overlap(steps: readonly Step[], others: readonly Step[]): boolean {
  const byRecord = groupBy(others, recordOf);
  return steps.some((step) =>
    byRecord[recordOf(step)]?.some(
      (other) =>
        step.action !== 'update' ||
        other.action !== 'update' ||
        intersection(Object.keys(step.after ?? {}), Object.keys(other.after ?? {})).length > 0,
    ),
  );
}

function recordOf({ type, id }: Step): string {
  return `${type} ${id}`;
}

/** A secret counts as changed, or the answer would confirm a guess at it. */
function changesNothing({ action, before, after, secrets }: Step): boolean {
  return (
    action === 'update' &&
    isDeepStrictEqual(before, after) &&
    secretsIn(after, secrets).length === 0
  );
}

function withWarnings(change: Change, more: readonly string[]): Change {
  return more.length > 0 ? { ...change, warnings: [...(change.warnings ?? []), ...more] } : change;
}

function refusal(problem: string): ToolError {
  return new ToolError('conflict', `${problem}. Nothing was changed.`);
}
