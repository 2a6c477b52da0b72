import type { ColumnDefinitionBuilder, Kysely } from 'kysely';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable('rollout_parts')
    .addColumn('rollout_id', 'text', required)
    .addColumn('position', 'integer', required)
    .addColumn('controller', 'text', required)
    .addColumn('stage', 'text')
    .addColumn('state', 'text', required)
    .addColumn('change_id', 'text')
    .addColumn('error', 'text')
    .addColumn('wait_until', 'text')
    .addColumn('sealed', 'text', required)
    .addPrimaryKeyConstraint('rollout_parts_key', ['rollout_id', 'position'])
    .execute();
  for (const column of ['scopes', 'rollout_id']) {
    await db.schema.alterTable('changes').addColumn(column, 'text').execute();
  }
}
