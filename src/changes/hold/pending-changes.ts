import { hash, randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { DAY_MS } from '../../common/time/duration.js';
import { takeTurns } from '../../common/async/in-turns.js';
import { type Fields, textOf } from '../../common/json.js';
import { redactText } from '../../common/redact.js';
import { Settings } from '../../config/settings.js';
import { ChangeAnnouncer } from '../change-announcer.js';
import type { ChangeContext } from '../context.js';
import { ConsoleIdentities } from '../identity/console-identities.js';
import {
  APPROVAL_NOTICE_WORK,
  type EntryIds,
  Journal,
  journalDown,
  type NewEntry,
} from '../journal/journal.js';
import type { Outcome } from '../outcome.js';
import { staleError, throughJson } from '../plan/compare-plans.js';
import type { Plan } from '../plan/plan.js';
import { Planner } from '../plan/planner.js';
import { approvalResult, type Presentation, tokenResult } from '../show/results.js';
import { commandMayApprove } from './approvers.js';

const CONFIRM_WITHIN_MS = 300_000;
const KEEP_PREVIEW_MS = DAY_MS;

export function hashToken(token: string): string {
  return hash('sha256', token.trim().toLowerCase());
}

/** Stores a plan that has been shown and has not run, with the records that it rests on. */
@Injectable()
export class PendingChanges {
  constructor(
    private readonly settings: Settings,
    private readonly identities: ConsoleIdentities,
    private readonly journal: Journal,
    private readonly planner: Planner,
    private readonly announcer: ChangeAnnouncer,
  ) {}

  async holdForToken(
    plan: Plan,
    presentation: Presentation,
    context: ChangeContext,
  ): Promise<Outcome> {
    const token = randomUUID();
    const expires_at = fromNow(context, CONFIRM_WITHIN_MS);
    const token_hash = hashToken(token);
    const entry = { status: 'pending_confirmation', expires_at, token_hash } as const;
    const { eventId } = await this.hold(plan, entry, context);
    return { result: tokenResult(plan, presentation, token, expires_at), facts: { eventId } };
  }

  /** A client that asks again for a change that is waiting gets the same one. */
  async holdForApproval(plan: Plan, context: ChangeContext): Promise<Outcome> {
    const waiting = await this.alreadyWaiting(plan, context);
    if (waiting) return waiting;
    const expires_at = fromNow(context, this.settings.changes.approvalTtlMs);
    const ids = await this.hold(plan, { status: 'pending_approval', expires_at }, context);
    await this.announcer.sendNow(APPROVAL_NOTICE_WORK, ids.changeId);
    return { result: this.waitingResult(plan, ids.changeId, expires_at), facts: ids };
  }

  /** Keeps the dry run of an undo, without a token, in place of this client's last one. */
  async keepPreview(plan: Plan, context: ChangeContext): Promise<EntryIds> {
    const earlier = await this.journal.previewsOf(plan.intent, context.clock()).catch(journalDown);
    const expires_at = fromNow(context, KEEP_PREVIEW_MS);
    const ids = await this.hold(plan, { status: 'pending_confirmation', expires_at }, context);
    for (const entry of earlier) await this.journal.remove(entry.id);
    return ids;
  }

  /** Throws if this client has previewed the undo, and would now get something else. */
  async assertAsPreviewed(plan: Plan, { clock }: ChangeContext): Promise<void> {
    const advice = 'preview the undo again with dry_run';
    const named = textOf(plan.intent.args.preview_id).trim().toLowerCase();
    const [preview] = await this.journal.previewsOf(plan.intent, clock());
    if (named && named !== preview?.id)
      throw staleError('That preview has expired, or a later one has replaced it.', advice);
    if (!preview) return;
    const shown = await this.journal.plan(preview.id);
    const problem = this.planner.whyStale(
      preview,
      shown,
      await this.planner.withFingerprints(plan),
    );
    if (problem) throw staleError(problem, advice);
  }

  private waitingResult(plan: Plan, id: string, expires_at: string | null): Fields {
    return approvalResult(plan, id, expires_at, commandMayApprove(this.settings, plan));
  }

  private async hold(plan: Plan, entry: NewEntry, { actor }: ChangeContext): Promise<EntryIds> {
    const shown = await this.planner.withFingerprints(plan);
    await actor.recheck();
    const ids = await this.journal.add(shown, entry).catch(journalDown);
    await takeTurns();
    return ids;
  }

  /** Answers with the same client's earlier request. One that has gone stale is closed. */
  private async alreadyWaiting(asked: Plan, context: ChangeContext): Promise<Outcome | undefined> {
    const { intent, identity } = asked;
    const summary = redactText(asked.summary);
    const { args, steps } = throughJson({ args: intent.args, steps: asked.steps });
    const entries = await this.journal.awaitingApproval(intent, context.clock()).catch(journalDown);
    for (const entry of entries.filter((each) => each.summary === summary)) {
      const shown = await this.journal.planIfReadable(entry.id);
      if (shown?.intent.caller.key !== intent.caller.key) continue;
      const hasSameSteps = !asked.parts && isDeepStrictEqual(shown.steps, steps);
      if (!hasSameSteps && !isDeepStrictEqual(shown.intent.args, args)) continue;
      // A request from an earlier release can never be approved, so the new one replaces it.
      const match = await this.identities.compare(entry, identity);
      if (match !== (shown.fingerprints ? 'same' : 'unsure')) continue;

      // The steps may differ only by the time of asking, as in a visit that starts now.
      const asThen = { ...intent, requestedAt: shown.intent.requestedAt };
      const plan =
        hasSameSteps || asked.parts
          ? asked
          : await this.planner.assess(await this.planner.draft(asThen, context.signal, identity));
      const problem = this.planner.whyStale(
        entry,
        shown,
        await this.planner.withFingerprints(plan),
      );
      const { id, expires_at } = entry;
      if (!problem)
        return { result: this.waitingResult(plan, id, expires_at), facts: { changeId: id } };
      await this.journal.move(id, 'pending_approval', 'refused', { error: redactText(problem) });
    }
    return undefined;
  }
}

function fromNow({ clock }: ChangeContext, milliseconds: number): string {
  return new Date(clock().getTime() + milliseconds).toISOString();
}
