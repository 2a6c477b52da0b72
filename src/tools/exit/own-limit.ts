import { groupBy } from 'es-toolkit/array';
import { type Fields, fieldsIn, recordsIn, textOf } from '../../common/json.js';
import type { RowArgs } from '../args/base-args.js';
import { offsetOf } from './cursor.js';
import type { List } from './rows.js';

/**
 * For a tool that reads a long log from its start: how many rows the call needs. That is one more
 * than the page, to tell whether others follow, and all of them to search, filter or sort.
 */
export function rowsNeeded({ limit = Infinity, cursor, search, where, sort }: RowArgs): number {
  return search || where || sort ? Infinity : offsetOf(cursor) + limit + 1;
}

/** With `*`, a tool's own limit holds for each controller, or the first would fill the page. */
export function limitEach({ rows, envelope }: List, limit: number): List {
  const groups = new Map(Object.entries(groupBy(rows, controllerOf)));
  const more_on = [...groups].filter(([, group]) => group.length > limit).map(([name]) => name);
  const controllers = recordsIn(envelope?.controllers).map((own) => {
    const found = groups.get(controllerOf(own))?.length ?? 0;
    return withCounts(own, Math.min(found, limit), found > limit);
  });
  const counted = controllers.length > 0 ? { ...envelope, controllers } : envelope;
  if (more_on.length === 0) return { rows, envelope: counted };
  const note = `Only ${limit} rows of each controller are shown. Ask those in more_on one by one for the rest.`;
  const kept = new Set([...groups.values()].flatMap((group) => group.slice(0, limit)));
  return {
    rows: rows.filter((row) => kept.has(row)),
    envelope: { ...counted, complete: false, more_on, note },
  };
}

/** Corrects the counts that a tool returned, so that they match the rows that are shown. */
export function withCounts(envelope: Fields, returned: number, more: boolean): Fields {
  return {
    ...envelope,
    ...('returned' in envelope && { returned }),
    ...('more_available' in envelope && more && { more_available: true }),
  };
}

/** A tool counts what it read. Where a filter then leaves rows out, the count is of those that match. */
export function withTotal(envelope: Fields, rows: readonly unknown[]): Fields {
  const counts = ['total', 'matched'].filter((name) => typeof envelope[name] === 'number');
  const controllers = recordsIn(envelope.controllers);
  const groups = controllers.length > 0 ? groupBy(rows, controllerOf) : {};
  return {
    ...envelope,
    ...Object.fromEntries(counts.map((name) => [name, rows.length])),
    ...(controllers.length > 0 && {
      controllers: controllers.map((own) => withTotal(own, groups[controllerOf(own)] ?? [])),
    }),
  };
}

/** Whether the tool stopped reading before the end of what it was asked for. */
export function isPartial(envelope: Fields): boolean {
  const { complete, total, more_available, next_cursor, controllers } = envelope;
  const isCut = complete === false || total === null || more_available === true;
  return isCut || Boolean(next_cursor) || recordsIn(controllers).some(isPartial);
}

function controllerOf(row: unknown): string {
  return textOf(fieldsIn(row).controller);
}
