import { type Fields, fieldsIn, numberOf, textOf } from '../../index.js';
import type { Listing } from './listing.js';

const PAGE_SIZE = 200;
/** Paging stops once this many records of one list have been received. */
const CEILING = 10_000;

interface Page {
  readonly rows: Fields[];
  readonly number: number | undefined;
  readonly total: number | undefined;
}

/** The log calls the page's number `page`, and every other list `page_num`. */
export function pageOf(rows: Fields[], position: unknown): Page {
  const { page_num, page, total } = fieldsIn(position);
  return { rows, number: numberOf(page_num ?? page), total: numberOf(total) };
}

/** Reads pages until the list ends, or `enough` says so of the rows just read. */
export async function collect(
  read: (query: { page_num: number; page_size: number }) => Promise<Page>,
  enough?: (rows: Fields[]) => boolean,
): Promise<Listing> {
  const rows: Fields[] = [];
  const seen = new Set<string>();
  // A record that is added meanwhile pushes another onto the next page a second time.
  const isNew = (row: Fields): boolean => {
    const key = textOf(row.id ?? row.token ?? row._id);
    return key === '' || (!seen.has(key) && Boolean(seen.add(key)));
  };

  for (let number = 1, received = 0; received < CEILING; number++) {
    const page = await read({ page_num: number, page_size: PAGE_SIZE });
    if (number > 1 && (page.number ?? number) !== number) break;
    const fresh = page.rows.filter(isNew);
    for (const row of fresh) rows.push(row);
    received += page.rows.length;
    const isLast =
      page.total === undefined ? page.rows.length !== PAGE_SIZE : received >= page.total;
    if (enough?.(fresh) || isLast) return { rows, gaps: [] };
    if (fresh.length === 0) break;
  }
  return { rows, gaps: [`Only the first ${rows.length} records of Access were read.`] };
}
