import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { partition } from 'es-toolkit/array';
import { ScopeError } from '../../auth/scope-error.js';
import { ToolError } from '../../common/errors.js';
import { textOf } from '../../common/json.js';
import { secretsIn } from '../../common/redact.js';
import { parseTypedTime, typedDuration } from '../../common/typed-time.js';
import { TimeZones } from '../../unifi/time-zones.js';
import type { Change, Step } from '../change.js';
import { ChangePolicy } from '../change-policy.js';
import type { ConsoleIdentity } from '../identity/console-identity.js';
import { Journal, type JournalEntry } from '../journal/journal.js';
import type { Intent } from '../plan/plan.js';
import { describeStep } from '../show/plan-view.js';
import { invert } from '../steps.js';
import { type Ending, momentOf } from './ending.js';
import { endsStoppedBy, overlap } from './interference.js';
import { type TimedChange, TimedChanges } from './timed-changes.js';

/** Later times do not sort as text, which is how the store compares them. */
const LATEST = Date.UTC(9999, 0);

interface WithEnding {
  readonly change: Change;
  readonly ending?: Ending;
  /** The other changes that have yet to end. The plan is also judged on the site without them. */
  readonly timed: readonly TimedChange[];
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
    const { controller, undoes, keeps } = intent;
    const ending = await this.endingOf(intent);
    const all = await this.timed.on(controller, here);
    if (all.some(({ entry }) => entry.id === undoes)) {
      if (!ending) return { change: await this.withRevivalConfirmed(intent, change), timed: [] };
      const problem = `Change ${undoes} ends by itself, and undo_at here would bring it back for good.`;
      throw refusal(`${problem} Undo it without undo_at`);
    }

    const kept = all.find(({ entry }) => entry.id === keeps);
    const timed = all.filter((other) => other !== kept);
    const older = kept ? all.slice(0, all.indexOf(kept)) : all;
    if (!ending) {
      const judged = await this.withRevivalConfirmed(intent, change);
      return { change: await this.withEndsJudged(intent, judged, older), timed };
    }

    this.assertCanEnd(intent, change.steps, kept?.entry);
    const at = momentOf(ending, new Date()).toISOString();
    assertEndsInTurn(change.steps, at, timed, older.length);
    const outlasted = older.filter(({ entry }) => (entry.undo_at ?? '') < at);
    const judged = await this.withEndsJudged(intent, change, outlasted);
    if (kept || !change.steps.every(changesNothing)) return { change: judged, ending, timed };
    const warning = 'This changes nothing, so undo_at ends nothing.';
    return { change: withWarnings(judged, [warning]), timed };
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

  /** To remove what the caller itself makes takes no further grant, though a denial forbids it. */
  private assertCanEnd(intent: Intent, steps: readonly Step[], kept?: JournalEntry): void {
    const final = steps.find((step) => step.irreversible !== undefined);
    if (final) {
      const problem = `The ${describeStep(final)} cannot be undone, so it takes no 'undo_at'.`;
      throw new ToolError('invalid', `${problem} ${final.irreversible}`);
    }
    const { caller } = intent;
    const isOwn =
      !kept || (kept.client_id === caller.clientId && kept.subject === (caller.subject ?? null));
    const [made, others] = partition(steps, ({ action }) => isOwn && action === 'create');
    try {
      this.policy.assertAllowed(caller, { ...intent, undoes: undefined }, made.map(invert));
      this.policy.assertAllowed(caller, { ...intent, undoes: 'itself' }, others.map(invert));
    } catch (error) {
      if (!(error instanceof ScopeError)) throw error;
      const problem = `'undo_at' needs the right to undo the change. ${error.message}`;
      throw new ScopeError('scope', 'forbidden', problem.replace('this change', 'the undo'));
    }
  }

  /** A change that stops another's end keeps that one in force, so it must be free to keep it. */
  private async withEndsJudged(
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
      if (stopped.includes(other) || !overlap(edits, other.steps)) continue;
      const { id, undo_at } = other.entry;
      warnings.push(`Change ${id} wrote this too, and is still undone at ${undo_at}.`);
    }
    return withWarnings({ ...change, needsConfirmation }, warnings);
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

/** To undo an edit of a timed record only brings it nearer to how it was made. */
function withoutRestoring(
  { undoes, redoes }: Intent,
  steps: readonly Step[],
  timed: readonly TimedChange[],
): readonly Step[] {
  if (!undoes || redoes) return steps;
  const made = timed.flatMap((each) => each.steps).filter(({ action }) => action === 'create');
  return steps.filter((step) => !isUpdate(step) || !overlap([step], made));
}

function isUpdate({ action }: Step): boolean {
  return action === 'update';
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
