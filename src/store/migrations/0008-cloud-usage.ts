import type { Kysely } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable('cloud_usage')
    .addColumn('host_id', 'text', (column) => column.primaryKey())
    .addColumn('usage', 'text', (column) => column.notNull())
    .execute();
}
