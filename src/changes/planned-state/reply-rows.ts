import { type Fields, fieldsIn, isFields, numberOf } from '../../common/json.js';
import { type ConsoleApp, ConsoleError } from '../../unifi/console.js';

/** The records in a console's reply, apart from the envelope that its API puts round them. */
export interface ReplyRows {
  readonly rows: readonly unknown[];
  /** A whole list, or the last page of one: where a new record goes. */
  readonly endsList: boolean;
  /** The reply with these rows in place of its own. Throws if its one record is gone. */
  readonly wrap: (rows: readonly unknown[]) => unknown;
}

export function rowsIn(reply: unknown): ReplyRows {
  if (Array.isArray(reply)) return { rows: reply, endsList: true, wrap: (rows) => rows };
  const envelope = fieldsIn(reply);
  const { data, pagination } = envelope;
  if (isFields(data))
    return { rows: [data], endsList: false, wrap: (rows) => ({ ...envelope, data: only(rows) }) };
  if (data !== null && !Array.isArray(data)) return { rows: [reply], endsList: false, wrap: only };

  const listed: unknown[] = data ?? [];
  const wrap = (rows: readonly unknown[]): Fields => {
    // Access's readers count rows until they have `total`.
    const total = countOf(fieldsIn(pagination).total) + rows.length - listed.length;
    const counted = isFields(pagination) && { pagination: { ...pagination, total } };
    return { ...envelope, data: rows, ...counted };
  };
  return { rows: listed, endsList: isLastPage(envelope), wrap };
}

/** The reply for one record that the console does not have, in the envelope of the path's API. */
export function noRows(app: ConsoleApp, path: string): ReplyRows {
  const wrap = (rows: readonly unknown[]): unknown => {
    if (app === 'access') return { data: only(rows) };
    return app === 'network' && path.startsWith('/api/') ? { data: [only(rows)] } : only(rows);
  };
  return { rows: [], endsList: false, wrap };
}

function only([record]: readonly unknown[]): unknown {
  if (record !== undefined) return record;
  throw new ConsoleError('The earlier calls leave no such record.', { status: 404 });
}

/** By the counts of Network's Integration API and of Access. Other lists come whole. */
function isLastPage({ offset, count, totalCount, pagination }: Fields): boolean {
  const { page_num, page_size, total } = fieldsIn(pagination);
  return (
    countOf(offset) + countOf(count) >= countOf(totalCount) &&
    countOf(page_num) * countOf(page_size) >= countOf(total)
  );
}

function countOf(value: unknown): number {
  return numberOf(value) ?? 0;
}
