import { type Expression, type ExpressionBuilder, sql, type SqlBool } from 'kysely';
import type { Database } from '../../store/schema.js';
import { BEFORE_SENTENCES, searchable } from '../../store/search-text.js';
import { PENDING_STATES } from '../ending/ending.js';
import type { JournalQuery } from './journal-entry.js';

/** Stands for the client of the command line and of stdio, which has no id. */
export const LOCAL_CLIENT = 'local operator';

type Changes = ExpressionBuilder<Database, 'changes'>;

/** The entries that a query asks for. Previews that nobody confirmed are not changes. */
export function filterOf(eb: Changes, query: JournalQuery): Expression<SqlBool> {
  const { controller, status, before, ending, tool, client, search = '', isOpen, reach } = query;
  // A name may be typed in quotes, or pasted with those of a title.
  const words = searchable(search)
    .split(/[ "'“”]/)
    .filter(Boolean);
  const rest = query.searchesSentences ? '' : `${BEFORE_SENTENCES}%`;
  // The index by status has no order, so it serves only for the few changes that still wait.
  const statusColumn = status?.startsWith('pending') ? eb.ref('status') : sql<string>`status || ''`;
  const conditions = [
    status ? eb(statusColumn, '=', status) : eb('status', '!=', 'pending_confirmation'),
    // Which controllers a rollout has is for the caller to check.
    controller && eb('controller', '=', controller).or('scopes', 'is not', null),
    ending && eb('ending', '=', ending),
    before && eb('created_at', '<', before),
    tool && eb('tool', '=', tool),
    client && eb(eb.fn.coalesce('client_id', eb.val(LOCAL_CLIENT)), '=', client),
    ...words.map(
      (word) =>
        sql<SqlBool>`search_text like ${`%${word.replace(/[%!]/g, '!$&')}%${rest}`} escape '!'`,
    ),
    isOpen && eb('id', 'in', openIds(eb)),
    reach && eb(sql<string>`controller || ''`, 'in', ['', ...reach.controllers]),
    reach && eb('origin_tool', 'not in', ['', ...reach.withoutTools]),
  ];
  return eb.and(conditions.filter((condition) => typeof condition === 'object'));
}

/** The changes that run, have yet to end or have a secret to collect, and their rollouts. */
function openIds(eb: Changes): Expression<string | null> {
  const withSecrets = eb
    .selectFrom('new_secrets')
    .select('change_id')
    .where('new_secrets.expires_at', '>', new Date().toISOString());
  const open = eb
    .selectFrom('changes as open')
    .where((each) =>
      each('open.status', '=', 'applying')
        .or('open.ending', 'in', PENDING_STATES)
        .or('open.id', 'in', withSecrets),
    );
  return open.select('open.rollout_id as id').union(open.select('open.id')).$asScalar();
}
