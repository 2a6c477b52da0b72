import {
  keepPreviousData,
  useMutation,
  type UseMutationResult,
  useQuery,
  useQueryClient,
  type UseQueryResult,
} from '@tanstack/react-query';
import dayjs from 'dayjs';
import { pickBy } from 'es-toolkit/object';
import type { CallStatus } from '../../../src/audit/entry/call-status';
import type { FoundEntry } from '../../../src/audit/search/audit-query';
import { serverNow } from './clock';
import { request } from './request';
import type { AuditNames, AuditPage, AuditStats, Verdict } from './types';

export type { FoundEntry };

const PAGE_SIZE = 50;
const REFRESH_MS = 10_000;
const VERDICT = ['verdict'];

export const RANGES = {
  '1h': { bucket: 'minute', buckets: 60 },
  '24h': { bucket: 'hour', buckets: 24 },
  '7d': { bucket: 'hour', buckets: 168 },
  '30d': { bucket: 'day', buckets: 30 },
  '90d': { bucket: 'day', buckets: 90 },
} as const;

/** Filters for what the chart counts. Each takes in several statuses, such as a change that failed. */
export const OUTCOME_GROUPS = ['any_error', 'any_refused'] as const;

/** As it stands in the address. An empty value filters nothing. */
export interface AuditFilter extends Readonly<Partial<Record<keyof AuditNames | 'q', string>>> {
  readonly outcome?: CallStatus | (typeof OUTCOME_GROUPS)[number] | '';
  readonly range: keyof typeof RANGES;
}

export function useEntries(filter: AuditFilter, cursor?: string): UseQueryResult<AuditPage> {
  return useQuery({
    queryKey: ['entries', filter, cursor],
    queryFn: ({ signal }) =>
      request<AuditPage>('audit', {
        query: { ...queryOf(filter), limit: PAGE_SIZE, cursor },
        signal,
      }),
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH_MS,
  });
}

/** `listed` is shown until the entry itself has been read. */
export function useEntry(id: string, listed?: FoundEntry): UseQueryResult<FoundEntry> {
  return useQuery({
    queryKey: ['entry', id],
    queryFn: ({ signal }) =>
      request<FoundEntry>(`audit/entries/${encodeURIComponent(id)}`, { signal }),
    initialData: listed,
    refetchInterval: REFRESH_MS,
  });
}

export function useStats(filter: AuditFilter): UseQueryResult<AuditStats> {
  const { bucket } = RANGES[filter.range];
  const zone = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  return useQuery({
    queryKey: ['stats', filter],
    queryFn: ({ signal }) =>
      request<AuditStats>('audit/stats', { query: { ...queryOf(filter), bucket, zone }, signal }),
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH_MS,
  });
}

export function useNames(): UseQueryResult<AuditNames> {
  return useQuery({
    queryKey: ['names'],
    queryFn: ({ signal }) => request<AuditNames>('audit/names', { signal }),
    refetchInterval: REFRESH_MS,
  });
}

export function useVerdict(): UseQueryResult<Verdict> {
  return useQuery({
    queryKey: VERDICT,
    queryFn: ({ signal }) => request<Verdict>('audit/verify', { query: { quick: 'true' }, signal }),
    refetchInterval: ({ state }) => (state.data?.status === 'checking' ? 1_000 : REFRESH_MS),
  });
}

/** Has the server take nothing on trust, as it does for a large log between refreshes. */
export function useFullCheck(): UseMutationResult<Verdict, Error, void> {
  const client = useQueryClient();
  return useMutation({
    mutationFn: () => request<Verdict>('audit/verify'),
    onSuccess: (verdict) => client.setQueryData(VERDICT, verdict),
  });
}

/** The range starts with a local bucket, so that the chart counts exactly the entries listed. */
export function queryOf({
  range,
  q,
  outcome,
  ...names
}: AuditFilter): Partial<Record<string, string>> {
  const { bucket, buckets } = RANGES[range];
  const since = dayjs(serverNow()).subtract(buckets, bucket).startOf(bucket).toISOString();
  const [, group] = outcome?.split('any_') ?? [];
  const ended = group ? { outcome: group } : { status: outcome };
  return pickBy({ ...names, search: q, ...ended, since }, Boolean);
}
