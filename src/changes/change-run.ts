import { messageOf, ToolError } from '../common/errors.js';
import type { Fields } from '../common/json.js';
import type { ConsoleWriter } from '../unifi/console.js';
import type { Step } from './change.js';
import type { StepProgress } from './change-record.js';
import { type IdChange, IdMap } from './id-map.js';
import { type Landing, OutcomeUnknownError, StepExecutor } from './step-executor.js';
import type { StepHandlers } from './step-handlers.js';

export interface RunContext {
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
  readonly landed = new Map<number, Landing>();
  /** A write went out and nothing tells whether it landed. */
  hasUnknownOutcome = false;
  private readonly ids = new IdMap();
  private readonly existing = new Map<Step, readonly string[]>();
  private readonly created: string[] = [];

  constructor(private readonly context: RunContext) {}

  /** Notes each create's lookalikes while the plan's reads are still cached. */
  async prepare(steps: readonly Step[]): Promise<void> {
    const { handlers, unifi } = this.context;
    for (const step of steps.filter(({ action }) => action === 'create')) {
      this.existing.set(step, await handlers.of(step).lookalikes(step, unifi));
    }
  }

  async apply(planned: Step, position: number): Promise<Landing> {
    const { saveProgress } = this.context;
    const step = this.ids.forWriting(planned);
    await saveProgress({ position, state: 'sent', step, existing: this.existing.get(planned) });
    const landing = await this.execute(planned).catch(async (error: unknown) => {
      if (!(error instanceof OutcomeUnknownError))
        await saveProgress({ position, state: 'failed', step });
      throw error;
    });
    this.landed.set(position, landing);
    const { stored, verification } = landing;
    await saveProgress({ position, state: 'landed', step: stored, verification });
    return landing;
  }

  /** Reverses what landed, last first, and reports each step as the contract's `rolled_back` does. */
  async rollBack(): Promise<Fields[]> {
    const report: Fields[] = [];
    for (const [position, { stored, contradicted }] of [...this.landed].reverse()) {
      const entry = { [stored.type]: stored.id, [REVERSED[stored.action]]: true };
      try {
        // A delete that the console ignored left nothing to put back.
        if (!(stored.action === 'delete' && contradicted)) await this.reverse(stored);
        this.landed.delete(position);
        report.push(entry);
        // The console comes first: if the journal fails, a later undo finds this step already done.
        await this.context
          .saveProgress({ position, state: 'reversed', step: stored })
          .catch(() => {});
      } catch (error) {
        report.push({ ...entry, [REVERSED[stored.action]]: false, error: messageOf(error) });
      }
    }
    return report;
  }

  private async reverse(stored: Step): Promise<void> {
    if (stored.irreversible !== undefined) throw new Error(stored.irreversible);
    const inverse = await this.context.handlers.of(stored).inverse(stored, this.context.unifi);
    await this.prepare(inverse);
    for (const step of inverse) {
      const { contradicted, verification, idChanges } = await this.execute(step);
      await this.context.saveIds(idChanges).catch(() => {});
      if (contradicted) throw new Error(verification.verification_summary);
    }
  }

  private async execute(planned: Step): Promise<Landing> {
    const { handlers, unifi, refresh, lockLost } = this.context;
    if (lockLost.aborted)
      throw new ToolError('unavailable', 'The lock on the controller was lost.');
    const existing =
      planned.action === 'create' ? this.created.concat(this.existing.get(planned) ?? []) : [];
    try {
      const executor = new StepExecutor(handlers.of(planned), unifi, refresh);
      const landing = await executor.execute(this.ids.forWriting(planned), existing);
      for (const change of landing.idChanges) this.ids.add(change);
      if (planned.action === 'create') this.created.push(landing.step.id);
      return landing;
    } catch (error) {
      this.hasUnknownOutcome ||= error instanceof OutcomeUnknownError;
      throw error;
    }
  }
}
