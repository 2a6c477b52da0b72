import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { messageOf } from '../../common/errors.js';
import { ConsoleRegistry } from '../../unifi/console-registry.js';
import { progressOf } from '../apply/change-run.js';
import { ChangeRunner } from '../apply/change-runner.js';
import { checkLanded, SETTLE_MS } from '../apply/check-landed.js';
import { readLanded } from '../apply/send-step.js';
import { Journal, type JournalEntry } from '../journal/journal.js';
import { mayHaveLanded, type StepProgress } from '../journal/progress.js';
import { StepJournal } from '../journal/step-journal.js';
import { matchConsoles } from '../identity/console-identity.js';
import { withFacts } from '../outcome.js';
import type { Plan } from '../plan/plan.js';
import { Planner } from '../plan/planner.js';
import { withSettledRights } from '../plan/requester.js';
import { StepHandlers } from '../step-handlers.js';
import { UnattendedAudit } from '../unattended-audit.js';
import { NothingToUndoError } from '../undo/undo-planner.js';

const CUT_SHORT = 'The server stopped while applying this change';

interface Recovered {
  /** Nothing of the part is on the console, so it takes its turn anew. */
  readonly runsAgain?: boolean;
  readonly error?: string;
}

interface Signals {
  readonly signal: AbortSignal;
  readonly lockLost: AbortSignal;
}

/**
 * Settles the part that a dead process was applying. If all of it landed, it counts as applied. If
 * only some did, that is reversed, since a site is changed whole or not at all.
 */
@Injectable()
export class PartRecovery {
  constructor(
    private readonly consoles: ConsoleRegistry,
    private readonly handlers: StepHandlers,
    private readonly journal: Journal,
    private readonly stepJournal: StepJournal,
    private readonly planner: Planner,
    private readonly runner: ChangeRunner,
    private readonly audit: UnattendedAudit,
  ) {}

  /** Call with the controller's lock held. */
  async recover(
    rollout: JournalEntry,
    id: string,
    shown: Plan,
    signals: Signals,
  ): Promise<Recovered> {
    await this.journal.markInterrupted(shown.intent.controller);
    const entry = await this.journal.find(id);
    if (!entry) return { error: `${CUT_SHORT}.` };
    if (entry.status !== 'interrupted') return this.ended(entry);
    // Planning an undo again finds out for itself how far the last attempt got.
    if (entry.undoes !== null) return sleep(SETTLE_MS, { runsAgain: true });

    const progress = await this.stepJournal.progress(id);
    const sent = progress.filter(mayHaveLanded);
    if (sent.length === 0) return this.giveUp(id);
    // It is never sent again. Waiting for its effect shows whether it arrived.
    if (sent.some(({ step }) => step.takesUpToMs !== undefined)) return {};
    try {
      if (matchConsoles(shown.identity, await this.planner.identify(shown.intent)) !== 'same')
        return { error: `${CUT_SHORT}, and nothing shows that this is the same console.` };
      const settled = await Promise.all(sent.map((step) => this.settle(entry, step)));
      const verified = settled.filter(({ state }) => state === 'landed');
      if (verified.length === shown.steps.length)
        return await this.complete(rollout, entry, verified);
      const final = settled.find(({ state, step }) => state !== 'failed' && step.irreversible);
      if (final) return { error: `${CUT_SHORT}, and a step that cannot be repeated was sent.` };
      return await this.reverse(rollout, entry, shown, signals);
    } catch (error) {
      signals.signal.throwIfAborted();
      return { error: `${CUT_SHORT}, and it could not be set right: ${messageOf(error)}` };
    }
  }

  /** The change had ended, and only the rollout had not noted it. */
  private async ended({ id, status, error, undone_by }: JournalEntry): Promise<Recovered> {
    const undo = undone_by === null ? undefined : await this.journal.find(undone_by);
    const wasReversed = undo?.reason === CUT_SHORT || (status === 'failed' && error === CUT_SHORT);
    if (wasReversed) return { runsAgain: true };
    return {
      error: status === 'undone' ? `Change ${id} was undone meanwhile.` : (error ?? undefined),
    };
  }

  /** Reads whether a step that got no reply landed, and verifies it if so. Nothing is sent. */
  private async settle(
    { id, controller }: JournalEntry,
    progress: StepProgress,
  ): Promise<StepProgress> {
    const { position, state, step, existing = [] } = progress;
    if (state !== 'sent' || step.action === 'command') return progress;
    await sleep(SETTLE_MS);
    const refresh = (): void => this.consoles.refresh(controller);
    refresh();
    const [handler, unifi] = [this.handlers.of(step), this.consoles.reader(controller)];
    const landedAs = await checkLanded(step, existing, handler, unifi);
    if (landedAs === undefined) return progress;
    const landed = await readLanded(step, { id: landedAs }, { handler, unifi, refresh });
    if (landed.contradicted) return progress;
    const settled = progressOf(position, landed, existing);
    await this.stepJournal.save(id, settled);
    return settled;
  }

  private async complete(
    rollout: JournalEntry,
    { id, tool, controller }: JournalEntry,
    steps: readonly StepProgress[],
  ): Promise<Recovered> {
    const isVerified = steps.every(({ verification }) => verification?.verified);
    const status = isVerified ? 'applied' : 'unverified';
    await this.journal.finish(id, status, {});
    const write = { tool, controller, args: { rollout_id: rollout.id } };
    const outcome = { result: { recovered: true, status }, facts: { changeId: id } };
    await this.audit.record(rollout, write, outcome, performance.now());
    return {};
  }

  private async giveUp(id: string): Promise<Recovered> {
    await this.journal.finish(id, 'failed', { error: CUT_SHORT });
    return { runsAgain: true };
  }

  /** A roll-back, and so it needs no more rights than the change did. */
  private async reverse(
    rollout: JournalEntry,
    { id, controller }: JournalEntry,
    shown: Plan,
    signals: Signals,
  ): Promise<Recovered> {
    const startedAt = performance.now();
    const caller = withSettledRights(shown.intent.caller);
    const write = {
      tool: 'undo_change',
      controller,
      args: { change_id: id, rollout_id: rollout.id },
    };
    const intent = { ...shown.intent, ...write, caller, undoes: id };
    const outcome = await withFacts({}, async () => {
      const draft = await this.planner.draft(intent, signals.signal);
      const doubt = draft.change.needsConfirmation;
      if (doubt !== undefined) throw new Error(doubt);
      const plan = await this.planner.assess(draft);
      return this.runner.applyUnattended(plan, draft.change, signals, CUT_SHORT);
    });
    if (outcome.facts.applied) await this.audit.record(rollout, write, outcome, startedAt);
    if (!('error' in outcome)) return { runsAgain: true };
    if (outcome.error instanceof NothingToUndoError) return this.giveUp(id);
    throw outcome.error;
  }
}
