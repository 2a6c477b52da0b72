import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { BUCKET_MS } from '../../../src/audit/search/audit-query';
import { request } from './request';
import type { AuditNames, AuditPage, AuditStats, Verdict } from './types';

const PAGE_SIZE = 50;
const REFRESH_MS = 10_000;

export const RANGES = {
  '1h': { bucket: 'minute', buckets: 60 },
  '24h': { bucket: 'hour', buckets: 24 },
  '7d': { bucket: 'hour', buckets: 168 },
  '30d': { bucket: 'day', buckets: 30 },
  '90d': { bucket: 'day', buckets: 90 },
} as const;

export type Facet = keyof AuditNames | 'outcome';

export interface AuditFilter extends Partial<Record<Facet, string | null>> {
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
    refetchInterval: cursor === undefined && REFRESH_MS,
  });
}

export function useStats(filter: AuditFilter): UseQueryResult<AuditStats> {
  const { bucket } = RANGES[filter.range];
  return useQuery({
    queryKey: ['stats', filter],
    queryFn: ({ signal }) =>
      request<AuditStats>('audit/stats', { query: { ...queryOf(filter), bucket }, signal }),
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH_MS,
  });
}

export function useNames(): UseQueryResult<AuditNames> {
  return useQuery({
    queryKey: ['names'],
    queryFn: () => request<AuditNames>('audit/names'),
    staleTime: 60_000,
  });
}

export function useVerdict(): UseQueryResult<Verdict> {
  return useQuery({
    queryKey: ['verdict'],
    queryFn: () => request<Verdict>('audit/verify'),
    staleTime: 60_000,
    refetchInterval: ({ state }) => state.data?.status === 'checking' && 1_000,
  });
}

/** The range starts with a bucket, so that the chart counts exactly the entries that are listed. */
export function queryOf({ range, ...facets }: AuditFilter): Record<string, string | null> {
  const { bucket, buckets } = RANGES[range];
  const since = (Math.floor(Date.now() / BUCKET_MS[bucket]) - buckets) * BUCKET_MS[bucket];
  return { ...facets, since: new Date(since).toISOString() };
}
