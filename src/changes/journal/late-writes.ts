import { Injectable } from '@nestjs/common';
import type { Fields } from '../../common/json.js';
import { Store } from '../../store/store.js';
import { keyOf } from '../plan/fingerprint.js';
import type { Plan } from '../plan/plan.js';
import { EndingJournal } from './ending-journal.js';
import { Journal, type JournalEntry } from './journal.js';
import { StepJournal } from './step-journal.js';

/**
 * An undo misses a write that a process which has lost its lock still has on its way. Whichever of
 * the two finishes last finds that write here, and makes the change `partial`.
 */
@Injectable()
export class LateWrites {
  constructor(
    private readonly store: Store,
    private readonly journal: Journal,
    private readonly stepJournal: StepJournal,
    private readonly endings: EndingJournal,
  ) {}

  /** For a change that found itself undone when it finished. Gives a note for its result. */
  async afterOvertaken(id: string): Promise<Fields> {
    const note = 'This server lost its lock, and another has undone the change meanwhile.';
    const next = await this.reopenIfMissed(id, []);
    return { journal_note: next ? `${note} A step landed after that, so ${next}.` : note };
  }

  /** For any change that has finished. Only the undo of an interrupted one can get a note. */
  async afterUndo({ intent: { undoes }, knownLanded }: Plan): Promise<Fields> {
    const next = undoes && knownLanded && (await this.reopenIfMissed(undoes, knownLanded));
    return next ? { journal_note: `A step of ${undoes} landed during this undo, so ${next}.` } : {};
  }

  /** Gives what must happen next, if the undo has missed a write. */
  private async reopenIfMissed(id: string, known: readonly number[]): Promise<string | undefined> {
    const entry = await this.journal.find(id);
    if (!entry?.undone_by) return undefined;
    const reversed = new Set((await this.journal.view(entry.undone_by)).steps.map(keyOf));
    const isWhole = (await this.stepJournal.progress(id))
      .filter(({ state, position }) => state === 'landed' && !known.includes(position))
      .every(({ step }) => step.irreversible !== undefined || reversed.has(keyOf(step)));
    if (isWhole) return undefined;
    await this.reopen(entry);
    return entry.undo_at ? 'its end is scheduled again' : 'undo it again';
  }

  /** A timed change must end again. */
  private async reopen({ id, controller, undo_at }: JournalEntry): Promise<void> {
    await this.store.db.transaction().execute(async (db) => {
      const isOurs = await this.journal.move(id, 'undone', 'partial', { undone_by: null }, db);
      if (isOurs && undo_at) await this.endings.setEnd(db, id, controller, new Date(undo_at));
    });
  }
}
