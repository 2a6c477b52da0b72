import { Injectable, Logger } from '@nestjs/common';
import { groupBy } from 'es-toolkit/array';
import type { Kysely } from 'kysely';
import pLimit, { type LimitFunction } from 'p-limit';
import { backOff } from '../common/async/back-off.js';
import { within } from '../common/async/deadline.js';
import { messageOf } from '../common/errors.js';
import { Locks } from './locks.js';
import type { Database, DueWorkTable } from './schema.js';
import { Store } from './store.js';

/** Also shows what other processes have added or left behind, and a clock that was set. */
const LOOK_EVERY_MS = 1_000;
/** A console that is away must not keep the server from starting. */
const START_WAIT_MS = 10_000;
/** For each kind. On PostgreSQL each lock takes a connection. */
const MAX_LANES_AT_ONCE = 8;

export interface WorkId {
  readonly kind: string;
  /** Names the work within its kind, such as a change's id. */
  readonly key: string;
}

export interface NewWork extends WorkId {
  readonly dueAt: Date;
  /** The work of one lane runs one at a time, latest first. Defaults to the key. */
  readonly lane?: string;
}

export interface ClaimedWork {
  readonly key: string;
  readonly dueAt: Date;
  /** How often this process has tried it before. */
  readonly attempts: number;
  /** Aborted when the server stops or the claim is lost. */
  readonly signal: AbortSignal;
}

export interface Retry {
  readonly retryInMs: number;
}

/**
 * Resolving ends the work, unless the handler has scheduled it anew or gives `retryInMs`. Work that
 * throws, or whose process dies, runs again, so a handler must find out how far it got.
 */
export type WorkHandler = (work: ClaimedWork) => Promise<Retry | void>;

/** Work that is due later. It outlasts a restart, and one process at a time runs it. */
@Injectable()
export class DueWork {
  /** True in a server that listens. Stdio lasts only as long as its client, and a command runs none. */
  runsUnattended = false;
  private readonly logger = new Logger(DueWork.name);
  private readonly kinds = new Map<string, { handler: WorkHandler; limit: LimitFunction }>();
  private readonly lanes = new Map<string, Promise<unknown>>();
  /** Kept in memory, so that a start, or a replica that can reach the console, tries at once. */
  private readonly retries = new Map<string, { attempts: number; at: number }>();
  private readonly stopping = new AbortController();
  private readonly firstTasks: (() => Promise<void>)[] = [];
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly store: Store,
    private readonly locks: Locks,
  ) {}

  /** False in a command, which runs only the work that it asks for with `runNow`. */
  get isStarted(): boolean {
    return this.timer !== undefined;
  }

  get isStopping(): boolean {
    return this.stopping.signal.aborted;
  }

  /** Rows of a kind that has no handler here are left to other processes. */
  handle(kind: string, handler: WorkHandler): void {
    this.kinds.set(kind, { handler, limit: pLimit(MAX_LANES_AT_ONCE) });
  }

  /** Runs `task` before the first due work, and so never in a one-shot command. */
  atStart(task: () => Promise<void>): void {
    this.firstTasks.push(task);
  }

  /** When each row of a kind is due, by its key. */
  async scheduled(kind: string): Promise<Map<string, Date>> {
    const query = this.store.db.selectFrom('due_work').select(['key', 'due_at']);
    const rows = await query.where('kind', '=', kind).execute();
    return new Map(rows.map(({ key, due_at }) => [key, new Date(due_at)]));
  }

  /** Makes the work, if there is any, due at `dueAt` at the latest. */
  async hasten({ kind, key }: WorkId, dueAt: Date, db: Kysely<Database>): Promise<void> {
    const due_at = dueAt.toISOString();
    await db
      .updateTable('due_work')
      .set({ due_at })
      .where((eb) => eb.and({ kind, key }))
      .where('due_at', '>', due_at)
      .execute();
  }

  /** Adds the work, or moves it. Pass a transaction to store it with what it belongs to. */
  async schedule(
    { kind, key, lane = key, dueAt }: NewWork,
    db: Kysely<Database> = this.store.db,
  ): Promise<void> {
    const due_at = dueAt.toISOString();
    await db
      .insertInto('due_work')
      .values({ kind, key, lane, due_at, created_at: new Date().toISOString() })
      .onConflict((conflict) => conflict.columns(['kind', 'key']).doUpdateSet({ due_at }))
      .execute();
  }

  async cancel({ kind, key }: WorkId, db: Kysely<Database> = this.store.db): Promise<void> {
    await db
      .deleteFrom('due_work')
      .where((eb) => eb.and({ kind, key }))
      .execute();
  }

  /** Runs what is overdue, and from then on what falls due. */
  async start({ unattended }: { unattended: boolean }): Promise<void> {
    this.runsUnattended = unattended;
    await Promise.all(this.firstTasks.map((task) => task()));
    const look = (): Promise<void> =>
      // The readiness check reports a database that is away.
      this.runDue().catch((error: unknown) => this.logger.debug(messageOf(error)));
    this.timer = setInterval(() => void look(), LOOK_EVERY_MS).unref();
    await within(START_WAIT_MS, () => undefined, look());
  }

  /** Waits for the work that has begun. */
  async stop(): Promise<void> {
    clearInterval(this.timer);
    this.stopping.abort();
    await Promise.all(this.lanes.values());
  }

  /** Resolves once this process has tried all that is due. */
  async runDue(): Promise<void> {
    const due = await this.store.db
      .selectFrom('due_work')
      .selectAll()
      .where('due_at', '<=', new Date().toISOString())
      .orderBy('created_at', 'desc')
      .execute();
    const ids = new Set(due.map(idOf));
    for (const id of this.retries.keys()) if (!ids.has(id)) this.retries.delete(id);
    const ready = due.filter((row) => this.isReady(row));
    const byLane = groupBy(ready, lockOf);
    await Promise.all(
      Object.entries(byLane).map(([lock, rows]) => this.lanes.get(lock) ?? this.claim(lock, rows)),
    );
  }

  /** Tries one piece of work at once. Unless `isEager`, one that asked for a pause gets it. */
  async runNow({ kind, key }: WorkId, { isEager }: { isEager: boolean }): Promise<void> {
    const query = this.store.db.selectFrom('due_work').selectAll();
    const row = await query.where((eb) => eb.and({ kind, key })).executeTakeFirst();
    if (!row || !(isEager || this.isReady(row))) return;
    await (this.lanes.get(lockOf(row)) ?? this.claim(lockOf(row), [row]));
  }

  private isReady(row: DueWorkTable): boolean {
    return (this.retries.get(idOf(row))?.at ?? 0) <= Date.now();
  }

  private async claim(lock: string, rows: DueWorkTable[]): Promise<void> {
    const kind = this.kinds.get(rows[0]?.kind ?? '');
    if (!kind || this.stopping.signal.aborted) return;
    const runAll = async (lost: AbortSignal): Promise<void> => {
      const signal = AbortSignal.any([lost, this.stopping.signal]);
      for (const row of rows) if (!signal.aborted) await this.run(row, kind.handler, signal);
    };
    const running = kind
      .limit(() => this.locks.ifFree(lock, runAll))
      .catch((error: unknown) => this.logger.warn(`Due work has to wait: ${messageOf(error)}`))
      .finally(() => this.lanes.delete(lock));
    this.lanes.set(lock, running);
    await running;
  }

  private async run(row: DueWorkTable, handler: WorkHandler, signal: AbortSignal): Promise<void> {
    const { db } = this.store;
    const { kind, key, due_at } = row;
    const same = { kind, key, due_at };
    // Another process may have done or moved it before this one got the lock.
    const found = db.selectFrom('due_work').select('key');
    if (!(await found.where((eb) => eb.and(same)).executeTakeFirst())) return;

    const attempts = this.retries.get(idOf(row))?.attempts ?? 0;
    const dueAt = new Date(due_at);
    const outcome = await handler({ key, dueAt, attempts, signal }).catch((error: unknown) => {
      this.logger.warn(`The ${kind} of ${key} will be tried again: ${messageOf(error)}`);
      return { retryInMs: backOff(attempts) };
    });
    if (outcome) {
      this.retries.set(idOf(row), { attempts: attempts + 1, at: Date.now() + outcome.retryInMs });
      return;
    }
    await db
      .deleteFrom('due_work')
      .where((eb) => eb.and(same))
      .execute();
  }
}

function lockOf({ kind, lane }: DueWorkTable): string {
  return `due ${kind} ${lane}`;
}

function idOf({ kind, key, due_at }: DueWorkTable): string {
  return `${kind} ${key} ${due_at}`;
}
