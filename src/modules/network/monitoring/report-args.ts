import { Arg, ListArgs, Period } from '../../../index.js';

export function RowLimit(): PropertyDecorator {
  return Arg.integer('', { min: 1, max: 1000 });
}

export class TopTenArgs extends ListArgs {
  @RowLimit() override limit: number = 10;
}

@Period()
export class WindowArgs extends ListArgs {
  @RowLimit() override limit: number = 50;
  @Arg.integer('How far back', { min: 1, max: 720 }) hours: number = 24;
}

/**
 * The top of a ranking, which leaves nothing out. Any other list is returned whole, for the host to
 * page. A search, filter or sort has to see every row, so the host then applies the limit to what matched.
 */
export function firstRows<T>(rows: T[], { limit, search, where, sort }: ListArgs): T[] {
  return search?.trim() || where || sort ? rows : rows.slice(0, limit);
}
