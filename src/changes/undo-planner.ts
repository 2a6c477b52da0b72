import { Injectable } from '@nestjs/common';
import { ToolError } from '../common/errors.js';
import { type ConsoleReader, Consoles } from '../unifi/console.js';
import type { Change, Step } from './change.js';
import type { ChangeStatus, StepProgress } from './change-record.js';
import { consoleLabel, Journal, type JournalEntry } from './journal.js';
import { describeStep } from './plan-view.js';
import { settle } from './settle.js';
import { StepHandlers } from './step-handlers.js';
import { StepJournal } from './step-journal.js';
import { deviations } from './verify.js';

const UNDOABLE: readonly ChangeStatus[] = ['applied', 'unverified', 'partial', 'interrupted'];

/** Plans the inverse of what a change left on the console. */
@Injectable()
export class UndoPlanner {
  constructor(
    private readonly consoles: Consoles,
    private readonly handlers: StepHandlers,
    private readonly journal: Journal,
    private readonly stepJournal: StepJournal,
  ) {}

  async plan(id: string): Promise<Change> {
    const entry = await this.journal.find(id);
    if (!entry || !UNDOABLE.includes(entry.status)) {
      throw new ToolError(
        'conflict',
        `Change ${id} is ${entry?.status ?? 'gone'}, so there is nothing to undo.`,
      );
    }
    const unifi = this.consoles.reader(entry.controller);
    const warnings = consoleWarnings(entry, unifi);
    const steps: Step[] = [];
    const touched = new Map<string, Set<string>>();

    for (const landed of await this.landedSteps(entry, unifi, warnings)) {
      const obstacle = landed.irreversible ?? (await this.alreadyUndone(landed, unifi, touched));
      if (obstacle === undefined)
        steps.push(...(await this.handlers.of(landed).inverse(landed, unifi)));
      else warnings.push(`The ${describeStep(landed)} is not undone: ${obstacle}`);
    }
    if (steps.length === 0) {
      throw new ToolError(
        'conflict',
        [`Change ${id} left nothing that can be undone.`, ...warnings].join(' '),
      );
    }

    const summary = `Undo: ${entry.summary}`;
    return {
      summary,
      steps,
      warnings,
      dryRun: { would_undo: { change_id: id, tool: entry.tool } },
      resource: { change_id: id, summary },
      result: (...outcomes) => ({
        undone: true,
        undone_change_id: id,
        summary,
        steps: outcomes.map(({ step: { action, type, name, id } }) => ({ action, type, name, id })),
        warnings,
      }),
    };
  }

  /** Last first. A read settles the step that was on its way when the change stopped. */
  private async landedSteps(
    entry: JournalEntry,
    unifi: ConsoleReader,
    warnings: string[],
  ): Promise<Step[]> {
    const ids = await this.stepJournal.ids(entry.controller);
    const landedAs = async ({
      state,
      step: past,
      existing = [],
    }: StepProgress): Promise<Step[]> => {
      const step = ids.forUndoing(past);
      if (state !== 'sent') return state === 'landed' ? [step] : [];
      const id = await settle(step, existing, this.handlers.of(step), unifi);
      if (id === undefined) warnings.push(`Nothing shows that the ${describeStep(step)} landed.`);
      return id === undefined ? [] : [{ ...step, id }];
    };
    const progress = await this.stepJournal.progress(entry.id);
    return (await Promise.all(progress.map(landedAs))).flat().reverse();
  }

  /** Says why a step needs no undoing; throws if someone has changed its fields since. */
  private async alreadyUndone(
    step: Step,
    unifi: ConsoleReader,
    touched: Map<string, Set<string>>,
  ): Promise<string | undefined> {
    // What a later step of the same change wrote is put back before this step's turn comes.
    const key = JSON.stringify([step.kind, step.type, step.id, step.context]);
    const later = touched.get(key);
    const fields = Object.keys({ ...step.before, ...step.after });
    touched.set(key, new Set([...(later ?? []), ...fields]));

    const record = await this.handlers.of(step).read(step, unifi);
    if (step.action === 'delete') return record === null || later ? undefined : 'it exists again.';
    if (record === null) {
      if (later) return undefined;
      if (step.action === 'create') return 'it is gone already.';
      throw changedSince(step, 'it has been deleted since');
    }
    const changed = deviations(step, step.after, record).filter((field) => !later?.has(field));
    if (changed.length === 0) return undefined;
    if (step.action === 'update' && deviations(step, step.before, record).length === 0) {
      return 'it is back as it was.';
    }
    throw changedSince(step, `${changed.join(', ')} changed since`);
  }
}

function changedSince(step: Step, what: string): ToolError {
  return new ToolError(
    'conflict',
    `Cannot undo the ${describeStep(step)}: ${what}. Nothing was changed.`,
  );
}

function consoleWarnings(entry: JournalEntry, { controller }: ConsoleReader): string[] {
  const current = consoleLabel(controller);
  if (entry.console === current) return [];
  const moved = `The change was made on ${entry.console}, and '${entry.controller}' is now ${current}.`;
  // A console may get another address; a simulated change has no place on a real one.
  if ([entry.console, current].includes('the simulator')) throw new ToolError('conflict', moved);
  return [moved];
}
