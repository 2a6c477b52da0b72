import type { ColumnDefinitionBuilder, Kysely } from 'kysely';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable('due_work')
    .addColumn('kind', 'text', required)
    .addColumn('key', 'text', required)
    .addColumn('lane', 'text', required)
    .addColumn('due_at', 'text', required)
    .addColumn('created_at', 'text', required)
    .addPrimaryKeyConstraint('due_work_key', ['kind', 'key'])
    .execute();
  await db.schema.createIndex('due_work_by_due_at').on('due_work').column('due_at').execute();
  for (const column of ['undo_at', 'ending', 'ending_error', 'keeps']) {
    await db.schema.alterTable('changes').addColumn(column, 'text').execute();
  }
  await db.schema.createIndex('changes_by_ending').on('changes').column('ending').execute();
}
