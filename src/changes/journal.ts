import { Injectable } from '@nestjs/common';
import type { Insertable, Selectable, SelectQueryBuilder, Updateable } from 'kysely';
import { ToolError } from '../common/errors.js';
import type { ChangesTable, Database } from '../store/schema.js';
import { Store } from '../store/store.js';
import { Vault } from '../store/vault.js';
import type { ControllerInfo } from '../unifi/console.js';
import type { Step } from './change.js';
import type { ChangeStatus, Intent } from './change-record.js';
import type { PlanView } from './plan-view.js';

const LISTED_COLUMNS = [
  'id',
  'status',
  'tool',
  'origin_tool',
  'step_tools',
  'controller',
  'console',
  'summary',
  'client_id',
  'subject',
  'event_id',
  'undoable',
  'created_at',
  'expires_at',
  'finished_at',
  'decided_by',
  'reason',
  'error',
  'undoes',
  'undone_by',
] as const;

export type JournalEntry = Pick<Selectable<ChangesTable>, (typeof LISTED_COLUMNS)[number]> & {
  readonly status: ChangeStatus;
};

/** The encrypted part of an entry: arguments and steps hold secrets. */
export interface SealedPlan {
  readonly intent: Intent;
  readonly steps: readonly Step[];
}

export type NewEntry = Pick<
  Insertable<ChangesTable>,
  'id' | 'summary' | 'console' | 'event_id' | 'expires_at' | 'token_hash'
> & { readonly status: ChangeStatus };

export interface JournalQuery {
  /** For each controller, the tools whose changes may be shown. */
  readonly scope: ReadonlyMap<string, readonly string[]>;
  readonly status?: ChangeStatus;
  readonly before?: string;
  readonly limit: number;
}

export function consoleLabel({ simulated, host, site }: ControllerInfo): string {
  return simulated ? 'the simulator' : `${host} (site ${site})`;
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
    private readonly store: Store,
    private readonly vault: Vault,
  ) {}

  async add(entry: NewEntry, plan: SealedPlan, view: PlanView): Promise<void> {
    const { intent, steps } = plan;
    await this.store.db
      .insertInto('changes')
      .values({
        ...entry,
        tool: intent.tool,
        origin_tool: intent.originTool,
        step_tools: [...new Set(steps.map((step) => step.tool))].join(' '),
        controller: intent.controller,
        client_id: intent.caller.clientId,
        subject: intent.caller.subject,
        undoes: intent.undoes,
        undoable: Number(view.undoable),
        awaits_audit: Number(entry.status === 'applying'),
        created_at: new Date().toISOString(),
        plan: JSON.stringify(view),
        sealed: this.vault.seal(plan),
      })
      .execute();
  }

  find(id: string): Promise<JournalEntry | undefined> {
    return this.entries().where('id', '=', id).executeTakeFirst();
  }

  findByToken(tokenHash: string): Promise<JournalEntry | undefined> {
    return this.entries().where('token_hash', '=', tokenHash).executeTakeFirst();
  }

  /** Latest first. Previews that nobody confirmed are not changes. */
  list({ scope, status, before, limit }: JournalQuery): Promise<JournalEntry[]> {
    const inScope = [...scope].filter(([, tools]) => tools.length > 0);
    let query = this.entries().where((eb) =>
      eb.or(
        inScope.map(([name, tools]) => eb('controller', '=', name).and('origin_tool', 'in', tools)),
      ),
    );
    query = status
      ? query.where('status', '=', status)
      : query.where('status', '!=', 'pending_confirmation');
    if (before) query = query.where('created_at', '<', before);
    return query.orderBy('created_at', 'desc').limit(limit).execute();
  }

  async view(id: string): Promise<PlanView> {
    return JSON.parse(await this.column(id, 'plan')) as PlanView;
  }

  async unseal(id: string): Promise<SealedPlan> {
    return this.vault.open<SealedPlan>(await this.column(id, 'sealed'));
  }

  /** Only one of several who try at once gets true. */
  async move(
    id: string,
    from: ChangeStatus,
    to: ChangeStatus,
    also: Updateable<ChangesTable> = {},
  ): Promise<boolean> {
    const progress =
      to === 'applying' ? { awaits_audit: 1 } : { finished_at: new Date().toISOString() };
    const { numUpdatedRows } = await this.store.db
      .updateTable('changes')
      .set({ ...also, ...progress, status: to })
      .where('id', '=', id)
      .where('status', '=', from)
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0n;
  }

  async finish(
    id: string,
    status: ChangeStatus,
    { error, undoes }: { error?: string; undoes?: string },
  ): Promise<void> {
    await this.store.db.transaction().execute(async (db) => {
      const finished_at = new Date().toISOString();
      await db
        .updateTable('changes')
        .set({ status, error, finished_at })
        .where('id', '=', id)
        .execute();
      if (undoes === undefined || (status !== 'applied' && status !== 'unverified')) return;
      await db
        .updateTable('changes')
        .set({ status: 'undone', undone_by: id })
        .where('id', '=', undoes)
        .execute();
    });
  }

  /** Call with the controller's lock held: whoever was applying these no longer is. */
  async markInterrupted(controller: string): Promise<void> {
    await this.store.db
      .updateTable('changes')
      .set({ status: 'interrupted', finished_at: new Date().toISOString() })
      .where('status', '=', 'applying')
      .where('controller', '=', controller)
      .execute();
  }

  awaitingAudit(): Promise<JournalEntry[]> {
    return this.entries().where('awaits_audit', '=', 1).execute();
  }

  async markAudited(id: string): Promise<void> {
    await this.store.db
      .updateTable('changes')
      .set({ awaits_audit: 0 })
      .where('id', '=', id)
      .execute();
  }

  private entries(): SelectQueryBuilder<Database, 'changes', JournalEntry> {
    return this.store.db.selectFrom('changes').select(LISTED_COLUMNS).$castTo<JournalEntry>();
  }

  private async column(id: string, name: 'plan' | 'sealed'): Promise<string> {
    const query = this.store.db.selectFrom('changes').select(name).where('id', '=', id);
    return (await query.executeTakeFirstOrThrow())[name];
  }
}
