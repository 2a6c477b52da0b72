import { Injectable } from '@nestjs/common';
import { groupBy } from 'es-toolkit/array';
import { mapValues } from 'es-toolkit/object';
import { attempt } from 'es-toolkit/util';
import { Store } from '../../store/store.js';
import { Vault } from '../../store/vault.js';
import { type IdChange, IdMap } from '../apply/id-map.js';
import { PENDING_STATES } from '../ending/ending.js';
import {
  type ConsoleIdentity,
  matchConsoles,
  parseIdentity,
} from '../identity/console-identity.js';
import type { JournalEntry } from './journal.js';
import type { StepProgress } from './progress.js';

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
    return (await this.sealedSteps(changeId)).map((sealed) =>
      this.vault.open<StepProgress>(sealed),
    );
  }

  /** Undefined if the key cannot open it, which must stop nothing but this change's undo. */
  async progressIfReadable(changeId: string): Promise<StepProgress[] | undefined> {
    const steps = await this.sealedSteps(changeId);
    return (
      attempt(() => steps.map((sealed) => this.vault.open<StepProgress>(sealed)))[1] ?? undefined
    );
  }

  /** By change, for those that have yet to end. A step that the key cannot open is left out. */
  async progressOfTimed(controller: string): Promise<Record<string, StepProgress[]>> {
    const rows = await this.store.db
      .selectFrom('changes')
      .innerJoin('change_steps', 'change_id', 'id')
      .select(['id', 'change_steps.sealed'])
      .where('ending', 'in', PENDING_STATES)
      .where('controller', '=', controller)
      .orderBy('position')
      .execute();
    const open = ({ sealed }: { sealed: string }): StepProgress | [] =>
      attempt(() => this.vault.open<StepProgress>(sealed))[1] ?? [];
    return mapValues(
      groupBy(rows, ({ id }) => id),
      (steps) => steps.flatMap(open),
    );
  }

  async saveIds(
    controller: string,
    identity: ConsoleIdentity,
    changes: readonly IdChange[],
  ): Promise<void> {
    for (const { type, from, to } of changes) {
      const row = {
        controller,
        identity: JSON.stringify(identity),
        type,
        old_id: from,
        new_id: to,
        created_at: new Date().toISOString(),
      };
      await this.store.db.insertInto('changed_ids').values(row).execute();
    }
  }

  /** The new ids on this console. Those without an identity are older than every entry with one. */
  async ids(
    entry: Pick<JournalEntry, 'controller' | 'identity'>,
    here: ConsoleIdentity,
  ): Promise<IdMap> {
    const changes = await this.store.db
      .selectFrom('changed_ids')
      .select(['type', 'old_id as from', 'new_id as to', 'identity'])
      .where('controller', '=', entry.controller)
      .orderBy('created_at')
      .execute();
    return new IdMap(
      changes.filter(({ identity }) =>
        identity === null
          ? entry.identity === null
          : matchConsoles(parseIdentity(identity), here) !== 'different',
      ),
    );
  }

  private async sealedSteps(changeId: string): Promise<string[]> {
    const rows = await this.store.db
      .selectFrom('change_steps')
      .select('sealed')
      .where('change_id', '=', changeId)
      .orderBy('position')
      .execute();
    return rows.map(({ sealed }) => sealed);
  }
}
