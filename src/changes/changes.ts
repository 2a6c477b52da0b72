import { Injectable } from '@nestjs/common';
import type { Fields } from '../common/json.js';
import { Locks } from '../store/locks.js';
import { ChangeRunner } from './apply/change-runner.js';
import { ChangePolicy } from './change-policy.js';
import type { ChangeContext } from './context.js';
import { controllerLock } from './controller-lock.js';
import { PendingChanges } from './hold/pending-changes.js';
import { ChangeHistory } from './journal/change-history.js';
import { type Outcome, withFacts } from './outcome.js';
import type { Intent, Plan } from './plan/plan.js';
import { Planner } from './plan/planner.js';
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
  ) {}

  submit(tool: string, controller: string, args: Fields, context: ChangeContext): Promise<Outcome> {
    return this.start({ tool, originTool: tool, controller, args }, context);
  }

  /** Several calls as one change. */
  submitSet(controller: string, args: SetArgs, context: ChangeContext): Promise<Outcome> {
    return this.start(setRequest(controller, args), context);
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
    return withFacts({ controller: entry.controller }, () => this.start(request, context));
  }

  /** Moves the end of a timed change, or without `undo_at` cancels it. */
  async keep(
    { change_id, dry_run, undo_at }: KeepRequest,
    context: ChangeContext,
  ): Promise<Outcome> {
    const { id, origin_tool, controller } = await this.history.find(context.actor, change_id);
    const args = { change_id: id, dry_run, undo_at };
    const request = { tool: 'keep_change', originTool: origin_tool, controller, args, keeps: id };
    return withFacts({ controller }, () => this.start(request, context));
  }

  private start(
    request: Omit<Intent, 'caller' | 'requestedAt'>,
    context: ChangeContext,
  ): Promise<Outcome> {
    const { actor, clock, signal } = context;
    const intent = { ...request, caller: actor.caller, requestedAt: clock().toISOString() };
    const planThen = async (
      next: (plan: Plan, presentation: Presentation) => Promise<Outcome>,
    ): Promise<Outcome> => {
      const draft = await this.planner.draft(intent, signal);
      // Known before the steps are validated, since a refusal may quote a secret.
      const secrets = this.policy.secretFields(intent, draft.change.steps);
      return withFacts({ secrets }, async () =>
        next(await this.planner.assess(draft), draft.change),
      );
    };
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
    const needs_approval = this.policy.needsApproval(plan.intent, plan.steps, plan.consequences);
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
    if (plan.intent.undoes) await this.pending.assertAsPreviewed(plan, context);
    if (this.policy.needsApproval(plan.intent, plan.steps, plan.consequences))
      return this.pending.holdForApproval(plan, context);
    if (this.policy.needsConfirmation(plan))
      return this.pending.holdForToken(plan, presentation, context);
    return this.runner.apply(plan, presentation, { ...context, lockLost });
  }
}
