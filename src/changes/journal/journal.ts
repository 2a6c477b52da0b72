import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { attempt } from 'es-toolkit/util';
import type { Kysely, SelectQueryBuilder, Updateable } from 'kysely';
import { ToolError } from '../../common/errors.js';
import { redactText } from '../../common/redact.js';
import { Settings } from '../../config/settings.js';
import { DueWork } from '../../store/due-work.js';
import type { ChangesTable, Database } from '../../store/schema.js';
import { searchTextOf } from '../../store/search-text.js';
import { Store } from '../../store/store.js';
import { Vault } from '../../store/vault.js';
import type { Step } from '../change.js';
import { type Ending, GRACE_MS, PENDING_STATES } from '../ending/ending.js';
import type { Fingerprint } from '../plan/fingerprint.js';
import type { Intent, Plan, StoredPlan } from '../plan/plan.js';
import { RolloutJournal } from '../rollouts/rollout-journal.js';
import { isRollout, scopeOfPlan, storedScopes } from '../rollouts/rollout.js';
import { type PlanView, viewOf } from '../show/plan-view.js';
import { EndingJournal } from './ending-journal.js';
import {
  type EntryIds,
  type JournalEntry,
  type JournalQuery,
  LISTED_COLUMNS,
  type NewEntry,
} from './journal-entry.js';
import { filterOf } from './journal-filter.js';
import type { ChangeStatus } from './progress.js';

export type { EntryIds, JournalEntry, JournalQuery, NewEntry };

/** The encrypted part of an entry: arguments, steps and records hold secrets. */
interface Sealed {
  readonly intent: Intent;
  readonly steps: readonly Step[];
  readonly basis?: readonly Fingerprint[];
  readonly ending?: Ending;
}

type PlanColumns = Pick<ChangesTable, 'plan' | 'sealed'>;

const BATCH_SIZE = 1000;

/** The kind of due work that notes a controller's configuration. Each change brings it forward. */
export const NOTING_WORK = 'configuration note';
/** Changes that follow each other closely share one note. */
const NOTE_AFTER_MS = 5_000;

/** The kinds that tell the webhook of a request for approval, and of a rollout that has stopped. */
export const APPROVAL_NOTICE_WORK = 'approval notice';
export const STOP_NOTICE_WORK = 'stop notice';

/** The same for a change that does not exist, is outside the caller's scope or is another console's. */
export function noSuchChange(id: string): ToolError {
  return new ToolError('not_found', `No change has the id '${id}'.`);
}

export function journalDown(): never {
  throw new ToolError(
    'unavailable',
    'The journal cannot be written, and no write is sent without it.',
  );
}

/** Every change, from the moment it is asked for. */
@Injectable()
export class Journal {
  constructor(
    private readonly settings: Settings,
    private readonly store: Store,
    private readonly vault: Vault,
    private readonly endings: EndingJournal,
    private readonly rollouts: RolloutJournal,
    private readonly dueWork: DueWork,
  ) {}

  async add(plan: Plan, entry: NewEntry): Promise<EntryIds> {
    const { parts } = plan;
    const awaitsApproval = entry.status === 'pending_approval';
    if (!parts && !awaitsApproval) return this.insert(plan, entry, this.store.db);
    return this.store.db.transaction().execute(async (db) => {
      const ids = await this.insert(plan, entry, db);
      if (awaitsApproval) await this.notify(db, APPROVAL_NOTICE_WORK, ids.changeId);
      if (!parts) return ids;
      await this.rollouts.addParts(db, ids.changeId, parts);
      if (entry.status === 'applying') await this.rollouts.schedule(db, ids.changeId);
      return ids;
    });
  }

  /** As `add`, in the caller's transaction. */
  async insert(plan: Plan, entry: NewEntry, db: Kysely<Database>): Promise<EntryIds> {
    const { intent, identity, steps, ending } = plan;
    const view = viewOf(plan);
    const changeId = `chg_${randomBytes(8).toString('hex')}`;
    const eventId = randomBytes(16).toString('hex');
    const summary = redactText(plan.summary);
    const { clientId, subject } = intent.caller;
    await db
      .insertInto('changes')
      .values({
        ...entry,
        id: changeId,
        event_id: eventId,
        summary,
        search_text: searchTextOf(
          [changeId, summary, intent.tool, intent.controller, clientId, subject],
          view,
        ),
        console: plan.console,
        tool: intent.tool,
        ...scopeOfPlan(plan),
        scopes: storedScopes(plan),
        identity: JSON.stringify(identity),
        client_id: clientId,
        subject,
        undoes: intent.undoes,
        keeps: intent.keeps,
        undoable: Number(view.undoable),
        awaits_audit: Number(entry.status === 'applying'),
        created_at: new Date().toISOString(),
        plan: JSON.stringify(view),
        sealed: this.vault.seal({
          intent,
          steps,
          basis: plan.fingerprints,
          ending,
        } satisfies Sealed),
      })
      .execute();
    return { changeId, eventId };
  }

  find(id: string): Promise<JournalEntry | undefined> {
    return this.entries().where('id', '=', id).executeTakeFirst();
  }

  async findAll(ids: readonly string[]): Promise<JournalEntry[]> {
    return ids.length > 0 ? this.entries().where('id', 'in', ids).execute() : [];
  }

  findByToken(tokenHash: string): Promise<JournalEntry | undefined> {
    return this.entries().where('token_hash', '=', tokenHash).executeTakeFirst();
  }

  /** Latest first, in batches. Previews that nobody confirmed are not changes. */
  async *list(asked: JournalQuery): AsyncGenerator<JournalEntry[]> {
    // More than the limit, since some are out of the caller's scope.
    const size = asked.limit ? asked.limit * 4 : BATCH_SIZE;
    const query = this.entries()
      .where((eb) => filterOf(eb, asked))
      .orderBy('created_at', 'desc')
      .orderBy('id', 'desc')
      .limit(size);
    let batch = await query.execute();
    for (let last = batch.at(-1); last; last = batch.at(-1)) {
      yield batch;
      if (batch.length < size) return;
      const { created_at, id } = last;
      batch = await query
        .where((eb) => eb(eb.refTuple('created_at', 'id'), '<', eb.tuple(created_at, id)))
        .execute();
    }
  }

  /** Oldest first. */
  yetToEnd(controller: string): Promise<JournalEntry[]> {
    const query = this.entries().where('ending', 'in', PENDING_STATES);
    return query.where('controller', '=', controller).orderBy('finished_at').execute();
  }

  /** The changes that should have ended by now. */
  overdue(): Promise<JournalEntry[]> {
    const late = new Date(Date.now() - GRACE_MS).toISOString();
    return this.entries()
      .where('ending', 'in', PENDING_STATES)
      .where((eb) => eb('ending', '!=', 'scheduled').or('undo_at', '<=', late))
      .orderBy('undo_at')
      .execute();
  }

  /** Oldest first. */
  undosOf(id: string, statuses: readonly ChangeStatus[]): Promise<JournalEntry[]> {
    const query = this.entries().where('undoes', '=', id).where('status', 'in', statuses);
    return query.orderBy('created_at').execute();
  }

  /** Latest first. It may give a few more, since `_` in a tool's name matches any character. */
  withStepTool(controller: string, tool: string, limit: number): Promise<JournalEntry[]> {
    return this.entries()
      .where('controller', '=', controller)
      .where('step_tools', 'like', `%${tool}%`)
      .where('status', '!=', 'pending_confirmation')
      .orderBy('created_at', 'desc')
      .limit(limit)
      .execute();
  }

  /** What this client has waiting for approval with the same tool. */
  awaitingApproval(intent: Intent, now: Date): Promise<JournalEntry[]> {
    return this.heldFor(intent, 'pending_approval', now).orderBy('created_at').execute();
  }

  /** This client's dry runs of the same undo, latest first. They are held without a token. */
  previewsOf(intent: Intent, now: Date): Promise<JournalEntry[]> {
    const held = this.heldFor(intent, 'pending_confirmation', now).where('token_hash', 'is', null);
    return held.orderBy('created_at', 'desc').execute();
  }

  async remove(id: string): Promise<void> {
    await this.store.db.deleteFrom('changes').where('id', '=', id).execute();
  }

  async view(id: string): Promise<PlanView> {
    return JSON.parse((await this.stored(id)).plan) as PlanView;
  }

  /** By id, of those that exist. */
  async views(ids: readonly string[]): Promise<Map<string, PlanView>> {
    const query = this.store.db.selectFrom('changes').select(['id', 'plan']);
    const rows = ids.length > 0 ? await query.where('id', 'in', ids).execute() : [];
    return new Map(rows.map(({ id, plan }) => [id, JSON.parse(plan) as PlanView]));
  }

  async plan(id: string): Promise<StoredPlan> {
    return this.unseal(await this.stored(id));
  }

  /** Undefined if the key cannot open it. */
  async planIfReadable(id: string): Promise<StoredPlan | undefined> {
    const row = await this.stored(id);
    return attempt(() => this.unseal(row))[1] ?? undefined;
  }

  /** Only one of several who try at once gets true. */
  async move(
    id: string,
    from: ChangeStatus,
    to: ChangeStatus,
    also: Updateable<ChangesTable> = {},
    db: Kysely<Database> = this.store.db,
  ): Promise<boolean> {
    const progress =
      to === 'applying' ? { awaits_audit: 1 } : { finished_at: new Date().toISOString() };
    const { numUpdatedRows } = await db
      .updateTable('changes')
      .set({ ...also, ...progress, status: to })
      .where('id', '=', id)
      .where('status', '=', from)
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0n;
  }

  /** Lets a rollout that has waited begin. Only one of several who try at once gets true. */
  startRollout(id: string, from: ChangeStatus, also?: Updateable<ChangesTable>): Promise<boolean> {
    return this.store.db.transaction().execute(async (db) => {
      const isOurs = await this.move(id, from, 'applying', also, db);
      if (isOurs) await this.rollouts.schedule(db, id);
      return isOurs;
    });
  }

  /** False if the change is undone already, as by another process after this one lost its lock. */
  finish(
    id: string,
    status: ChangeStatus,
    { error, undoes, notice }: { error?: string | null; undoes?: string; notice?: string },
  ): Promise<boolean> {
    return this.store.db.transaction().execute(async (db) => {
      const finished = await db
        .updateTable('changes')
        .set({ status, error, finished_at: new Date().toISOString() })
        .where('id', '=', id)
        .where('status', '!=', 'undone')
        .returning(['controller', 'scopes'])
        .executeTakeFirst();
      if (!finished) return false;
      const soon = new Date(Date.now() + NOTE_AFTER_MS);
      await this.dueWork.hasten({ kind: NOTING_WORK, key: finished.controller }, soon, db);
      if (notice) await this.notify(db, notice, id);
      if (status === 'failed') await this.endings.close(db, id, null);
      if (isRollout(finished)) await this.rollouts.settleUndone(db, id);
      if (undoes === undefined || (status !== 'applied' && status !== 'unverified')) return true;
      // A timed change has not ended until the console holds what was there before.
      if (!error) await this.endings.close(db, undoes, 'ended');
      await db
        .updateTable('changes')
        .set({ status: 'undone', undone_by: id })
        .where('id', '=', undoes)
        .where((eb) => eb('ending', 'is', null).or('ending', 'not in', PENDING_STATES))
        .execute();
      await this.rollouts.noteUndone(db, undoes);
      return true;
    });
  }

  /** Call with the controller's lock held: then no process can still be applying these changes. */
  async markInterrupted(controller: string): Promise<void> {
    await this.store.db
      .updateTable('changes')
      .set({ status: 'interrupted', finished_at: new Date().toISOString() })
      .where('status', '=', 'applying')
      // A rollout holds no controller's lock, and outlasts its process.
      .where('scopes', 'is', null)
      .where('controller', '=', controller)
      .execute();
  }

  /** The changes that lack their audit entry or their outcome. */
  unfinished(): Promise<JournalEntry[]> {
    return this.entries()
      .where((eb) => eb('awaits_audit', '=', 1).or(eb.and({ status: 'applying', scopes: null })))
      .execute();
  }

  async markAudited(id: string): Promise<void> {
    await this.store.db
      .updateTable('changes')
      .set({ awaits_audit: 0 })
      .where('id', '=', id)
      .execute();
  }

  private async notify(db: Kysely<Database>, kind: string, key: string): Promise<void> {
    if (this.settings.changes.webhook)
      await this.dueWork.schedule({ kind, key, dueAt: new Date() }, db);
  }

  private entries(): SelectQueryBuilder<Database, 'changes', JournalEntry> {
    return this.store.db.selectFrom('changes').select(LISTED_COLUMNS).$castTo<JournalEntry>();
  }

  private heldFor(
    { controller, tool, undoes, caller }: Intent,
    status: ChangeStatus,
    now: Date,
  ): SelectQueryBuilder<Database, 'changes', JournalEntry> {
    const { clientId: client_id, subject = null } = caller;
    return this.entries()
      .where((eb) =>
        eb.and({ status, controller, tool, client_id, subject, undoes: undoes ?? null }),
      )
      .where('expires_at', '>', now.toISOString());
  }

  private stored(id: string): Promise<PlanColumns> {
    const query = this.store.db.selectFrom('changes').select(['plan', 'sealed']);
    return query.where('id', '=', id).executeTakeFirstOrThrow();
  }

  private unseal({ plan, sealed }: PlanColumns): StoredPlan {
    const { intent, steps, basis: fingerprints, ending } = this.vault.open<Sealed>(sealed);
    const consequences = (JSON.parse(plan) as PlanView).impact;
    return { intent, steps, consequences, fingerprints, ending };
  }
}
