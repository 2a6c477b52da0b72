import type { ColumnDefinitionBuilder, Kysely } from 'kysely';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable('new_secrets')
    .addColumn('change_id', 'text', (column) => column.primaryKey())
    .addColumn('expires_at', 'text', required)
    .addColumn('sealed', 'text', required)
    .execute();
}
