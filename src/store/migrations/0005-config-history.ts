import type { ColumnDefinitionBuilder, Kysely } from 'kysely';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable('config_histories')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('controller', 'text', required)
    .addColumn('identity', 'text', required)
    .addColumn('started_at', 'text', required)
    .addColumn('noted_at', 'text', required)
    .addColumn('seen_changes', 'text', required)
    .execute();
  await db.schema
    .createTable('config_lists')
    .addColumn('history_id', 'text', required)
    .addColumn('section', 'text', required)
    .addColumn('sealed', 'text', required)
    .addPrimaryKeyConstraint('config_lists_key', ['history_id', 'section'])
    .execute();
  await db.schema
    .createTable('config_changes')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('history_id', 'text', required)
    .addColumn('noted_at', 'text', required)
    .addColumn('position', 'integer', required)
    .addColumn('section', 'text', required)
    .addColumn('change_id', 'text')
    .addColumn('sealed', 'text', required)
    .execute();
  const indexes = [
    ['config_histories', ['controller']],
    ['config_changes', ['history_id', 'noted_at', 'position']],
    ['changes', ['controller', 'finished_at']],
  ] as const;
  for (const [table, columns] of indexes) {
    const index = db.schema.createIndex(`${table}_by_${columns.join('_')}`);
    await index
      .on(table)
      .columns([...columns])
      .execute();
  }
}
