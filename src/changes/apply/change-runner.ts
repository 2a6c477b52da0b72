import { Injectable } from '@nestjs/common';
import { union } from 'es-toolkit/array';
import { AuditLog } from '../../audit/audit-log.js';
import { messageOf, ToolError } from '../../common/errors.js';
import { type Fields, itemsIn } from '../../common/json.js';
import type { ReportProgress } from '../../common/async/progress.js';
import { maskQuoted, redactText, secretsIn } from '../../common/redact.js';
import { ConsoleRegistry } from '../../unifi/console-registry.js';
import type { StepOutcome } from '../change.js';
import { actorFor, assertNotCancelled, type ChangeContext } from '../context.js';
import { momentOf } from '../ending/ending.js';
import { EndingJournal } from '../journal/ending-journal.js';
import { type EntryIds, Journal, journalDown } from '../journal/journal.js';
import { LateWrites } from '../journal/late-writes.js';
import type { ChangeStatus } from '../journal/progress.js';
import { StepJournal } from '../journal/step-journal.js';
import { type Outcome, withFacts } from '../outcome.js';
import { appliedImpact } from '../plan/consequences.js';
import type { Plan } from '../plan/plan.js';
import {
  type Drawn,
  drawSecrets,
  findSecrets,
  type StepSecret,
  withoutDrawn,
} from '../collect/draw-secrets.js';
import { SecretStore } from '../collect/secret-store.js';
import { inCall } from '../sets/call-errors.js';
import { describeStep } from '../show/plan-view.js';
import type { Presentation } from '../show/results.js';
import { StepHandlers } from '../step-handlers.js';
import { notApplied, wasIgnored } from '../verify.js';
import { ChangeRun } from './change-run.js';
import type { IdChange } from './id-map.js';

interface RunEnd {
  readonly status: ChangeStatus;
  readonly result: Fields;
  readonly error?: ToolError;
}

interface ApplyContext extends ChangeContext {
  /** From the controller's lock, which the caller holds. */
  readonly lockLost: AbortSignal;
}

/** The only holder of a console's writer. It journals, writes, verifies and rolls back. */
@Injectable()
export class ChangeRunner {
  constructor(
    private readonly consoles: ConsoleRegistry,
    private readonly audit: AuditLog,
    private readonly handlers: StepHandlers,
    private readonly journal: Journal,
    private readonly stepJournal: StepJournal,
    private readonly lateWrites: LateWrites,
    private readonly endings: EndingJournal,
    private readonly secrets: SecretStore,
  ) {}

  /** `enter` puts the change into the journal as `applying`. One that was held has an entry already. */
  async apply(
    plan: Plan,
    presentation: Presentation,
    context: ApplyContext,
    enter = (): Promise<EntryIds> =>
      this.journal.add(plan, { status: 'applying' }).catch(journalDown),
  ): Promise<Outcome> {
    const { actor, clock, signal } = context;
    assertNotCancelled(signal);
    await this.journal.markInterrupted(plan.intent.controller).catch(journalDown);
    await this.audit.assertWritable();
    // The actor may have waited long for the lock and for the console.
    await actor.recheck();
    const { keeps, controller } = plan.intent;
    const drawn = drawSecrets(keeps === undefined ? plan.steps : [], presentation.newSecrets);
    const ids = await enter();
    const endsAt = plan.ending && momentOf(plan.ending, clock());
    return withFacts({ ...ids, applied: true }, async () => {
      const id = ids.changeId;
      if (keeps === undefined) return this.run(id, plan, drawn, presentation, context, endsAt);
      await this.endings.finishKeeping(id, keeps, controller, endsAt).catch(journalDown);
      const end = endsAt ? this.endings.receipt(endsAt) : { undo_at: null };
      return { result: { ...presentation.result(), ...end, controller, change_id: id }, facts: {} };
    });
  }

  /** For an undo that the server makes by itself. `reason` goes into its journal entry. */
  applyUnattended(
    plan: Plan,
    presentation: Presentation,
    signals: Pick<ApplyContext, 'signal' | 'lockLost'>,
    reason: string,
  ): Promise<Outcome> {
    const context = { ...signals, actor: actorFor(plan.intent.caller), clock: () => new Date() };
    return this.apply(plan, presentation, context, () =>
      this.journal.add(plan, { status: 'applying', reason }).catch(journalDown),
    );
  }

  private async run(
    id: string,
    plan: Plan,
    { steps, secrets: drawn }: Drawn,
    presentation: Presentation,
    { lockLost, progress: report }: ApplyContext,
    endsAt: Date | undefined,
  ): Promise<Outcome> {
    const { intent, identity, consequences } = plan;
    const { controller, undoes } = intent;
    if (endsAt) await this.endings.schedule(id, controller, endsAt).catch(journalDown);
    // Before the first write, so that a crash or a lost reply does not lose a passphrase.
    if (drawn.length > 0) await this.secrets.keep(id, drawn).catch(journalDown);
    const saveIds = (changes: readonly IdChange[]): Promise<void> =>
      this.stepJournal.saveIds(controller, identity, changes);
    const run = new ChangeRun({
      lockLost,
      handlers: this.handlers,
      unifi: this.consoles.writer(controller),
      refresh: () => this.consoles.refresh(controller),
      saveProgress: (progress) => this.stepJournal.save(id, progress).catch(journalDown),
      saveIds,
    });
    const { status, result, error } = await this.applySteps(run, { ...plan, steps }, report).then(
      (outcomes) => conclude(run, presentation, outcomes),
      (failure: unknown) => rollBack(run, asToolError(failure)),
    );

    const made = undoes ? [...run.landed.values()].flatMap((applied) => applied.idChanges) : [];
    const idChanges = error ? made : [...(plan.idChanges ?? []), ...made];
    const secrets = steps.flatMap((step) => secretsIn(step.after, step.secrets));
    const message = error && maskQuoted(redactText(error.message), secrets);
    const collect = await this.settleSecrets(id, run, drawn, presentation);
    const undone = [...run.landed.values()].some(wasIgnored) ? undefined : undoes;
    const note = await saveIds(idChanges)
      .then(() => this.journal.finish(id, status, { error: message, undoes: undone }))
      .then((isStored) =>
        isStored ? this.lateWrites.afterUndo(plan) : this.lateWrites.afterOvertaken(id),
      )
      // The caller must still learn what happened on the console; recovery closes the entry.
      .catch(() => ({
        journal_note: 'The outcome could not be stored; the change will list as interrupted.',
      }));
    // If this fails, the change's status still keeps them from being collected.
    if (undoes && !error) await this.secrets.withdraw(undoes).catch(() => {});

    const warnings = union(itemsIn(result.warnings), consequences.warnings);
    const warned = status !== 'failed' && warnings.length > 0 && { warnings };
    const impact = ['applied', 'unverified'].includes(status) && appliedImpact(consequences);
    const details = withoutDrawn(drawn, {
      ...result,
      ...impact,
      ...error?.details,
      ...warned,
      ...(endsAt && status !== 'failed' && this.endings.receipt(endsAt)),
      ...collect,
      ...note,
      controller,
      change_id: id,
    });
    if (!error) return { result: details, facts: {} };
    const failure = new ToolError(error.kind, withoutDrawn(drawn, error.message), details);
    return { error: failure, facts: { result: details } };
  }

  /** Keeps the secrets of the steps that are, or may be, on the console, and no others. */
  private async settleSecrets(
    id: string,
    { landed, hasUnknownOutcome }: ChangeRun,
    drawn: readonly StepSecret[],
    { newSecrets = [] }: Presentation,
  ): Promise<Fields> {
    if (newSecrets.length === 0) return {};
    const inUse = drawn.filter(({ position }) => hasUnknownOutcome || landed.has(position));
    try {
      return {
        collect: await this.secrets.keep(id, [...inUse, ...findSecrets(landed, newSecrets)]),
      };
    } catch (error) {
      return { collect_note: `There may be nothing to collect: ${messageOf(error)}` };
    }
  }

  private async applySteps(
    run: ChangeRun,
    { steps, independent }: Plan,
    report?: ReportProgress,
  ): Promise<StepOutcome[]> {
    await run.prepare(steps);
    const outcomes: StepOutcome[] = [];
    for (const [position, step] of steps.entries()) {
      if (steps.length > 1)
        report?.(position, steps.length, `Step ${position + 1}: ${describeStep(step)}`);
      try {
        const applied = await run.apply(step, position);
        const { contradicted, verification } = applied;
        // A lone step stays for the caller to keep or undo; a composite is whole or not at all.
        if (contradicted && steps.length > 1 && !independent) {
          throw new ToolError('console', verification.verification_summary, { verification });
        }
        outcomes.push(
          contradicted ? { ...applied, error: verification.verification_summary } : applied,
        );
      } catch (error) {
        const { kind, message, details } = asToolError(error);
        if (independent)
          outcomes.push({ step, record: {}, verification: notApplied(message), error: message });
        else if (steps.length === 1) throw inCall(step.call, error);
        else {
          const problem = `Step ${position + 1} (${describeStep(step)}) failed: ${message}`;
          throw inCall(step.call, new ToolError(kind, problem, details));
        }
      }
    }
    return run.noteSideEffects(outcomes);
  }
}

function conclude(run: ChangeRun, presentation: Presentation, outcomes: StepOutcome[]): RunEnd {
  const status = statusOf(run, outcomes);
  const doubtful = outcomes.find(
    ({ verification }) => verification.mutation_applied && !verification.verified,
  );
  const doubt = doubtful && { verification: doubtful.verification };
  try {
    const result = { ...presentation.result(...outcomes), ...doubt };
    const contradicted = [...run.landed.values()].find((applied) => applied.contradicted);
    if (!contradicted) return { status, result };
    const { step, record, verification } = contradicted;
    const now = `What now exists is under 'current'; undo_change takes it back.`;
    const message = `The ${describeStep(step)} did not land as asked. ${verification.verification_summary} ${now}`;
    return {
      status,
      result,
      error: new ToolError('console', message, { verification, current: record }),
    };
  } catch (error) {
    return { status, result: { ...doubt }, error: asToolError(error) };
  }
}

function statusOf(run: ChangeRun, outcomes: readonly StepOutcome[]): ChangeStatus {
  const isHalfLanded = [...run.landed.values()].some(({ failure }) => failure);
  if (isHalfLanded || run.landed.size < outcomes.length) return failedOrPartial(run);
  return outcomes.every(({ verification }) => verification.verified) ? 'applied' : 'unverified';
}

async function rollBack(run: ChangeRun, cause: ToolError): Promise<RunEnd> {
  const landed = [...run.landed.values()];
  const partial = Object.fromEntries(landed.map(({ step, record }) => [step.type, record]));
  const rolled_back = await run.rollBack();
  const stuck = [...run.landed.values()].map(({ step }) => describeStep(step));
  const aftermath =
    stuck.length > 0
      ? ` Could not be reversed: ${stuck.join('; ')}.`
      : ' The steps that had landed were reversed.';
  const error = new ToolError(
    cause.kind,
    cause.message + (landed.length > 0 ? aftermath : ''),
    cause.details,
  );
  return { status: failedOrPartial(run), result: { partial, rolled_back }, error };
}

function failedOrPartial(run: ChangeRun): ChangeStatus {
  return run.landed.size > 0 || run.hasUnknownOutcome ? 'partial' : 'failed';
}

function asToolError(error: unknown): ToolError {
  return error instanceof ToolError ? error : new ToolError('internal', messageOf(error));
}
