import { Injectable } from '@nestjs/common';
import type { Kysely, Updateable } from 'kysely';
import { DueWork } from '../../store/due-work.js';
import type { ChangesTable, Database } from '../../store/schema.js';
import { Store } from '../../store/store.js';
import type { EndingState } from '../ending/ending.js';

/** The kind of due work that undoes a change when its time has come. */
export const ENDING_WORK = 'ending';
/** The kind that tells the webhook of an end that has failed, or has succeeded after that. */
export const ENDING_NOTICE_WORK = 'ending notice';

const NEEDS_SERVER =
  'Only a running server ends a change. If none runs on this data folder at that time, the change stays until one starts.';

/** Keeps a change's end in its entry and in the due work, always in one transaction. */
@Injectable()
export class EndingJournal {
  constructor(
    private readonly store: Store,
    private readonly dueWork: DueWork,
  ) {}

  /** What a result says of an end that has been stored. */
  receipt(at: Date): { undo_at: string; undo_note?: string } {
    const undo_at = at.toISOString();
    return this.dueWork.runsUnattended ? { undo_at } : { undo_at, undo_note: NEEDS_SERVER };
  }

  /** Call before the first write, so that a change which a crash cuts short ends too. */
  async schedule(id: string, controller: string, at: Date): Promise<void> {
    await this.store.db.transaction().execute((db) => this.setEnd(db, id, controller, at));
  }

  /** Finishes a `keep_change`: the end of the change `keeps` moves to `at`, or is cancelled. */
  async finishKeeping(id: string, keeps: string, controller: string, at?: Date): Promise<void> {
    await this.store.db.transaction().execute(async (db) => {
      await db
        .updateTable('changes')
        .set({ status: 'applied', finished_at: new Date().toISOString() })
        .where('id', '=', id)
        .execute();
      await (at ? this.setEnd(db, keeps, controller, at) : this.close(db, keeps, 'kept'));
    });
  }

  async cancel(id: string): Promise<void> {
    await this.store.db.transaction().execute((db) => this.close(db, id, 'kept'));
  }

  /** Null is for a change that failed, and so left nothing to end. */
  async close(db: Kysely<Database>, id: string, ending: 'ended' | 'kept' | null): Promise<void> {
    const values = { ...(ending !== 'ended' && { undo_at: null }), ending, ending_error: null };
    const hadFailed = await this.update(db, id, ['retrying', 'blocked'], values);
    if (hadFailed) await this.notify(db, id);
    if (hadFailed || (await this.update(db, id, ['scheduled'], values)))
      await this.dueWork.cancel({ kind: ENDING_WORK, key: id }, db);
  }

  /** Says why a change has not ended. True if that is a new state, which only one replica finds. */
  noteFailure(id: string, from: EndingState, to: EndingState, error: string): Promise<boolean> {
    return this.store.db.transaction().execute(async (db) => {
      const isNoted = await this.update(db, id, [from], { ending: to, ending_error: error });
      if (!isNoted || from === to) return false;
      await this.notify(db, id);
      return true;
    });
  }

  async setEnd(db: Kysely<Database>, id: string, controller: string, at: Date): Promise<void> {
    await db
      .updateTable('changes')
      .set({ undo_at: at.toISOString(), ending: 'scheduled', ending_error: null })
      .where('id', '=', id)
      .execute();
    await this.dueWork.schedule({ kind: ENDING_WORK, key: id, lane: controller, dueAt: at }, db);
  }

  private notify(db: Kysely<Database>, key: string): Promise<void> {
    const notice = { kind: ENDING_NOTICE_WORK, key, lane: 'webhook', dueAt: new Date() };
    return this.dueWork.schedule(notice, db);
  }

  private async update(
    db: Kysely<Database>,
    id: string,
    from: readonly EndingState[],
    values: Updateable<ChangesTable>,
  ): Promise<boolean> {
    const { numUpdatedRows } = await db
      .updateTable('changes')
      .set(values)
      .where('id', '=', id)
      .where('ending', 'in', from)
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0n;
  }
}
