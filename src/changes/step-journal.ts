import { Injectable } from '@nestjs/common';
import { Store } from '../store/store.js';
import { Vault } from '../store/vault.js';
import type { StepProgress } from './change-record.js';
import { type IdChange, IdMap } from './id-map.js';

/** How far each step of a change got, and which records have got new ids since. */
@Injectable()
export class StepJournal {
  constructor(
    private readonly store: Store,
    private readonly vault: Vault,
  ) {}

  async save(changeId: string, progress: StepProgress): Promise<void> {
    const sealed = this.vault.seal(progress);
    await this.store.db
      .insertInto('change_steps')
      .values({ change_id: changeId, position: progress.position, sealed })
      .onConflict((conflict) => conflict.columns(['change_id', 'position']).doUpdateSet({ sealed }))
      .execute();
  }

  async progress(changeId: string): Promise<StepProgress[]> {
    const rows = await this.store.db
      .selectFrom('change_steps')
      .select('sealed')
      .where('change_id', '=', changeId)
      .orderBy('position')
      .execute();
    return rows.map(({ sealed }) => this.vault.open<StepProgress>(sealed));
  }

  async saveIds(controller: string, changes: readonly IdChange[]): Promise<void> {
    for (const { type, from, to } of changes) {
      const row = {
        controller,
        type,
        old_id: from,
        new_id: to,
        created_at: new Date().toISOString(),
      };
      await this.store.db.insertInto('changed_ids').values(row).execute();
    }
  }

  async ids(controller: string): Promise<IdMap> {
    const changes = await this.store.db
      .selectFrom('changed_ids')
      .select(['type', 'old_id as from', 'new_id as to'])
      .where('controller', '=', controller)
      .orderBy('created_at')
      .execute();
    return new IdMap(changes);
  }
}
