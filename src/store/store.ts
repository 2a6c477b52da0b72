import type { OnApplicationShutdown } from '@nestjs/common';
import { Kysely, Migrator, sql } from 'kysely';
import { messageOf, StartupError } from '../common/errors.js';
import type { Settings } from '../config/settings.js';
import type { Backend } from './backend.js';
import { MIGRATIONS } from './migrations/index.js';
import { makePrivateFolder } from './private-files.js';
import type { Database } from './schema.js';

export type StoreSettings = Pick<Settings, 'dataDir' | 'databaseUrl'>;

/** The database: SQLite in the data folder, or PostgreSQL shared by replicas. */
export class Store implements OnApplicationShutdown {
  readonly db: Kysely<Database>;
  private readonly lastTasks: (() => Promise<void>)[] = [];

  private constructor(
    readonly backend: Backend,
    /** True on PostgreSQL, where other replicas use the same tables. */
    readonly shared: boolean,
  ) {
    this.db = new Kysely({ dialect: backend.dialect });
  }

  static async open({ dataDir, databaseUrl }: StoreSettings): Promise<Store> {
    let store: Store | undefined;
    try {
      makePrivateFolder(dataDir);
      store =
        databaseUrl === undefined
          ? new Store((await import('./sqlite/backend.js')).openSqlite(dataDir), false)
          : new Store(
              await (await import('./postgres/backend.js')).openPostgres(databaseUrl),
              true,
            );
      await migrate(store);
      return store;
    } catch (error) {
      await store?.onApplicationShutdown();
      const settings = databaseUrl === undefined ? '' : 'MCP_UNIFI_DATABASE_URL and ';
      throw new StartupError(
        `Cannot open the store: ${messageOf(error)}. Check ${settings}MCP_UNIFI_DATA_DIR (${dataDir}).`,
      );
    }
  }

  /** Rejects unless the database takes a write now. */
  async assertWritable(): Promise<void> {
    await sql`update kysely_migration_lock set is_locked = 1 - is_locked`.execute(this.db);
  }

  /** Runs `task` at shutdown, after the last call and while the database is still open. */
  beforeClose(task: () => Promise<void>): void {
    this.lastTasks.push(task);
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.allSettled(this.lastTasks.splice(0).map((task) => task()));
    await Promise.all([this.backend.close?.(), this.db.destroy()]);
  }
}

async function migrate({ db, backend }: Store): Promise<void> {
  const provider = { getMigrations: () => Promise.resolve(MIGRATIONS) };
  const { error } = await backend.locks.withLock('migrations', () =>
    new Migrator({ db, provider }).migrateToLatest(),
  );
  if (error === undefined) return;
  const unknown = /previously executed migration (\S+) is missing/.exec(messageOf(error))?.[1];
  if (unknown === undefined) throw error;
  throw new Error(
    `a newer release has moved it to format ${unknown}. Run that release, or restore a backup`,
  );
}
