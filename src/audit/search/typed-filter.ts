import { pick } from 'es-toolkit/object';
import { ToolError } from '../../common/errors.js';
import { parseRecordTime } from '../../common/time/typed-time.js';
import type { AuditFilter } from './audit-query.js';

const MAX_SEARCH_LENGTH = 200;

/** A filter as it is typed in an address or on the command line. */
export interface TypedFilter extends Omit<AuditFilter, 'since' | 'until'> {
  readonly since?: string;
  readonly until?: string;
}

/** `prefix` stands before a filter's name in an error. */
export async function filterOf(typed: TypedFilter, prefix = ''): Promise<AuditFilter> {
  if ((typed.search?.length ?? 0) > MAX_SEARCH_LENGTH) {
    const limit = `at most ${MAX_SEARCH_LENGTH} characters`;
    throw new ToolError('invalid', `'${prefix}search' takes ${limit}.`);
  }
  const timeOf = async (name: 'since' | 'until'): Promise<Date | undefined> =>
    typed[name] === undefined ? undefined : parseRecordTime(prefix + name, typed[name]);
  return {
    ...pick(typed, ['client', 'tool', 'controller', 'outcome', 'status', 'search']),
    since: await timeOf('since'),
    until: await timeOf('until'),
  };
}
