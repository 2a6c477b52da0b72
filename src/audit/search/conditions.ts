import { type Expression, type RawBuilder, sql, type SqlBool } from 'kysely';
import type { AuditFacets } from '../../store/schema.js';
import { SET_TOOL } from '../audit-event.js';
import type { CallStatus } from '../entry/call-status.js';
import type { AuditFilter } from './audit-query.js';
import { facetOf } from './entry-row.js';
import { termsOf } from './search-words.js';

// SQL over a row of `audit_entries`.

/** A value of the change that the entry made, asked for or decided, while the journal has it. */
export function ofChange<T = string>(value: RawBuilder<unknown>): RawBuilder<T | null> {
  // A preview for a confirm token names no change, but the change names the preview.
  return sql`case
    when change_id is not null then (select ${value} from changes where changes.id = change_id)
    when operation_id is not null then
      (select ${value} from changes where changes.event_id = operation_id limit 1)
  end`;
}

/** What has become of the call by now. An undo is a later call, so an undone change was applied. */
export function statusNow(): RawBuilder<CallStatus> {
  const isOver = sql`changes.expires_at < ${new Date().toISOString()}`;
  // As `nameOfCaller` spells it.
  const requester = sql`coalesce(changes.subject || ' (' || changes.client_id || ')', changes.client_id)`;
  const journaled = ofChange(sql`case
    when changes.status = 'pending_confirmation' and ${isOver} then 'unconfirmed'
    when changes.status = 'pending_approval' and ${isOver} then 'expired'
    when changes.status = 'rejected' and changes.decided_by = ${requester} then 'withdrawn'
    when changes.status = 'undone' then 'applied'
    else changes.status
  end`);
  // For a change that the journal no longer has: the entry that ended the wait tells.
  const logged = sql`(
    select later.status from audit_entries as later
    where later.operation_id = audit_entries.operation_id
      and later.status in ('applied', 'error', 'rejected', 'withdrawn')
    order by later.status = 'error', later.at limit 1
  )`;
  // A call that failed may have changed something. A failed approval leaves that to its request.
  const leftBehind = ofChange(sql`case
    when operation_id is null and changes.status in ('unverified', 'partial', 'interrupted')
    then changes.status
  end`);
  return sql`case status
    when 'error' then coalesce(${leftBehind}, 'error')
    when 'pending_confirmation' then coalesce(${journaled}, ${logged}, 'unconfirmed')
    when 'pending_approval' then coalesce(${journaled}, ${logged}, 'expired')
    when 'applied' then coalesce(${journaled}, 'applied')
    else status
  end`;
}

/** All of the filter but its range of time. */
export function matches(filter: AuditFilter): Expression<SqlBool> {
  const { tool, status, search = '' } = filter;
  const facets = Object.entries(facetsOf({ ...filter, tool: undefined }));
  // The columns as `searchable` would spell them.
  const names = sql`lower(tool || ' ' || client || ' ' || controller)`;
  const text = sql`replace(replace(${names}, '_', ' '), '-', ' ') || ' ' || words`;
  const holdsOneOf = (spellings: string[]): RawBuilder<unknown> =>
    sql`(${sql.join(
      spellings.map((word) => sql`${text} like ${`%${literally(word)}%`} escape '!'`),
      sql` or `,
    )})`;
  const conditions = [
    ...facets.map(([facet, value]) => sql`${sql.ref(facet)} = ${value}`),
    ...(tool === undefined ? [] : [callsTool(facetOf(tool))]),
    ...termsOf(search).map(holdsOneOf),
    ...(status === undefined ? [] : [sql`${statusNow()} = ${status}`]),
  ];
  return sql`${sql.join([sql`1 = 1`, ...conditions], sql` and `)}`;
}

export function facetsOf(filter: AuditFilter): Partial<AuditFacets> {
  const chosen = (['client', 'tool', 'controller', 'outcome'] as const).filter(
    (facet) => filter[facet] !== undefined,
  );
  return Object.fromEntries(chosen.map((facet) => [facet, facetOf(filter[facet])]));
}

/** Entries of the tool itself, and of the changes of several calls that it was among. */
function callsTool(tool: string): RawBuilder<unknown> {
  const listed = `%"tools":%${literally(JSON.stringify(tool))}%`;
  return sql`(tool = ${tool} or (tool = ${SET_TOOL} and rest like ${listed} escape '!'))`;
}

const literally = (text: string): string => text.replaceAll(/[!%_]/g, '!$&');
