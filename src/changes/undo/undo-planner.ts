import { Injectable } from '@nestjs/common';
import { groupBy } from 'es-toolkit/array';
import { ToolError } from '../../common/errors.js';
import { inBackground } from '../../common/async/side-by-side.js';
import { type ConsoleReader, Consoles } from '../../unifi/console.js';
import { checkLanded } from '../apply/check-landed.js';
import { type IdChange, IdMap } from '../apply/id-map.js';
import type { Change } from '../change.js';
import { isDue } from '../ending/ending.js';
import { ConsoleIdentities } from '../identity/console-identities.js';
import { type ConsoleIdentity, consoleLabel } from '../identity/console-identity.js';
import { Journal, type JournalEntry, noSuchChange } from '../journal/journal.js';
import { type ChangeStatus, LANDED } from '../journal/progress.js';
import { StepJournal } from '../journal/step-journal.js';
import { StepHandlers } from '../step-handlers.js';
import { wasIgnored } from '../verify.js';
import { type OutsideChange, OutsideChanges } from './outside-changes.js';
import { UndoBuilder } from './undo-builder.js';

const CUT_SHORT: readonly ChangeStatus[] = ['partial', 'interrupted'];
const MAX_READ_BY_ID = 3;

export class NothingToUndoError extends ToolError {
  constructor(message: string) {
    super('conflict', message);
  }
}

/** Plans the inverse of what a change left on the console. */
@Injectable()
export class UndoPlanner {
  constructor(
    private readonly consoles: Consoles,
    private readonly identities: ConsoleIdentities,
    private readonly handlers: StepHandlers,
    private readonly journal: Journal,
    private readonly stepJournal: StepJournal,
    private readonly outside: OutsideChanges,
  ) {}

  async plan(
    id: string,
    identity: ConsoleIdentity | Promise<ConsoleIdentity>,
  ): Promise<{ change: Change; idChanges: IdChange[]; knownLanded?: number[] }> {
    const foreign = await this.outside.find(id);
    if (foreign) return { change: await this.revert(foreign, await identity), idChanges: [] };
    const entry = await this.journal.find(id);
    if (!entry) throw noSuchChange(id);
    const unifi = this.consoles.reader(entry.controller);
    void inBackground(this.readAhead(id, unifi));
    const here = await identity;
    const doubts = await this.doubtsAboutConsole(entry, here, unifi);
    if (entry.keeps !== null) {
      const problem = `Change ${id} only moved or cancelled the end of ${entry.keeps}.`;
      throw new ToolError('conflict', `${problem} Undo that change, or move its end again.`);
    }
    if (!LANDED.includes(entry.status)) {
      const problem = `Change ${id} is ${entry.status}, so there is nothing to undo.`;
      throw new ToolError('conflict', problem);
    }

    // Under the controller's lock, a change that is still marked as applying belongs to a process
    // that has died.
    const attempts = await this.journal.undosOf(id, [...CUT_SHORT, 'applying']);
    const undo = new UndoBuilder({
      unifi,
      handlers: this.handlers,
      ids: await this.stepJournal.ids(entry, here),
      madeByAttempts: await this.madeBy(attempts, unifi),
      isEnd: isDue(entry),
      isRetry: (await this.journal.undosOf(id, ['unverified'])).length > 0,
    });
    const progress = await this.stepJournal.progress(id);
    await undo.reverse(progress);
    const { steps, idChanges } = undo;
    // An attempt that was cut short may have done it all. Then this one only marks it undone,
    // as does the end of a timed change that somebody has taken back by hand.
    if (steps.length === 0 && attempts.length === 0 && !isDue(entry)) {
      const problem = `Change ${id} left nothing that can be undone.`;
      throw new NothingToUndoError([problem, ...undo.warnings].join(' '));
    }

    const reasons = [...doubts, ...undo.doubts];
    const warnings = [...reasons, ...undo.warnings];
    const needsConfirmation = reasons.join(' ') || undefined;
    const change = { ...presentationOf(entry), steps, warnings, needsConfirmation };
    if (entry.status !== 'interrupted') return { idChanges, change };
    const landed = progress.filter(({ state }) => state === 'landed');
    return { idChanges, change, knownLanded: landed.map(({ position }) => position) };
  }

  /** Asks for the change's records all at once, while the console is still saying which it is. */
  private async readAhead(id: string, unifi: ConsoleReader): Promise<void> {
    const steps = (await this.stepJournal.progress(id))
      .filter(
        ({ state, step }) =>
          state === 'landed' && step.action !== 'command' && step.irreversible === undefined,
      )
      .map(({ step }) => step);
    const byType = Object.values(groupBy(steps, ({ kind, type }) => `${kind} ${type}`));
    const reads = byType.flatMap((alike): Promise<unknown>[] => {
      const [step] = alike;
      // A handler reads its whole list for this, and then finds each record there.
      if (step && alike.length > MAX_READ_BY_ID)
        return [this.handlers.of(step).lookalikes(step, unifi)];
      return alike.map((each) => this.handlers.of(each).read(each, unifi));
    });
    await Promise.all(reads);
  }

  private async revert(change: OutsideChange, here: ConsoleIdentity): Promise<Change> {
    if ((await this.identities.compare(change, here)) !== 'same') throw noSuchChange(change.id);
    const inverse = await change.inverse(await this.stepJournal.ids(change, here));
    return { ...presentationOf({ ...change, tool: change.origin_tool }), ...inverse };
  }

  /** Throws for another console's change. */
  private async doubtsAboutConsole(
    entry: JournalEntry,
    here: ConsoleIdentity,
    { controller }: ConsoleReader,
  ): Promise<string[]> {
    const match = await this.identities.compare(entry, here);
    if (match === 'different') throw noSuchChange(entry.id);
    if (match === 'same') return [];
    const why =
      entry.identity === null
        ? "An earlier release made this change and did not record the console's identity"
        : "The console's identity cannot be matched with the one that this change was made on";
    const label = consoleLabel(controller);
    const advice =
      label === entry.console
        ? `Confirm only if ${label} is still the same console.`
        : `It was made on ${entry.console}, and would be undone on ${label}: confirm only if that is the same console.`;
    return [`${why}. ${advice}`];
  }

  /** The records that earlier attempts at this undo made again, each with the id that it replaces. */
  private async madeBy(attempts: readonly JournalEntry[], unifi: ConsoleReader): Promise<IdMap> {
    const made: IdChange[] = [];
    for (const { id: attempt } of attempts) {
      const planned = (await this.journal.planIfReadable(attempt))?.steps;
      for (const progress of (await this.stepJournal.progressIfReadable(attempt)) ?? []) {
        const { position, state, step, existing = [] } = progress;
        const from = planned?.[position]?.id;
        if (from === undefined || step.action !== 'create') continue;
        const settled =
          state === 'sent' && (await checkLanded(step, existing, this.handlers.of(step), unifi));
        const to = state === 'landed' ? step.id : settled;
        if (to) made.push({ type: step.type, from, to });
      }
    }
    // Latest last: of two attempts that made the same record, the later one counts.
    const ids = new IdMap();
    for (const change of made) ids.add(change);
    return ids;
  }
}

function presentationOf(
  undone: Pick<JournalEntry, 'id' | 'tool' | 'summary'>,
): Omit<Change, 'steps'> {
  const summary = `Undo: ${undone.summary}`;
  return {
    summary,
    dryRun: { would_undo: { change_id: undone.id, tool: undone.tool } },
    resource: { change_id: undone.id, summary },
    result: (...outcomes) => ({
      undone: !outcomes.some(wasIgnored),
      undone_change_id: undone.id,
      summary,
      steps: outcomes.map(({ step: { action, type, name, id } }) => ({ action, type, name, id })),
      warnings: [],
    }),
  };
}
