import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { chunk } from 'es-toolkit/array';
import { attempt } from 'es-toolkit/util';
import type { Kysely } from 'kysely';
import type { Fields } from '../../../../index.js';
import {
  type ConfigChangesTable,
  type ConfigHistoriesTable,
  type ConsoleIdentity,
  type Database,
  flatMapInTurns,
  matchConsoles,
  OUTSIDE_PREFIX,
  parseIdentity,
  RetentionClock,
  Settings,
  Store,
  Vault,
} from '../../../../internal.js';
import type { Lists, NotedChange } from './record-change.js';

const ROWS_PER_INSERT = 500;
/** One listing opens this many changes. */
export const MAX_CHANGES = 5000;

export type History = ConfigHistoriesTable;

export interface StoredChange extends NotedChange {
  /** For a change that was made elsewhere, what `undo_change` takes. */
  readonly id: string;
  readonly notedAt: string;
}

interface HistoryQuery {
  readonly sections: readonly string[];
  readonly isOwn?: boolean;
  /** It gives the changes that may have been made in this time. */
  readonly from?: string;
  readonly to?: string;
  readonly limit: number;
}

export function newId(prefix: string): string {
  return prefix + randomBytes(8).toString('hex');
}

/** Keeps one copy of each site's configuration, and the differences that led to it. */
@Injectable()
export class HistoryStore {
  constructor(
    private readonly settings: Settings,
    private readonly store: Store,
    private readonly vault: Vault,
    private readonly clock: RetentionClock,
  ) {}

  /** Matches by the console's identity too, so a name that now leads to another console starts anew. */
  async historyOf(controller: string, here: ConsoleIdentity): Promise<History | undefined> {
    const query = this.store.db.selectFrom('config_histories').selectAll();
    const all = await query
      .where('controller', '=', controller)
      .orderBy('noted_at', 'desc')
      .execute();
    return all.find(({ identity }) => matchConsoles(parseIdentity(identity), here) === 'same');
  }

  history(id: string): Promise<History | undefined> {
    const query = this.store.db.selectFrom('config_histories').selectAll();
    return query.where('id', '=', id).executeTakeFirst();
  }

  /** Undefined if the key cannot open them. */
  async lists({ id }: History): Promise<Lists | undefined> {
    const query = this.store.db.selectFrom('config_lists').select(['section', 'sealed']);
    const rows = await query.where('history_id', '=', id).execute();
    const [, lists] = attempt(() =>
      rows.map(({ section, sealed }) => [section, this.vault.open<Fields[]>(sealed)] as const),
    );
    return lists ? new Map(lists) : undefined;
  }

  /** `lists` has the sections that differ from those stored, and null for one to forget. */
  async save(
    history: History,
    lists: ReadonlyMap<string, readonly Fields[] | null>,
    changes: readonly NotedChange[],
    alongside: (db: Kysely<Database>) => Promise<void>,
  ): Promise<void> {
    const { id: history_id, noted_at } = history;
    const rows = await flatMapInTurns(changes, (change, position) => [
      {
        id: newId(change.madeBy ? 'own_' : OUTSIDE_PREFIX),
        history_id,
        noted_at,
        position,
        section: change.section,
        change_id: change.madeBy?.change_id ?? null,
        sealed: this.vault.seal(change),
      },
    ]);
    await this.store.db.transaction().execute(async (db) => {
      await db
        .insertInto('config_histories')
        .values(history)
        .onConflict((conflict) => conflict.column('id').doUpdateSet(history))
        .execute();
      for (const [section, records] of lists) {
        const key = { history_id, section };
        await db
          .deleteFrom('config_lists')
          .where((eb) => eb.and(key))
          .execute();
        if (!records) continue;
        const sealed = this.vault.seal(records);
        await db
          .insertInto('config_lists')
          .values({ ...key, sealed })
          .execute();
      }
      for (const some of chunk(rows, ROWS_PER_INSERT))
        await db.insertInto('config_changes').values(some).execute();
      await alongside(db);
    });
  }

  /** Latest first. */
  async changes({ id }: History, query: HistoryQuery): Promise<StoredChange[]> {
    const { sections, isOwn, from, to, limit } = query;
    if (sections.length === 0) return [];
    let rows = this.store.db
      .selectFrom('config_changes')
      .selectAll()
      .where('history_id', '=', id)
      .where('section', 'in', sections)
      .orderBy('noted_at', 'desc')
      .orderBy('position', 'desc')
      .limit(limit);
    if (isOwn !== undefined) rows = rows.where('change_id', isOwn ? 'is not' : 'is', null);
    if (from) rows = rows.where('noted_at', '>=', from);
    const lastNote = to && (await this.firstNoteFrom(id, to));
    if (lastNote) rows = rows.where('noted_at', '<=', lastNote);
    return flatMapInTurns(await rows.execute(), (row) => [this.open(row)]);
  }

  async find(id: string): Promise<{ change: StoredChange; history: History } | undefined> {
    const query = this.store.db.selectFrom('config_changes').selectAll();
    const row = await query.where('id', '=', id).executeTakeFirst();
    const history = row && (await this.history(row.history_id));
    return history && { change: this.open(row), history };
  }

  /** The first note, or the end of retention if that is later. */
  async knownSince({ started_at }: History): Promise<string> {
    const keptFrom = await this.keptFrom();
    return started_at > keptFrom ? started_at : keptFrom;
  }

  /** Also forgets each console that has not been seen for as long. */
  async prune(): Promise<void> {
    const { db } = this.store;
    const cutoff = await this.keptFrom();
    const all = db.selectFrom('config_histories').select('id');
    await db
      .deleteFrom('config_changes')
      .where('history_id', 'in', all)
      .where('noted_at', '<', cutoff)
      .execute();
    const unseen = all.where('noted_at', '<', cutoff);
    await db.transaction().execute(async (transaction) => {
      await transaction.deleteFrom('config_lists').where('history_id', 'in', unseen).execute();
      await transaction.deleteFrom('config_histories').where('noted_at', '<', cutoff).execute();
    });
  }

  private async keptFrom(): Promise<string> {
    return (await this.clock.daysAgo(this.settings.changes.historyRetentionDays)).toISOString();
  }

  private async firstNoteFrom(historyId: string, time: string): Promise<string | null> {
    const { first } = await this.store.db
      .selectFrom('config_changes')
      .select((eb) => eb.fn.min('noted_at').as('first'))
      .where('history_id', '=', historyId)
      .where('noted_at', '>=', time)
      .executeTakeFirstOrThrow();
    return first;
  }

  private open({ id, noted_at, sealed }: ConfigChangesTable): StoredChange {
    return { ...this.vault.open<NotedChange>(sealed), id, notedAt: noted_at };
  }
}
