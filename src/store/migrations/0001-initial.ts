import {
  type ColumnDefinitionBuilder,
  type CreateTableBuilder,
  type Kysely,
  SqliteAdapter,
} from 'kysely';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const key = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder =>
  column.primaryKey().notNull();

export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable('certificate_pins')
    .addColumn('address', 'text', key)
    .addColumn('trust', 'text', required)
    .addColumn('fingerprint', 'text', required)
    .execute();
  await createChangeTables(db);
  await createTokenTable(db);
  await createAuditTables(db);
}

async function createTokenTable(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable('issued_tokens')
    .addColumn('folded_name', 'text', key)
    .addColumn('id', 'text', required)
    .addColumn('name', 'text', required)
    .addColumn('scope', 'text', required)
    .addColumn('parties', 'text', required)
    .addColumn('hint', 'text', required)
    .addColumn('digest', 'text', required)
    .addColumn('old_digest', 'text')
    .addColumn('grace_ends_at', 'text')
    .addColumn('created_at', 'text', required)
    .addColumn('created_by', 'text')
    .addColumn('expires_at', 'text')
    .addColumn('last_used_at', 'text')
    .addColumn('revoked_at', 'text')
    .execute();
}

async function createChangeTables(db: Kysely<unknown>): Promise<void> {
  const textTable = (
    name: string,
    needed: string,
    optional = '',
  ): CreateTableBuilder<string, string> => {
    let table: CreateTableBuilder<string, string> = db.schema.createTable(name);
    for (const column of needed.split(' ')) table = table.addColumn(column, 'text', required);
    for (const column of optional.split(' ').filter(Boolean))
      table = table.addColumn(column, 'text');
    return table;
  };

  await textTable(
    'changes',
    'id status tool origin_tool step_tools controller console summary event_id created_at',
    'client_id subject expires_at finished_at token_hash decided_by reason error undoes undone_by',
  )
    .addColumn('undoable', 'integer', required)
    .addColumn('awaits_audit', 'integer', required)
    .addColumn('plan', 'text', required)
    .addColumn('sealed', 'text', required)
    .addPrimaryKeyConstraint('changes_key', ['id'])
    .execute();
  for (const column of ['created_at', 'status', 'token_hash', 'awaits_audit']) {
    await db.schema.createIndex(`changes_by_${column}`).on('changes').column(column).execute();
  }
  await textTable('change_steps', 'change_id sealed')
    .addColumn('position', 'integer', required)
    .addPrimaryKeyConstraint('change_steps_key', ['change_id', 'position'])
    .execute();
  await textTable('changed_ids', 'controller type old_id new_id created_at').execute();
}

async function createAuditTables(db: Kysely<unknown>): Promise<void> {
  const facets = ['client', 'tool', 'controller', 'outcome'];
  const tableWithFacets = (name: string): CreateTableBuilder<string, string> =>
    facets.reduce<CreateTableBuilder<string, string>>(
      (table, facet) => table.addColumn(facet, 'text', required),
      db.schema.createTable(name),
    );
  const serial = db.getExecutor().adapter instanceof SqliteAdapter ? 'integer' : 'bigserial';

  await tableWithFacets('audit_entries')
    .addColumn('id', serial, key)
    .addColumn('ts', 'text', required)
    .addColumn('line', 'text', required)
    .execute();
  // One index that covers every filter: an index per facet would cost each call more, and be slow
  // on filters that are each common but rare together.
  await db.schema
    .createIndex('audit_entries_by_time')
    .on('audit_entries')
    .columns(['ts', 'id', ...facets])
    .execute();
  await tableWithFacets('audit_counts')
    .addColumn('bucket', 'text', required)
    .addColumn('start', 'text', required)
    .addColumn('calls', 'integer', required)
    .addPrimaryKeyConstraint('audit_counts_key', ['bucket', 'start', ...facets])
    .execute();
  await db.schema
    .createTable('audit_chains')
    .addColumn('chain', 'text', key)
    .addColumn('head_hash', 'text')
    .addColumn('head_ts', 'text')
    .addColumn('line_digest', 'text', required)
    .addColumn('file_offset', 'bigint', required)
    .execute();
  await db.schema
    .createTable('audit_lost_heads')
    .addColumn('chain', 'text', required)
    .addColumn('hash', 'text', required)
    .addColumn('ts', 'text', required)
    .addPrimaryKeyConstraint('audit_lost_heads_key', ['chain', 'hash'])
    .execute();
}
