import { Injectable } from '@nestjs/common';
import { Store } from '../../store/store.js';
import type { ConsoleIdentity } from '../identity/console-identity.js';
import { invert } from '../steps.js';
import type { JournalEntry } from './journal.js';
import { JournalUpkeep } from './journal-upkeep.js';
import type { ChangeStatus, StepProgress } from './progress.js';
import { StepJournal } from './step-journal.js';

const UNSENT: readonly ChangeStatus[] = ['rejected', 'expired', 'refused'];
const COLUMNS = [
  'id',
  'status',
  'tool',
  'controller',
  'client_id',
  'subject',
  'finished_at',
] as const;

export type WritingChange = Pick<JournalEntry, (typeof COLUMNS)[number]>;

export interface OwnWrite extends Pick<StepProgress, 'step' | 'settings'> {
  readonly change: WritingChange;
  /** It was sent, and nothing shows whether it landed. */
  readonly isDoubtful?: boolean;
}

/** What this server has written, so that a module can tell that from what others did. */
@Injectable()
export class OwnWrites {
  constructor(
    private readonly store: Store,
    private readonly stepJournal: StepJournal,
    private readonly upkeep: JournalUpkeep,
  ) {}

  /** The changes that are being applied, and those that finished after `since`. Oldest first. */
  async changesOn(controllers: readonly string[], since: Date): Promise<WritingChange[]> {
    const changes = this.store.db
      .selectFrom('changes')
      .select(COLUMNS)
      .where('controller', 'in', controllers)
      // A rollout writes nothing itself: each of its parts has an entry.
      .where('scopes', 'is', null)
      .$castTo<WritingChange>();
    const applying = changes.where('status', '=', 'applying');
    // One of them may belong to a process that has died.
    if (await applying.executeTakeFirst()) await this.upkeep.catchUp();
    // Asked for first, so that a change which finishes between the two queries is in one of them.
    const running = await applying.execute();
    const finished = await changes
      .where('finished_at', '>=', since.toISOString())
      .where('status', 'not in', UNSENT)
      .orderBy('finished_at')
      .orderBy('created_at')
      .execute();
    return [...finished, ...running];
  }

  /** In the order in which they were sent, with the writes of a roll-back. */
  async writesOf(change: WritingChange, here: ConsoleIdentity): Promise<OwnWrite[]> {
    const progress = (await this.stepJournal.progressIfReadable(change.id)) ?? [];
    const sent = progress
      .filter(({ state }) => state !== 'failed')
      .map(({ step, settings, state }) => ({
        change,
        step,
        settings,
        isDoubtful: state === 'sent',
      }));
    const reversed = progress.filter(({ state }) => state === 'reversed');
    if (reversed.length === 0) return sent;
    const ids = await this.stepJournal.ids({ ...change, identity: JSON.stringify(here) }, here);
    const inverses = reversed.toReversed().map(({ step }) => invert(ids.forUndoing(step)));
    return [...sent, ...inverses.map((step) => ({ change, step }))];
  }

  /** For each of these changes that has been taken back, the undo that did it. */
  async undosOf(ids: readonly string[]): Promise<Map<string | null, string>> {
    if (ids.length === 0) return new Map();
    const undos = await this.store.db
      .selectFrom('changes')
      .select(['id', 'undoes'])
      .where('undoes', 'in', ids)
      .where('status', 'in', ['applied', 'unverified'])
      .where('error', 'is', null)
      .execute();
    return new Map(undos.map(({ id, undoes }) => [undoes, id]));
  }
}
