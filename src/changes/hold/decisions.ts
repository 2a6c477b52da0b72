import { Injectable } from '@nestjs/common';
import { SET_TOOL } from '../../audit/audit-event.js';
import { type Caller, Callers } from '../../auth/caller.js';
import { holdsRole } from '../../auth/grants.js';
import { ScopeError } from '../../auth/scope-error.js';
import { isTemporary, ToolError } from '../../common/errors.js';
import { redactText } from '../../common/redact.js';
import { inBackground } from '../../common/async/side-by-side.js';
import { Locks } from '../../store/locks.js';
import { isRateLimited } from '../../unifi/console.js';
import { asOneChange } from '../../unifi/cloud/wait-limit.js';
import { ChangeRunner } from '../apply/change-runner.js';
import { ChangePolicy } from '../change-policy.js';
import type { ChangeContext } from '../context.js';
import { controllerLock } from '../controller-lock.js';
import { ConsoleIdentities } from '../identity/console-identities.js';
import type { ConsoleIdentity } from '../identity/console-identity.js';
import { ChangeHistory } from '../journal/change-history.js';
import { LOCAL_CLIENT } from '../journal/journal-filter.js';
import { Journal, type JournalEntry, noSuchChange } from '../journal/journal.js';
import { type AuditFacts, type Outcome, withFacts } from '../outcome.js';
import { staleError } from '../plan/compare-plans.js';
import type { Plan, StoredPlan } from '../plan/plan.js';
import { Planner } from '../plan/planner.js';
import { requesterOf, withDenialsOf } from '../plan/requester.js';
import { RolloutJournal } from '../rollouts/rollout-journal.js';
import { RolloutWatcher } from '../rollouts/rollout-watcher.js';
import { controllerOfEntry, isRollout, STOPPED_BY } from '../rollouts/rollout.js';
import { nameOfCaller } from '../show/outcome.js';
import { type Presentation, previewIdOf } from '../show/results.js';
import { Withholding } from '../show/withholding.js';
import { splitOrigins, ToolSource } from '../tool-source.js';
import { Approvers } from './approvers.js';
import { hashToken } from './pending-changes.js';
import { NOT_CONFIRMED_ADVICE, type UserAnswer, WHY_NOT_CONFIRMED } from './user-answer.js';

interface DecisionRequest {
  readonly change_id: string;
  readonly reason: string;
}

type Decision = Pick<JournalEntry, 'decided_by' | 'reason'>;

/** Ends the wait of a held change. One that goes ahead runs exactly as it was shown, and once. */
@Injectable()
export class Decisions {
  constructor(
    private readonly locks: Locks,
    private readonly callers: Callers,
    private readonly tools: ToolSource,
    private readonly identities: ConsoleIdentities,
    private readonly journal: Journal,
    private readonly history: ChangeHistory,
    private readonly policy: ChangePolicy,
    private readonly approvers: Approvers,
    private readonly planner: Planner,
    private readonly runner: ChangeRunner,
    private readonly rollouts: RolloutJournal,
    private readonly watcher: RolloutWatcher,
    private readonly withholding: Withholding,
  ) {}

  /** `answer` is set if the server held the token itself, and asked the client's user. */
  async confirm(token: string, context: ChangeContext, answer?: UserAnswer): Promise<Outcome> {
    const { actor } = context;
    const entry = await this.journal.findByToken(hashToken(token));
    if (entry?.status !== 'pending_confirmation') throw answer ? questionClosed() : unknownToken();
    const shown = await this.journal.plan(entry.id);
    const origins = this.tools.origins(entry.origin_tool);
    const isOwn = shown.intent.caller.key === actor.caller.key;
    if (!isOwn || origins?.some((origin) => !actor.sees(origin))) throw unknownToken();

    const args = {
      token,
      preview_id: previewIdOf(token),
      action: entry.tool,
      ...(answer && { answer }),
    };
    const facts = {
      args,
      controller: controllerOfEntry(entry),
      operationId: entry.event_id,
    };
    return withFacts(facts, async () => {
      if (answer === undefined || answer === 'accept') return this.resume(entry, shown, context);
      const reason = WHY_NOT_CONFIRMED[answer];
      if (!(await this.journal.move(entry.id, entry.status, 'rejected', { reason })))
        throw noLongerWaits(entry);
      throw new ToolError('forbidden', `${reason} ${NOT_CONFIRMED_ADVICE}`, {
        answer,
        summary: entry.summary,
      });
    });
  }

  async approve(request: DecisionRequest, context: ChangeContext): Promise<Outcome> {
    const { caller } = context.actor;
    const entry = await this.history.find(context.actor, request.change_id);
    const shown = await this.journal.plan(entry.id);
    return withFacts(factsOf(entry, request), async () => {
      assertAwaitsApproval(entry);
      await this.approvers.assertMayApprove(caller, entry);
      return this.resume(entry, shown, context, decisionOf(caller, request));
    });
  }

  /** An approver may reject any change that it can see. Anybody may reject their own. */
  reject(request: DecisionRequest, context: ChangeContext): Promise<Outcome> {
    return this.close(request, context, holdsRole(context.actor.caller, 'approve'));
  }

  withdraw(request: DecisionRequest, context: ChangeContext): Promise<Outcome> {
    return this.close(request, context, false);
  }

  private async close(
    request: DecisionRequest,
    context: ChangeContext,
    asApprover: boolean,
  ): Promise<Outcome> {
    const { actor } = context;
    const entry = await this.history.findInAnyScope(request.change_id);
    const { id } = entry;
    const controller = controllerOfEntry(entry);
    const requester = (await this.journal.planIfReadable(id))?.intent.caller;
    const isOwn = requester !== undefined && isOrIssued(actor.caller, requester);
    if (!isOwn && !this.policy.covers(actor, entry)) throw noSuchChange(request.change_id);
    return withFacts(factsOf(entry, request), async () => {
      const decision = decisionOf(actor.caller, request);
      // Whoever could undo a rollout may stop it.
      if (isRollout(entry) && entry.status === 'applying') {
        const why = decision.reason ? `: ${decision.reason}` : '.';
        const reason = `${STOPPED_BY} ${decision.decided_by}${why}`;
        const result = await this.watcher.stop(id, reason, context);
        return this.withholding.outcome(actor.caller, entry, { result, facts: {} });
      }
      assertAwaitsApproval(entry);
      if (!isOwn && !asApprover) {
        const rule = `Only the requester or the issuer of its token may withdraw it. Rejecting it needs the grant 'approve'.`;
        throw new ScopeError('scope', 'forbidden', rule);
      }
      if (!(await this.journal.move(id, entry.status, 'rejected', decision)))
        throw noLongerWaits(entry);
      return { result: { change_id: id, controller, status: 'rejected', ...decision }, facts: {} };
    });
  }

  private async resume(
    entry: JournalEntry,
    shown: StoredPlan,
    context: ChangeContext,
    decision?: Decision,
  ): Promise<Outcome> {
    const { id, status, controller, expires_at } = entry;
    const { caller } = context.actor;
    const hasExpired = (): boolean =>
      expires_at !== null && new Date(expires_at) <= context.clock();
    // Each of its parts is planned again when its turn comes.
    const rollOut = async (): Promise<Outcome> => {
      await this.requester(entry, shown, context).catch((error: unknown) =>
        this.refuse(entry, error, decision),
      );
      await context.actor.recheck();
      if (hasExpired() || !(await this.journal.startRollout(id, status, decision)))
        throw noLongerWaits(entry);
      return this.withholding.outcome(caller, entry, await this.watcher.outcomeOf(id, context));
    };
    const underLock = async (lockLost: AbortSignal): Promise<Outcome> => {
      if (hasExpired() || (await this.journal.find(id))?.status !== status)
        throw noLongerWaits(entry);
      const here = this.planner.identify(shown.intent);
      const planning = inBackground(this.planAgain(entry, shown, here, context));
      // Another console's change goes on waiting for the server whose console that is.
      if ((await this.identities.compare(entry, await here)) === 'different')
        throw noLongerWaits(entry);

      const [again, presentation] = await planning
        .catch((error: unknown) => this.refuse(entry, error, decision))
        .catch(async (error: unknown) => {
          throw isTemporary(error) ? error : await this.withholding.refusal(caller, entry, error);
        });
      // The result repeats them, and they may name a client that has come since.
      const consequences = await this.withholding.consequences(caller, entry, again.consequences);
      const plan = { ...again, consequences };
      return this.runner.apply(plan, presentation, { ...context, lockLost }, async () => {
        if (await this.journal.move(id, status, 'applying', decision)) return { changeId: id };
        throw noLongerWaits(entry);
      });
    };
    const parts = isRollout(entry) ? await this.rollouts.plans(id) : [shown];
    const steps = parts.flatMap((plan) => plan.steps);
    const secrets = this.policy.secretFields(shown.intent, steps);
    const tools = entry.tool === SET_TOOL ? splitOrigins(entry.origin_tool) : undefined;
    const facts = { secrets, tools };
    if (isRollout(entry)) return withFacts(facts, rollOut);
    // An approved change waits for the cloud's rate limit even if the approver has closed the page.
    const signal = status === 'pending_confirmation' ? context.signal : undefined;
    return withFacts(facts, () =>
      this.locks.withLock(controllerLock(controller), (lockLost) =>
        asOneChange(() => underLock(lockLost), signal),
      ),
    );
  }

  private async planAgain(
    entry: JournalEntry,
    shown: StoredPlan,
    here: Promise<ConsoleIdentity>,
    context: ChangeContext,
  ): Promise<[Plan, Presentation]> {
    const hasToken = entry.status === 'pending_confirmation';
    const requester = (): Promise<Caller> => this.requester(entry, shown, context);
    const intent = { ...shown.intent, caller: await requester() };
    const [plan, presentation] = await this.planner.planToShow(intent, context.signal, here);
    const problem = this.planner.whyStale(entry, shown, plan);
    if (problem) throw staleError(problem, 'ask again');
    // Once more, because the console may have been slow to answer.
    this.policy.assertAllowed(await requester(), intent, plan.steps);
    if (hasToken && this.policy.needsApproval(intent, plan.steps, plan.consequences)) {
      const rule = 'This change now needs approval. Nothing was changed; ask again.';
      throw new ToolError('forbidden', rule);
    }
    return [plan, presentation];
  }

  /** With the rights that it has now, and the denials that it had. A token is redeemed by the requester itself. */
  private async requester(
    { status }: JournalEntry,
    { intent }: StoredPlan,
    { actor }: ChangeContext,
  ): Promise<Caller> {
    return status === 'pending_confirmation'
      ? withDenialsOf(intent.caller, actor.caller)
      : requesterOf(intent, this.callers);
  }

  private async refuse(entry: JournalEntry, error: unknown, decision?: Decision): Promise<never> {
    const known = error instanceof ToolError ? error : undefined;
    // A change that waits for approval outlasts a temporary failure; a token, only a rate limit.
    if (!isTemporary(error) || (entry.status === 'pending_confirmation' && !isRateLimited(error))) {
      const closing = { ...decision, error: known && redactText(known.message) };
      await this.journal.move(entry.id, entry.status, 'refused', closing);
    }
    throw error;
  }
}

function factsOf(entry: JournalEntry, { change_id, reason }: DecisionRequest): AuditFacts {
  return {
    args: { change_id, reason, action: entry.tool },
    changeId: entry.id,
    controller: controllerOfEntry(entry),
    operationId: entry.event_id,
    requestedBy: nameOfCaller(entry.client_id, entry.subject),
  };
}

function decisionOf(caller: Caller, { reason }: DecisionRequest): Decision {
  return {
    decided_by: nameOfCaller(caller.clientId, caller.subject) ?? LOCAL_CLIENT,
    reason: redactText(reason.trim()) || null,
  };
}

function assertAwaitsApproval({ id, status }: JournalEntry): void {
  if (status === 'pending_approval') return;
  throw new ToolError('conflict', `Change ${id} is ${status}, not waiting for approval.`);
}

function noLongerWaits({ id, status }: JournalEntry): ToolError {
  if (status === 'pending_confirmation') return unknownToken();
  return new ToolError('conflict', `Change ${id} no longer waits for approval.`);
}

function unknownToken(): ToolError {
  return new ToolError('not_found', 'unknown or expired token. Call the tool again for a new one.');
}

function questionClosed(): ToolError {
  return new ToolError('not_found', 'That confirmation has expired or was answered already.');
}

/** Only the caller's own party counts, so two tokens from one issuer cannot withdraw for each other. */
function isOrIssued({ parties: [own] }: Caller, requester: Caller): boolean {
  return own !== undefined && requester.parties.includes(own);
}
