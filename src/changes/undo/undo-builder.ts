import { intersection, union } from 'es-toolkit/array';
import { omitBy, pick } from 'es-toolkit/object';
import { ToolError } from '../../common/errors.js';
import { takeTurns } from '../../common/async/in-turns.js';
import type { Fields } from '../../common/json.js';
import type { ConsoleReader } from '../../unifi/console.js';
import { checkLanded } from '../apply/check-landed.js';
import { type IdChange, idChangesOf, IdMap } from '../apply/id-map.js';
import type { Step } from '../change.js';
import { isIncidental } from '../ending/ending.js';
import type { StepProgress } from '../journal/progress.js';
import { changedFields, describeFields } from '../plan/fingerprint.js';
import { PlannedConsole } from '../planned-state/planned-console.js';
import { describeRecord, describeStep } from '../show/plan-view.js';
import type { StepHandlers } from '../step-handlers.js';
import { deviations, differences } from '../verify.js';

interface UndoContext {
  readonly unifi: ConsoleReader;
  readonly handlers: StepHandlers;
  /** The records that have got new ids since. */
  readonly ids: IdMap;
  /** The records that an earlier attempt at this undo made again. */
  readonly madeByAttempts: IdMap;
  /** The change's `undo_at` has come, so only what a person must decide may hold the undo back. */
  readonly isEnd: boolean;
  /** The console has ignored an earlier undo, perhaps only in some fields. */
  readonly isRetry: boolean;
}

/** Works out, from what is on the console now, the steps that take one change back. */
export class UndoBuilder {
  readonly steps: Step[] = [];
  readonly warnings: string[] = [];
  /** What a person must accept first, such as others' edits to a record that the undo deletes. */
  readonly doubts: string[] = [];
  readonly idChanges: IdChange[] = [];
  /** Deleted records that turn out to be back under another id, which other steps then follow. */
  private readonly back = new IdMap();
  /** Records that cannot be a deleted one made again: the change's own, and those taken for one. */
  private readonly accountedFor = new Set<string>();
  /** For each record, the fields that later steps of the change wrote. These are put back first. */
  private readonly writtenLater = new Map<string, Set<string>>();

  /** In a change of several calls, it shows the console with the later calls undone. */
  private unifi: ConsoleReader;

  constructor(private readonly context: UndoContext) {
    this.unifi = context.unifi;
  }

  async reverse(journaled: readonly StepProgress[]): Promise<void> {
    const landed = (await Promise.all(journaled.map((each) => this.ifLanded(each)))).flat();
    for (const { step } of landed) this.accountedFor.add(step.id);
    const planned = new PlannedConsole(this.context.unifi, this.context.handlers);
    for (const progress of landed.toReversed()) {
      await takeTurns();
      const step = this.back.forUndoing(progress.step);
      const { call } = step;
      if (call && call.number !== this.steps.at(-1)?.call?.number) {
        await planned.advanceTo(this.steps);
        this.unifi = planned.reader;
      }
      const first = this.steps.length;
      if (step.irreversible === undefined) await this.reverseStep({ ...progress, step });
      else this.skip(step, step.irreversible);
      if (call) this.steps.push(...this.steps.splice(first).map((each) => ({ ...each, call })));
    }
  }

  /**
   * With today's ids. If a step was sent just as the change stopped, a read decides whether it
   * landed.
   */
  private async ifLanded(progress: StepProgress): Promise<StepProgress[]> {
    const { handlers, unifi, ids } = this.context;
    const { state, existing = [] } = progress;
    const step = ids.forUndoing(progress.step);
    if (state !== 'sent') return state === 'landed' ? [{ ...progress, step }] : [];
    const id = await checkLanded(step, existing, handlers.of(step), unifi);
    if (id !== undefined) return [{ ...progress, step: { ...step, id } }];
    this.warnings.push(`Nothing shows that the ${describeStep(step)} landed.`);
    return [];
  }

  private async reverseStep(progress: StepProgress): Promise<void> {
    const { step } = progress;
    const key = JSON.stringify([step.kind, step.type, step.id, step.context]);
    const later = this.writtenLater.get(key);
    const fields = Object.keys({ ...step.before, ...step.after });
    this.writtenLater.set(key, new Set([...(later ?? []), ...fields]));

    const record = await this.read(step);
    if (step.action === 'delete') {
      return record && !later ? this.skip(step, 'it exists again.') : this.makeAgain(progress);
    }
    if (record === null) {
      if (later) return this.invert(step);
      if (step.action !== 'create' && !this.context.isEnd)
        throw changedSince(step, 'it has been deleted since');
      this.writtenLater.delete(key);
      return this.skip(step, 'it is gone already.');
    }
    const changed = (await this.editedFields(progress, record)).filter(
      (field) => !later?.has(field),
    );
    if (changed.length === 0) return this.invert(step);
    if (step.action === 'create') return this.deleteEdited(step, changed, record);
    const notBack = deviations(step, step.before, record);
    if (notBack.length === 0) return this.skip(step, 'it is back as it was.');
    if (this.context.isRetry && intersection(changed, notBack).length === 0)
      return this.invert(step);
    throw changedSince(step, `${changed.join(', ')} changed since`);
  }

  /** Of a new record every setting counts, since deleting it loses them all. */
  private async editedFields({ step, settings }: StepProgress, record: Fields): Promise<string[]> {
    const { handlers, ids, unifi } = this.context;
    const written = deviations(step, step.after, record);
    if (!settings) return written;
    const then = this.back.inside(ids.inside(settings));
    const handler = handlers.of(step);
    const editedIn = (now: Fields | null): string[] =>
      now ? changedFields(then, handler.settings(step, now)) : [];
    // The settings may have been noted after later calls, which `record` shows as undone.
    const present = step.call ? await handler.read(step, unifi) : record;
    return union(written, intersection(editedIn(record), editedIn(present)));
  }

  /** The step holds the edits, so that undoing the undo brings them back. */
  private deleteEdited(step: Step, edited: string[], record: Fields): Promise<void> {
    const edits = describeFields(edited, record, step.secrets);
    const isHarmless = this.context.isEnd && edited.every(isIncidental);
    (isHarmless ? this.warnings : this.doubts).push(
      `The ${describeRecord(step)} has been edited since it was made (${edits}). The undo deletes it with those edits.`,
    );
    const unedited = omitBy({ ...step.after }, (_, field) => edited.includes(field));
    return this.invert({ ...step, after: { ...unedited, ...pick(record, edited) } });
  }

  private async makeAgain(progress: StepProgress): Promise<void> {
    const { handlers, madeByAttempts } = this.context;
    const { step } = progress;
    const inverse = await handlers.of(step).inverse(step, this.unifi);
    const create = inverse.find(({ action }) => action === 'create');
    if (!create) return void this.steps.push(...inverse);

    const id = madeByAttempts.idOf(create.type, create.id);
    const made = id !== create.id && (await this.read({ ...create, id }));
    if (made) {
      this.idChanges.push(...this.follow(create, id, made));
      this.skip(step, 'an earlier attempt has made it again.');
      // The work that the earlier attempt may have left undone, such as repairing references.
      const rest = inverse.filter((other) => other !== create);
      return void this.steps.push(...rest.map((other) => this.back.forWriting(other)));
    }
    const remake = await this.findRemake(create, progress);
    if (!remake) return void this.steps.push(...inverse);
    if (this.context.isEnd && differences(create, create.after, remake.record).length > 0)
      this.doubts.push(`Another ${describeRecord(step)} has been made since, with other settings.`);
    this.follow(create, remake.id, remake.record);
    this.skip(
      step,
      `it has been made again since (${remake.id}), and a second would be a duplicate.`,
    );
  }

  /** A record that has appeared since the delete, with the same content or at least the same name. */
  private async findRemake(
    create: Step,
    { step, existing }: StepProgress,
  ): Promise<{ id: string; record: Fields } | undefined> {
    const { handlers, unifi, ids } = this.context;
    const earlier = new Set(existing?.map((id) => ids.idOf(create.type, id)));
    let namesake: { id: string; record: Fields } | undefined;
    for (const id of await handlers.of(create).lookalikes(create, unifi)) {
      const isNew = !earlier.has(id) && !this.accountedFor.has(id);
      const record = isNew && (await this.read({ ...create, id }));
      if (!record) continue;
      if (differences(create, create.after, record).length === 0) return { id, record };
      // A record without a name goes by its id. One that an undo brought back is not this one.
      const hasName = ids.idOf(step.type, step.name) !== step.id;
      if (hasName && !ids.isNewId(id)) namesake ??= { id, record };
    }
    // An entry of the first format does not say which namesakes were there all along.
    if (existing || !namesake) return namesake;
    this.warnings.push(`Another ${describeRecord(step)} exists, with other settings.`);
    return undefined;
  }

  private follow(create: Step, id: string, record: Fields): IdChange[] {
    const changes = idChangesOf(create, id, record);
    for (const change of changes) this.back.add(change);
    this.accountedFor.add(id);
    return changes;
  }

  private async invert(step: Step): Promise<void> {
    this.steps.push(...(await this.context.handlers.of(step).inverse(step, this.unifi)));
  }

  private read(step: Step): Promise<Fields | null> {
    return this.context.handlers.of(step).read(step, this.unifi);
  }

  private skip(step: Step, reason: string): void {
    this.warnings.push(`The ${describeStep(step)} is not undone: ${reason}`);
  }
}

function changedSince(step: Step, what: string): ToolError {
  return new ToolError(
    'conflict',
    `Cannot undo the ${describeStep(step)}: ${what}. Nothing was changed.`,
  );
}
