import { Injectable } from '@nestjs/common';
import { partition } from 'es-toolkit/array';
import { ScopeError } from '../../auth/scope-error.js';
import { ToolError } from '../../common/errors.js';
import { textOf } from '../../common/json.js';
import { parseTypedTime, typedDuration } from '../../common/time/typed-time.js';
import { TimeZones } from '../../unifi/time-zones.js';
import type { Change, Step } from '../change.js';
import { ChangePolicy } from '../change-policy.js';
import type { ConsoleIdentity } from '../identity/console-identity.js';
import type { JournalEntry } from '../journal/journal.js';
import { changesNothing } from '../plan/no-effect-check.js';
import type { Intent } from '../plan/plan.js';
import { describeStep } from '../show/plan-view.js';
import { invert } from '../steps.js';
import { type Ending, momentOf } from './ending.js';
import { assertEndsInTurn, EndingRules, refusal, withWarnings } from './ending-rules.js';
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
    private readonly rules: EndingRules,
    private readonly timed: TimedChanges,
  ) {}

  async plan(intent: Intent, change: Change, here: ConsoleIdentity): Promise<WithEnding> {
    const { controller, undoes, keeps } = intent;
    const ending = await this.endingOf(intent);
    const all = await this.timed.on(controller, here);
    if (all.some(({ entry }) => entry.id === undoes)) {
      if (!ending)
        return { change: await this.rules.withRevivalConfirmed(intent, change), timed: [] };
      const problem = `Change ${undoes} ends by itself, and undo_at here would bring it back for good.`;
      throw refusal(`${problem} Undo it without undo_at`);
    }

    const kept = all.find(({ entry }) => entry.id === keeps);
    const timed = all.filter((other) => other !== kept);
    const older = kept ? all.slice(0, all.indexOf(kept)) : all;
    if (!ending) {
      const judged = await this.rules.withRevivalConfirmed(intent, change);
      return { change: await this.rules.withEndsJudged(intent, judged, older), timed };
    }

    this.assertCanEnd(intent, change.steps, kept?.entry);
    const at = momentOf(ending, new Date()).toISOString();
    assertEndsInTurn(change.steps, at, timed, older.length);
    const outlasted = older.filter(({ entry }) => (entry.undo_at ?? '') < at);
    const judged = await this.rules.withEndsJudged(intent, change, outlasted);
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
}
