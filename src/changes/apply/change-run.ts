import { messageOf } from '../../common/errors.js';
import { takeTurns } from '../../common/async/in-turns.js';
import { type Fields, leavesOf } from '../../common/json.js';
import { type ConsoleWriter, isPlaceholder } from '../../unifi/console.js';
import { ageOfHeldRepliesMs } from '../../unifi/held-replies.js';
import type { Step, StepOutcome } from '../change.js';
import type { StepProgress } from '../journal/progress.js';
import type { StepHandlers } from '../step-handlers.js';
import { invert, updateStep } from '../steps.js';
import { type IdChange, IdMap } from './id-map.js';
import { MAX_READ_AGE_MS, sendInTurn } from './send-in-turn.js';
import { type AppliedStep, OutcomeUnknownError, sendStep } from './send-step.js';

interface RunContext {
  readonly handlers: StepHandlers;
  readonly unifi: ConsoleWriter;
  readonly refresh: () => void;
  /** Aborted if the controller's lock is lost, after which another replica may be writing. */
  readonly lockLost: AbortSignal;
  readonly saveProgress: (progress: StepProgress) => Promise<void>;
  /** Keeps the new ids of records that were made again, for later undos. */
  readonly saveIds: (changes: readonly IdChange[]) => Promise<void>;
}

const REVERSED = {
  create: 'deleted',
  update: 'restored',
  delete: 'recreated',
  command: 'reversed',
};

/** The steps of one change on their way to the console, and back if need be. */
export class ChangeRun {
  /** What is on the console now, by position. */
  readonly landed = new Map<number, AppliedStep>();
  /** A write went out and nothing tells whether it landed. */
  hasUnknownOutcome = false;
  private readonly ids = new IdMap();
  private readonly existing = new Map<Step, readonly string[]>();
  private readonly created: string[] = [];

  constructor(private readonly context: RunContext) {}

  /**
   * Notes which existing records resemble those to be made or deleted, while the plan's reads are
   * still held.
   */
  async prepare(steps: readonly Step[]): Promise<void> {
    const { handlers, unifi } = this.context;
    for (const step of steps) {
      const isUndoableDelete = step.action === 'delete' && step.irreversible === undefined;
      if (step.action !== 'create' && !isUndoableDelete) continue;
      await takeTurns();
      const create = isUndoableDelete ? invert(step) : step;
      this.existing.set(step, await handlers.of(step).lookalikes(create, unifi));
    }
  }

  async apply(asPlanned: Step, position: number): Promise<AppliedStep> {
    const { saveProgress } = this.context;
    const planned = await this.withStoredValues(asPlanned);
    const step = this.ids.forWriting(planned);
    const existing = this.existing.get(planned);
    await saveProgress({ position, state: 'sent', step, existing });
    const applied = await this.execute(planned).catch(async (error: unknown) => {
      if (!(error instanceof OutcomeUnknownError))
        await saveProgress({ position, state: 'failed', step });
      throw error;
    });
    this.landed.set(position, applied);
    await saveProgress(progressOf(position, applied, existing));
    if (applied.failure) throw applied.failure;
    return applied;
  }

  /**
   * A console may alter a new record when a later step refers to it. That is part of this change, and
   * must not pass for somebody's edit. If the read fails, the undo merely asks for a token.
   * Returns the outcomes with such records as they are now, such as a policy that was moved since.
   */
  async noteSideEffects(outcomes: readonly StepOutcome[]): Promise<StepOutcome[]> {
    const current = [...outcomes];
    const { handlers, unifi, saveProgress } = this.context;
    const [mentioned, written] = [new Set<string>(), new Set<string>()];
    for (const [position, applied] of [...this.landed].reverse()) {
      const { stored } = applied;
      const values = leavesOf(stored.after);
      const isTouchedLater =
        [stored.id, ...Object.keys(stored.aliases ?? {})].some((id) => mentioned.has(id)) ||
        // The same record by another id, such as a reservation's client by its MAC.
        values.some((value) => written.has(value));
      if (stored.action === 'create' && isTouchedLater) {
        const handler = handlers.of(stored);
        const record = await handler.read(stored, unifi).catch(() => null);
        const settings = record ? handler.settings(stored, record) : applied.settings;
        await saveProgress({ ...progressOf(position, applied), settings }).catch(() => {});
        const outcome = outcomes[position];
        if (outcome && record) current[position] = { ...outcome, record };
      }
      for (const text of [stored.id, ...values, ...leavesOf(stored.context)]) mentioned.add(text);
      written.add(stored.id);
    }
    return current;
  }

  /**
   * Reverses what landed, last first, and reports each step for the result's `rolled_back`. After
   * each failure it reads afresh, since the failure may be that of a held read.
   */
  async rollBack(): Promise<Fields[]> {
    const report: Fields[] = [];
    this.context.refresh();
    for (const [position, { stored, contradicted }] of [...this.landed].reverse()) {
      const entry = { [stored.type]: stored.id, [REVERSED[stored.action]]: true };
      try {
        // A delete that the console ignored left nothing to put back.
        if (!(stored.action === 'delete' && contradicted)) await this.reverse(stored);
        this.landed.delete(position);
        report.push(entry);
        // A journal failure must not stop the roll-back. A later undo finds this step already done.
        await this.context
          .saveProgress({ position, state: 'reversed', step: stored })
          .catch(() => {});
      } catch (error) {
        report.push({ ...entry, [REVERSED[stored.action]]: false, error: messageOf(error) });
        this.context.refresh();
      }
    }
    return report;
  }

  /** The console fills in a new record, so only now is it known what a later call's edit replaces. */
  private async withStoredValues(planned: Step): Promise<Step> {
    const { call, action, id, after, merges } = planned;
    if (!call || action !== 'update' || !isPlaceholder(id)) return planned;
    const { handlers, unifi } = this.context;
    const record = await handlers.of(planned).read(this.ids.forWriting(planned), unifi);
    return record ? updateStep(planned, record, after ?? {}, { merges }) : planned;
  }

  private async reverse(stored: Step): Promise<void> {
    if (stored.irreversible !== undefined) throw new Error(stored.irreversible);
    const inverse = await this.context.handlers.of(stored).inverse(stored, this.context.unifi);
    await this.prepare(inverse.filter(({ action }) => action === 'create'));
    for (const step of inverse) {
      const { contradicted, verification, idChanges, failure } = await this.execute(step);
      await this.context.saveIds(idChanges).catch(() => {});
      if (failure) throw failure;
      if (contradicted) throw new Error(verification.verification_summary);
    }
  }

  private async execute(planned: Step): Promise<AppliedStep> {
    const { handlers, refresh } = this.context;
    // Not for updates alone: a create or a delete may send back the rest of an array.
    if (ageOfHeldRepliesMs() > MAX_READ_AGE_MS) refresh();
    const existing =
      planned.action === 'create' ? this.created.concat(this.existing.get(planned) ?? []) : [];
    try {
      const [step, handler] = [this.ids.forWriting(planned), handlers.of(planned)];
      const applied = await sendInTurn(step, this.context, (unifi) =>
        sendStep(step, existing, { handler, unifi, refresh }),
      );
      for (const change of applied.idChanges) this.ids.add(change);
      if (planned.action === 'create') this.created.push(applied.step.id);
      return applied;
    } catch (error) {
      this.hasUnknownOutcome ||= error instanceof OutcomeUnknownError;
      // A read that failed is held too, and would fail the next step untried.
      refresh();
      throw error;
    }
  }
}

/** What the journal keeps of a step that has landed. Only the undo of a delete needs `existing`. */
export function progressOf(
  position: number,
  { stored: step, verification, settings }: AppliedStep,
  existing?: readonly string[],
): StepProgress {
  const landed = { position, state: 'landed', step, verification, settings } as const;
  return step.action === 'delete' ? { ...landed, existing } : landed;
}
