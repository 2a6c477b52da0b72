import { Injectable } from '@nestjs/common';
import { chunk } from 'es-toolkit/array';
import type { Kysely, Updateable } from 'kysely';
import { DueWork } from '../../store/due-work.js';
import type { Database, RolloutPartsTable } from '../../store/schema.js';
import { Store } from '../../store/store.js';
import { Vault } from '../../store/vault.js';
import { LANDED } from '../journal/progress.js';
import type { Plan } from '../plan/plan.js';
import { type Part, ROLLOUT_WORK } from './rollout.js';

const ROWS_PER_INSERT = 50;

/** The parts of each rollout: what was planned for them, and how far they have got. */
@Injectable()
export class RolloutJournal {
  constructor(
    private readonly store: Store,
    private readonly vault: Vault,
    private readonly dueWork: DueWork,
  ) {}

  async addParts(db: Kysely<Database>, id: string, parts: readonly Plan[]): Promise<void> {
    const rows = parts.map((plan, position) => ({
      rollout_id: id,
      position,
      controller: plan.intent.controller,
      stage: plan.intent.stage,
      state: plan.refusal === undefined ? 'pending' : 'failed',
      error: plan.refusal,
      sealed: this.vault.seal(plan),
    }));
    for (const some of chunk(rows, ROWS_PER_INSERT))
      await db.insertInto('rollout_parts').values(some).execute();
  }

  /** Pass the transaction in which the rollout becomes `applying`, so that none is left idle. */
  schedule(db: Kysely<Database>, id: string): Promise<void> {
    return this.dueWork.schedule({ kind: ROLLOUT_WORK, key: id, dueAt: new Date() }, db);
  }

  /** In the order in which they run. */
  parts(id: string): Promise<Part[]> {
    return this.store.db
      .selectFrom('rollout_parts as part')
      .leftJoin('changes', 'changes.id', 'part.change_id')
      .select(['position', 'part.controller', 'stage', 'state', 'part.error', 'wait_until'])
      .select(['change_id', 'status', 'undo_at', 'ending', 'ending_error'])
      .where('part.rollout_id', '=', id)
      .orderBy('position')
      .$castTo<Part>()
      .execute();
  }

  async plans(id: string): Promise<Plan[]> {
    const query = this.store.db.selectFrom('rollout_parts').select('sealed');
    const rows = await query.where('rollout_id', '=', id).orderBy('position').execute();
    return rows.map(({ sealed }) => this.vault.open<Plan>(sealed));
  }

  async plan(id: string, position: number): Promise<Plan> {
    const { sealed } = await this.store.db
      .selectFrom('rollout_parts')
      .select('sealed')
      .where((eb) => eb.and({ rollout_id: id, position }))
      .executeTakeFirstOrThrow();
    return this.vault.open<Plan>(sealed);
  }

  /** Only one of several who try at once gets true. */
  async move(
    id: string,
    { position, state, change_id }: Pick<Part, 'position' | 'state' | 'change_id'>,
    to: Updateable<RolloutPartsTable> & Pick<Part, 'state'>,
    db: Kysely<Database> = this.store.db,
  ): Promise<boolean> {
    const { numUpdatedRows } = await db
      .updateTable('rollout_parts')
      .set(to)
      .where((eb) => eb.and({ rollout_id: id, position, state, change_id }))
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0n;
  }

  /** Lets no further part begin. The first reason stays, as the rollout's error. */
  async halt(id: string, error: string, db: Kysely<Database> = this.store.db): Promise<void> {
    await db
      .updateTable('changes')
      .set({ error })
      .where((eb) => eb.and({ id, status: 'applying', error: null }))
      .execute();
  }

  async mayGoOn(id: string, db: Kysely<Database> = this.store.db): Promise<boolean> {
    const query = db.selectFrom('changes').select('id');
    const running = query.where((eb) => eb.and({ id, status: 'applying', error: null }));
    return (await running.executeTakeFirst()) !== undefined;
  }

  /** The rollout that is waiting for one of its stages on this controller, if any. */
  async waitingOn(controller: string): Promise<string | undefined> {
    const row = await this.store.db
      .selectFrom('changes')
      .innerJoin('rollout_parts as part', 'part.rollout_id', 'changes.id')
      .select('changes.id')
      .where('status', '=', 'applying')
      .where('part.controller', '=', controller)
      .where('stage', 'is not', null)
      .where('state', 'in', ['started', 'waiting'])
      .executeTakeFirst();
    return row?.id;
  }

  /** A rollout counts as undone once its last part is, as when each site's time has come. */
  async noteUndone(db: Kysely<Database>, partId: string): Promise<void> {
    const part = db.selectFrom('changes').select('rollout_id').where('id', '=', partId);
    const id = (await part.executeTakeFirst())?.rollout_id;
    if (!id) return;
    // Locks the row. Two parts that end at once would otherwise each see the other in force.
    await db.updateTable('changes').set({ id }).where('id', '=', id).execute();
    await this.settleUndone(db, id);
  }

  /** Call with the rollout's row locked. One that needed no write anywhere stays `applied`. */
  async settleUndone(db: Kysely<Database>, id: string): Promise<void> {
    const parts = db
      .selectFrom('rollout_parts as part')
      .innerJoin('changes as own', 'own.id', 'part.change_id')
      .select('own.id')
      .where('part.rollout_id', '=', id);
    await db
      .updateTable('changes')
      .set({ status: 'undone' })
      .where('id', '=', id)
      .where('status', 'in', LANDED)
      .where((eb) => eb.exists(parts.where('own.status', '=', 'undone')))
      .where((eb) => eb.not(eb.exists(parts.where('own.status', 'in', LANDED))))
      .execute();
  }
}
