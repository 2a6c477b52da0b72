import { Refusal, type Row, type SimulatedRequest } from '../simulated-app.js';

export function success(data: unknown = null): Row {
  return { code: 'SUCCESS', data, msg: 'success' };
}

/** Only the 401 of a bad token is known from a console, so the others take the harder case: 200. */
export function failure(code: string, msg: string, status = 200): Refusal {
  return new Refusal(status, { code, msg });
}

export const invalid = (): Refusal => failure('CODE_PARAMS_INVALID', 'Invalid parameters.');

export function found<T>(record: T | undefined): T {
  if (record === undefined) throw failure('CODE_NOT_EXISTS', 'No such record.');
  return record;
}

export function byId<T extends { readonly id: string }>(records: readonly T[], id: unknown): T {
  return found(records.find((record) => record.id === id));
}

export function pageOf<T>(
  records: readonly T[],
  { query }: SimulatedRequest,
): { rows: T[]; pagination: { page_num: number; page_size: number; total: number } } {
  const page_num = Number(query.get('page_num')) || 1;
  const page_size = Number(query.get('page_size')) || records.length;
  const rows = records.slice((page_num - 1) * page_size, page_num * page_size);
  return { rows, pagination: { page_num, page_size, total: records.length } };
}

export function paged<T>(
  records: readonly T[],
  request: SimulatedRequest,
  show: (record: T) => Row,
): Row {
  const { rows, pagination } = pageOf(records, request);
  return { ...success(rows.map(show)), pagination };
}
