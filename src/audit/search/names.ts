import type { Kysely } from 'kysely';
import type { Database } from '../../store/schema.js';
import type { AuditNames } from './audit-query.js';

/** A refused call is logged under whatever tool name it gave, so there may be any number. */
const MAX_NAMES = 500;

export async function listNames(db: Kysely<Database>): Promise<AuditNames> {
  const namesOf = async (facet: keyof AuditNames): Promise<string[]> => {
    const rows = await db
      .selectFrom('audit_counts')
      .select(facet)
      .where('bucket', '=', 'day')
      .where(facet, '!=', '')
      .groupBy(facet)
      .orderBy((eb) => eb.fn.sum('calls'), 'desc')
      .orderBy(facet)
      .limit(MAX_NAMES)
      .execute();
    return rows.map((row) => row[facet]);
  };
  const [client, tool, controller] = await Promise.all([
    namesOf('client'),
    namesOf('tool'),
    namesOf('controller'),
  ]);
  return { client, tool, controller };
}
