import type { ColumnDefinitionBuilder, Kysely } from 'kysely';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable('console_names')
    .addColumn('name', 'text', (column) => column.primaryKey().notNull())
    .addColumn('host_id', 'text', (column) => column.unique())
    .addColumn('account', 'text')
    .addColumn('title', 'text', required)
    .addColumn('sites', 'text', required)
    .execute();
}
