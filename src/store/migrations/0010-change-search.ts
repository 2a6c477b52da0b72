import { type Kysely, SqliteAdapter } from 'kysely';
import { searchTextOf } from '../search-text.js';

const BATCH_SIZE = 200;
const WORDS = ['id', 'summary', 'tool', 'controller', 'client_id', 'subject'] as const;

interface Database {
  changes: Record<(typeof WORDS)[number] | 'plan' | 'search_text', string>;
}

export async function up(untyped: Kysely<unknown>): Promise<void> {
  const db = untyped as Kysely<Database>;
  await db.schema.alterTable('changes').addColumn('search_text', 'text').execute();
  await fillSearchText(db);
  // SQLite keeps plans inside their rows, so a search reads this index in place of the table.
  // PostgreSQL keeps long values apart, and limits the size of an index entry.
  if (!(db.getExecutor().adapter instanceof SqliteAdapter)) return;
  await db.schema
    .createIndex('changes_for_search')
    .on('changes')
    .columns(['created_at', 'id', 'status', 'tool', 'client_id', 'controller', 'search_text'])
    .columns(['origin_tool', 'step_tools', 'scopes', 'console', 'identity'])
    .execute();
}

async function fillSearchText(db: Kysely<Database>): Promise<void> {
  const query = db
    .selectFrom('changes')
    .select([...WORDS, 'plan'])
    .orderBy('id')
    .limit(BATCH_SIZE);
  for (let after: string | undefined = ''; after !== undefined;) {
    const rows: Awaited<ReturnType<typeof query.execute>> = await query
      .where('id', '>', after)
      .execute();
    for (const { plan, ...words } of rows) {
      const search_text = searchTextOf(Object.values(words), JSON.parse(plan));
      await db.updateTable('changes').set({ search_text }).where('id', '=', words.id).execute();
    }
    after = rows.at(-1)?.id;
  }
}
