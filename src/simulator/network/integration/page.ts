import { numberOf, type Fields } from '../../../common/json.js';
import type { SimulatedRequest } from '../../simulated-app.js';
import { InvalidBody } from './view.js';

const DEFAULT_LIMIT = 25;
const MAX_LIMIT = 200;

/** One page of a list. Of the filter language, only `eq` and `in` are understood. */
export function page<T>(
  { query }: SimulatedRequest,
  items: readonly T[],
  show: (item: T) => Fields,
): Fields {
  const offset = numberOf(query.get('offset')) ?? 0;
  const limit = Math.min(numberOf(query.get('limit')) ?? DEFAULT_LIMIT, MAX_LIMIT);
  if (offset < 0 || limit < 0) throw new InvalidBody('offset and limit must not be negative');
  const filter = query.get('filter');
  const [, property, test, value = ''] = /^(\w+)\.(eq|in)\((.*)\)$/.exec(filter ?? '') ?? [];
  const listed = test === 'in' ? value.split(',') : [value];
  const values = listed.map((each) => each.trim().replace(/^'(.*)'$/, '$1'));
  if (filter && !property) throw new InvalidBody('filter is not one the simulator understands');
  const matching = property
    ? items.filter((item) => values.includes(String(show(item)[property])))
    : items;
  const data = matching.slice(offset, offset + limit).map(show);
  return { offset, limit, count: data.length, totalCount: matching.length, data };
}
