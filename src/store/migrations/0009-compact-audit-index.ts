import {
  type ColumnDefinitionBuilder,
  type CreateTableBuilder,
  type Kysely,
  sql,
  SqliteAdapter,
} from 'kysely';

const FACETS = ['client', 'tool', 'controller', 'outcome'];

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

/**
 * The old entries are only set aside. The indexer moves them over and counts them again while the
 * server runs, so that a large index does not hold up the start.
 */
export async function up(db: Kysely<unknown>): Promise<void> {
  const isSqlite = db.getExecutor().adapter instanceof SqliteAdapter;
  const table = (name: string, texts: string[]): CreateTableBuilder<string, string> =>
    texts.reduce<CreateTableBuilder<string, string>>(
      (built, column) => built.addColumn(column, 'text', required),
      db.schema.createTable(name),
    );

  await db.schema.dropIndex('audit_entries_by_time').execute();
  await db.schema.alterTable('audit_entries').renameTo('audit_old_entries').execute();
  await db.schema.dropTable('audit_counts').execute();

  const entries = table('audit_entries', [...FACETS, 'status', 'words', 'ids', 'rest'])
    .addColumn('at', 'bigint', required)
    .addColumn('change_id', 'text')
    .addColumn('operation_id', 'text');
  // Either way one index holds the time and the id: SQLite adds the row's id to every index.
  if (isSqlite) {
    await entries.addColumn('id', 'integer', (column) => column.primaryKey()).execute();
    await db.schema.createIndex('audit_entries_by_time').on('audit_entries').column('at').execute();
  } else {
    await entries
      .addColumn('id', 'bigserial')
      .addPrimaryKeyConstraint('audit_entries_by_time', ['at', 'id'])
      .execute();
  }
  await db.schema
    .createIndex('audit_entries_by_operation')
    .on('audit_entries')
    .column('operation_id')
    .where('operation_id', 'is not', null)
    .execute();
  await db.schema.createIndex('changes_by_event_id').on('changes').column('event_id').execute();

  await table('audit_counts', ['bucket', ...FACETS])
    .addColumn('start', 'bigint', required)
    .addColumn('calls', 'integer', required)
    .addPrimaryKeyConstraint('audit_counts_key', ['bucket', 'start', ...FACETS])
    .modifyEnd(isSqlite ? sql`without rowid` : sql``)
    .execute();
}
