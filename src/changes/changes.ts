import { Injectable } from '@nestjs/common';
import { SET_TOOL } from '../audit/audit-event.js';
import type { Fields } from '../common/json.js';
import { Locks } from '../store/locks.js';
import { asOneChange } from '../unifi/cloud/wait-limit.js';
import { ChangeRunner } from './apply/change-runner.js';
import { ChangePolicy } from './change-policy.js';
import { assertNotCancelled, type ChangeContext } from './context.js';
import { controllerLock } from './controller-lock.js';
import { PendingChanges } from './hold/pending-changes.js';
import { ChangeHistory } from './journal/change-history.js';
import { Journal, journalDown, type JournalEntry } from './journal/journal.js';
import { type Outcome, withFacts } from './outcome.js';
import type { Intent, Plan } from './plan/plan.js';
import { Planner } from './plan/planner.js';
import { RolloutPlanner, type SiteCalls } from './rollouts/rollout-planner.js';
import { RolloutWatcher } from './rollouts/rollout-watcher.js';
import { controllerOfEntry, isRollout, partsOf } from './rollouts/rollout.js';
import { type SetArgs, setRequest } from './sets/calls.js';
import { dryRunResult, type Presentation } from './show/results.js';

interface KeepRequest {
  readonly change_id: string;
  readonly dry_run?: boolean;
  readonly undo_at?: string;
}

interface UndoRequest extends KeepRequest {
  /** The dry run that the undo must match. Defaults to the actor's latest, if there is one. */
  readonly preview_id?: string;
}

type Request = Omit<Intent, 'caller' | 'requestedAt'>;

/** A rollout adds nothing to its previews, and its result is the state of each part. */
const PLAIN: Presentation = { result: () => ({}) };

/** Where every write begins: it is planned, and then shown, held or applied. */
@Injectable()
export class Changes {
  constructor(
    private readonly locks: Locks,
    private readonly history: ChangeHistory,
    private readonly planner: Planner,
    private readonly policy: ChangePolicy,
    private readonly pending: PendingChanges,
    private readonly runner: ChangeRunner,
    private readonly journal: Journal,
    private readonly rollouts: RolloutPlanner,
    private readonly watcher: RolloutWatcher,
  ) {}

  submit(tool: string, controller: string, args: Fields, context: ChangeContext): Promise<Outcome> {
    return this.start({ tool, originTool: tool, controller, args }, context);
  }

  /** Several calls as one change. */
  submitSet(controller: string, args: SetArgs, context: ChangeContext): Promise<Outcome> {
    return this.start(setRequest(controller, args), context);
  }

  /** The same calls on several sites, one after another. */
  submitRollout(
    sites: readonly SiteCalls[],
    args: Fields,
    context: ChangeContext,
  ): Promise<Outcome> {
    const request = { tool: SET_TOOL, args, ...askedBy(context) };
    return this.rollOut(this.rollouts.ofSites(request, sites, context.signal), context);
  }

  async undo(
    { change_id, dry_run, preview_id, undo_at }: UndoRequest,
    context: ChangeContext,
  ): Promise<Outcome> {
    const entry = await this.history.findToUndo(context.actor, change_id);
    const request = {
      tool: 'undo_change',
      originTool: entry.origin_tool,
      controller: entry.controller,
      args: { change_id: entry.id, dry_run, preview_id, undo_at },
      undoes: entry.id,
      redoes: entry.undoes !== null,
    };
    return this.startOn(entry, request, context);
  }

  /** Moves the end of a timed change, or without `undo_at` cancels it. */
  async keep(
    { change_id, dry_run, undo_at }: KeepRequest,
    context: ChangeContext,
  ): Promise<Outcome> {
    const entry = await this.history.find(context.actor, change_id);
    const { id, origin_tool, controller } = entry;
    const args = { change_id: id, dry_run, undo_at };
    const request = { tool: 'keep_change', originTool: origin_tool, controller, args, keeps: id };
    return this.startOn(entry, request, context);
  }

  /** Starts a change to an earlier one. That to a rollout is a rollout too. */
  private startOn(
    entry: Pick<JournalEntry, 'id' | 'controller'>,
    request: Request,
    context: ChangeContext,
  ): Promise<Outcome> {
    return withFacts({ controller: controllerOfEntry(entry) }, () => {
      if (!isRollout(entry)) return this.start(request, context);
      const intent = { ...request, ...askedBy(context) };
      return this.rollOut(this.rollouts.ofEarlier(intent, entry.id, context.signal), context);
    });
  }

  /** It takes no lock, since each part is compared with its plan when its turn comes. */
  private async rollOut(planning: Promise<Plan>, context: ChangeContext): Promise<Outcome> {
    const plan = await planning;
    const steps = partsOf(plan).flatMap((part) => part.steps);
    return withFacts({ secrets: this.policy.secretFields(plan.intent, steps) }, async () => {
      if (plan.intent.args.dry_run === true) return this.dryRun(plan, PLAIN, context);
      const held = await this.hold(plan, PLAIN, context);
      if (held) return held;
      await context.actor.recheck();
      assertNotCancelled(context.signal);
      const ids = await this.journal.add(plan, { status: 'applying' }).catch(journalDown);
      return withFacts({ ...ids, applied: true }, () =>
        this.watcher.outcomeOf(ids.changeId, context),
      );
    });
  }

  private start(request: Request, context: ChangeContext): Promise<Outcome> {
    const { signal } = context;
    const intent = { ...request, ...askedBy(context) };
    const planThen = (
      next: (plan: Plan, presentation: Presentation) => Promise<Outcome>,
    ): Promise<Outcome> =>
      asOneChange(async () => {
        const draft = await this.planner.draft(intent, signal);
        const { change, identity } = draft;
        if (change.stages)
          return this.rollOut(this.rollouts.ofStages(intent, change, identity, signal), context);
        // Known before the steps are validated, since a refusal may quote a secret.
        const secrets = this.policy.secretFields(intent, draft.change.steps);
        return withFacts({ secrets }, async () =>
          next(await this.planner.assess(draft), draft.change),
        );
      }, signal);
    if (intent.args.dry_run === true)
      return planThen((plan, presentation) => this.dryRun(plan, presentation, context));
    // Planned inside the lock, so that each change starts from what the last one left.
    return this.locks.withLock(controllerLock(intent.controller), (lockLost) =>
      planThen((plan, presentation) => this.holdOrApply(plan, presentation, context, lockLost)),
    );
  }

  private async dryRun(
    plan: Plan,
    presentation: Presentation,
    context: ChangeContext,
  ): Promise<Outcome> {
    const needs_approval = this.policy.holdsForApproval(plan);
    const needs_confirmation = !needs_approval && this.policy.needsConfirmation(plan);
    const result = { ...dryRunResult(plan, presentation), needs_approval, needs_confirmation };
    if (!plan.intent.undoes) return { result, facts: {} };
    const { changeId, eventId } = await this.pending.keepPreview(plan, context);
    return { result: { ...result, preview_id: changeId }, facts: { eventId } };
  }

  private async holdOrApply(
    plan: Plan,
    presentation: Presentation,
    context: ChangeContext,
    lockLost: AbortSignal,
  ): Promise<Outcome> {
    const held = await this.hold(plan, presentation, context);
    return held ?? this.runner.apply(plan, presentation, { ...context, lockLost });
  }

  /** Undefined for a change that need not wait. */
  private async hold(
    plan: Plan,
    presentation: Presentation,
    context: ChangeContext,
  ): Promise<Outcome | undefined> {
    if (plan.intent.undoes) await this.pending.assertAsPreviewed(plan, context);
    if (this.policy.holdsForApproval(plan)) return this.pending.holdForApproval(plan, context);
    if (this.policy.needsConfirmation(plan))
      return this.pending.holdForToken(plan, presentation, context);
    return undefined;
  }
}

function askedBy({ actor, clock }: ChangeContext): Pick<Intent, 'caller' | 'requestedAt'> {
  return { caller: actor.caller, requestedAt: clock().toISOString() };
}
