import { Injectable } from '@nestjs/common';
import { difference } from 'es-toolkit/array';
import { SET_TOOL } from '../../audit/audit-event.js';
import { Callers } from '../../auth/caller.js';
import { messageOf, ToolError } from '../../common/errors.js';
import { maskQuoted, redactText, secretsIn } from '../../common/redact.js';
import { Locks } from '../../store/locks.js';
import { Store } from '../../store/store.js';
import { ConsoleRegistry } from '../../unifi/console-registry.js';
import { isRateLimited } from '../../unifi/console.js';
import { asOneChange } from '../../unifi/cloud/wait-limit.js';
import { ChangeRunner } from '../apply/change-runner.js';
import { ChangePolicy } from '../change-policy.js';
import { actorFor } from '../context.js';
import { controllerLock } from '../controller-lock.js';
import { type EntryIds, Journal, type JournalEntry } from '../journal/journal.js';
import { mayHaveLanded, type StepProgress } from '../journal/progress.js';
import { StepJournal } from '../journal/step-journal.js';
import { type Outcome, withFacts } from '../outcome.js';
import type { Plan } from '../plan/plan.js';
import { Planner } from '../plan/planner.js';
import { requesterOf } from '../plan/requester.js';
import { StepHandlers } from '../step-handlers.js';
import { splitOrigins } from '../tool-source.js';
import { UnattendedAudit } from '../unattended-audit.js';
import { PartRecovery } from './part-recovery.js';
import { failsAlone, nameOfPart, type Part } from './rollout.js';
import { RolloutJournal } from './rollout-journal.js';
import { RolloutWatcher } from './rollout-watcher.js';

/** The part was not begun after all: the rollout has stopped, or another process has it. */
class NotBegunError extends Error {}

/** One part of a running rollout, with the plan that was shown for it. */
interface Turn {
  readonly rollout: JournalEntry;
  readonly shown: Plan;
  readonly signal: AbortSignal;
  /** As it is stored now. */
  part: Part;
}

/** Takes one part of a rollout as far as it can go now. */
@Injectable()
export class PartRunner {
  constructor(
    private readonly store: Store,
    private readonly locks: Locks,
    private readonly callers: Callers,
    private readonly consoles: ConsoleRegistry,
    private readonly handlers: StepHandlers,
    private readonly journal: Journal,
    private readonly stepJournal: StepJournal,
    private readonly rollouts: RolloutJournal,
    private readonly policy: ChangePolicy,
    private readonly planner: Planner,
    private readonly runner: ChangeRunner,
    private readonly recovery: PartRecovery,
    private readonly audit: UnattendedAudit,
    private readonly watcher: RolloutWatcher,
  ) {}

  /** Gives the part as it then is. */
  async advance(rollout: JournalEntry, part: Part, signal: AbortSignal): Promise<Part> {
    const shown = await this.rollouts.plan(rollout.id, part.position);
    const turn = { rollout, part, shown, signal };
    if (turn.part.state === 'started') await this.recover(turn);
    if (turn.part.state === 'pending' && (await this.rollouts.mayGoOn(rollout.id)))
      await this.begin(turn);
    if (turn.part.state === 'waiting') await this.checkEffect(turn);
    return turn.part;
  }

  private async begin(turn: Turn): Promise<void> {
    const { shown, signal } = turn;
    const startedAt = performance.now();
    const secrets = this.policy.secretFields(shown.intent, shown.steps);
    const outcome = await withFacts({ secrets }, () =>
      this.locks.withLock(controllerLock(turn.part.controller), (lockLost) =>
        asOneChange(() => this.apply(turn, lockLost)),
      ),
    );
    const error = 'error' in outcome ? outcome.error : undefined;
    const isPutOff = signal.aborted || error instanceof NotBegunError || isRateLimited(error);
    if (!outcome.facts.applied && isPutOff) return;
    if (error !== undefined || outcome.facts.applied) await this.record(turn, outcome, startedAt);
    if ('result' in outcome) this.watcher.report(turn.rollout.id, turn.part, outcome.result);
    await this.conclude(turn, error === undefined ? undefined : messageOf(error));
  }

  private async apply(turn: Turn, lockLost: AbortSignal): Promise<Outcome> {
    const { rollout, shown, signal, part } = turn;
    // Two at once could restart a device while the one behind it writes its firmware.
    const other = part.stage !== null && (await this.rollouts.waitingOn(part.controller));
    if (other) throw new ToolError('conflict', `Change ${other} is still at work on this site.`);
    const intent = { ...shown.intent, caller: await requesterOf(shown.intent, this.callers) };
    const [plan, presentation] = await this.planner.planToShow(intent, signal);
    const planned = { console: shown.console, identity: JSON.stringify(shown.identity) };
    // What an undo did before it was cut short is no longer in its plan, so only a new reason for a
    // token stops the rest.
    const isResumedUndo = intent.undoes !== undefined && part.change_id !== null;
    // An undo with no steps still marks its change as undone.
    const isNeedless = plan.steps.length === 0 && intent.undoes === undefined;
    const { cuts_off_server, confirm_because } = shown.consequences;
    const consequences = { ...plan.consequences, cuts_off_server, confirm_because };
    const rest = { ...shown, steps: plan.steps, fingerprints: [], consequences };
    const problem = this.planner.whyStale(
      planned,
      isResumedUndo || isNeedless ? rest : shown,
      plan,
    );
    if (problem) throw new ToolError('conflict', problem);
    if (isNeedless) return { result: {}, facts: {} };
    if (rollout.decided_by === null && this.policy.holdsForApproval(plan))
      throw new ToolError('forbidden', 'This change now needs approval. Ask again.');

    const recheck = async (): Promise<void> =>
      this.policy.assertAllowed(await requesterOf(shown.intent, this.callers), intent, plan.steps);
    const actor = actorFor(intent.caller, recheck);
    const context = { actor, clock: () => new Date(), signal, lockLost };
    return this.runner.apply(plan, presentation, context, () => this.enter(turn, plan));
  }

  /** The entry and the part's claim to it are stored together, so no part is begun twice. */
  private async enter(turn: Turn, plan: Plan): Promise<EntryIds> {
    const { id, decided_by, reason } = turn.rollout;
    const ids = await this.store.db.transaction().execute(async (db) => {
      const entry = { status: 'applying', rollout_id: id, decided_by, reason } as const;
      const added = await this.journal.insert(plan, entry, db);
      const started = { state: 'started', change_id: added.changeId } as const;
      const isOurs = await this.rollouts.move(id, turn.part, started, db);
      if (isOurs && (await this.rollouts.mayGoOn(id, db))) return added;
      throw new NotBegunError();
    });
    turn.part = { ...turn.part, state: 'started', change_id: ids.changeId };
    return ids;
  }

  /** The process that had begun this part has died. */
  private async recover(turn: Turn): Promise<void> {
    const { rollout, part, shown, signal } = turn;
    const found = await this.locks.withLock(controllerLock(part.controller), (lockLost) =>
      this.recovery.recover(rollout, part.change_id ?? '', shown, { signal, lockLost }),
    );
    if (!found.runsAgain) return this.conclude(turn, found.error);
    await this.move(turn, { state: 'pending' });
  }

  /** Judges a part whose write has ended, or was refused. */
  private async conclude(turn: Turn, error?: string): Promise<void> {
    const { state, change_id } = turn.part;
    const progress = state === 'started' ? await this.stepJournal.progress(change_id ?? '') : [];
    // A device that restarts may take the command and drop the reply.
    const waitMs = Math.max(
      0,
      ...progress.filter(mayHaveLanded).map(({ step }) => step.takesUpToMs ?? 0),
    );
    if (waitMs > 0) {
      const wait_until = new Date(Date.now() + waitMs).toISOString();
      return this.move(turn, { state: 'waiting', wait_until });
    }
    const problem = error ?? progress.find(isInDoubt)?.verification?.verification_summary;
    if (problem) return this.fail(turn, problem);
    await this.move(turn, { state: 'done', change_id: state === 'started' ? change_id : null });
  }

  private async checkEffect(turn: Turn): Promise<void> {
    const { rollout, part, shown } = turn;
    const startedAt = performance.now();
    const isLate = Date.now() >= Date.parse(part.wait_until ?? '');
    const missing = await this.missingEffect(shown);
    const goesOn = await this.rollouts.mayGoOn(rollout.id);
    if (missing !== undefined && !isLate && goesOn) return;

    const changeId = part.change_id ?? '';
    const error =
      missing &&
      `${isLate ? 'It has not come back in time' : 'It had yet to come back'}. ${missing}`;
    await this.journal.finish(changeId, error ? 'unverified' : 'applied', { error: error ?? null });
    if (!error) return this.move(turn, { state: 'done' });
    const failure = { error: new ToolError('timeout', error), facts: { changeId } };
    await this.record(turn, failure, startedAt);
    await this.fail(turn, error);
  }

  private async missingEffect({ intent, steps }: Plan): Promise<string | undefined> {
    this.consoles.refresh(intent.controller);
    const unifi = this.consoles.reader(intent.controller);
    for (const step of steps) {
      // The console is away while the device that runs it restarts.
      const missing = await this.handlers.of(step).missingEffect(step, unifi).catch(messageOf);
      if (missing !== undefined) return redactText(missing);
    }
    return undefined;
  }

  private async fail(turn: Turn, problem: string): Promise<void> {
    const { rollout, part, shown } = turn;
    const secrets = shown.steps.flatMap((step) => secretsIn(step.after, step.secrets));
    const error = maskQuoted(redactText(problem), secrets);
    // First, so that a crash in between lets no further part begin.
    if (!failsAlone(shown.intent))
      await this.rollouts.halt(rollout.id, `It stopped at '${nameOfPart(part)}': ${error}`);
    // An attempt that a crash cut short has been reversed, unless it was an undo.
    const isUntouched = part.state === 'pending' && shown.intent.undoes === undefined;
    await this.move(turn, { state: 'failed', error, ...(isUntouched && { change_id: null }) });
  }

  private async move(
    turn: Turn,
    to: Pick<Part, 'state'> & Partial<Pick<Part, 'change_id' | 'error' | 'wait_until'>>,
  ): Promise<void> {
    if (!(await this.rollouts.move(turn.rollout.id, turn.part, to)))
      throw new ToolError('unavailable', 'Another process has taken the rollout over.');
    turn.part = { ...turn.part, ...to };
  }

  private record({ rollout, shown }: Turn, outcome: Outcome, startedAt: number): Promise<void> {
    const { tool, originTool, controller, args } = shown.intent;
    const tools = tool === SET_TOOL ? splitOrigins(originTool) : undefined;
    const write = { tool, tools, controller, args: { ...args, rollout_id: rollout.id } };
    return this.audit.record(rollout, write, outcome, startedAt);
  }
}

/** A field that no console ever shows, such as a PIN, is no reason to stop. */
function isInDoubt({ state, step, verification }: StepProgress): boolean {
  if (state !== 'landed' || !verification || verification.verified) return false;
  const unseen = verification.unverifiable_fields;
  return unseen.length === 0 || difference(unseen, step.writeOnly ?? []).length > 0;
}
