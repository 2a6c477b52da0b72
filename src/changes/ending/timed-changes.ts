import { Injectable } from '@nestjs/common';
import type { Step } from '../change.js';
import { ConsoleIdentities } from '../identity/console-identities.js';
import type { ConsoleIdentity } from '../identity/console-identity.js';
import { Journal, type JournalEntry } from '../journal/journal.js';
import { mayHaveLanded } from '../journal/progress.js';
import { StepJournal } from '../journal/step-journal.js';

export interface TimedChange {
  readonly entry: JournalEntry;
  /** What it left on the console, with today's ids. */
  readonly steps: readonly Step[];
}

/** Reads the changes that have yet to end. */
@Injectable()
export class TimedChanges {
  constructor(
    private readonly identities: ConsoleIdentities,
    private readonly journal: Journal,
    private readonly stepJournal: StepJournal,
  ) {}

  /** Those of this console, oldest first. */
  async on(controller: string, here: ConsoleIdentity): Promise<TimedChange[]> {
    const entries = await this.journal.yetToEnd(controller);
    if (entries.length === 0) return [];
    const [ids, progress] = await Promise.all([
      // Every entry with an end has an identity.
      this.stepJournal.ids({ controller, identity: JSON.stringify(here) }, here),
      this.stepJournal.progressOfTimed(controller),
    ]);
    const timed: TimedChange[] = [];
    for (const entry of entries) {
      if ((await this.identities.compare(entry, here)) === 'different') continue;
      const steps = (progress[entry.id] ?? [])
        .filter(mayHaveLanded)
        .map(({ step }) => ids.forUndoing(step));
      timed.push({ entry, steps });
    }
    return timed;
  }
}
