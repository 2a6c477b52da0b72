import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { asPage, post, request } from './request';
import type { ChangeDetail, Page, Verification } from './types';

export type Decision = 'approve' | 'reject';

/** Oldest first, so that a new request never moves the one that is being read. */
export function useApprovals(): UseQueryResult<ChangeDetail[]> {
  return useQuery({
    queryKey: ['approvals'],
    queryFn: async () =>
      asPage(await request<ChangeDetail[] | Page<ChangeDetail>>('approvals')).result.toReversed(),
    refetchInterval: 3_000,
  });
}

export function decide(
  id: string,
  decision: Decision,
  reason: string,
): Promise<{ verification?: Verification }> {
  return post(`approvals/${encodeURIComponent(id)}/${decision}`, { reason });
}
