import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { asPage, post, readTool, request } from './request';
import type { ChangeDetail, Page } from './types';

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

/** A request that waits no more. Each read is audited, so only one that still runs is read again. */
export function useSettledRequest(id: string): UseQueryResult<ChangeDetail> {
  return useQuery({
    queryKey: ['settled request', id],
    queryFn: () => readRequest(id),
    refetchInterval: ({ state }) => state.data?.status === 'applying' && 3_000,
  });
}

/** Fails only if the request still waits. Otherwise its outcome says what went wrong. */
export async function decide(id: string, decision: Decision, reason: string): Promise<void> {
  try {
    await post(`approvals/${encodeURIComponent(id)}/${decision}`, { reason });
  } catch (error) {
    const now = await readRequest(id).catch(() => undefined);
    if (!now || now.status === 'pending_approval') throw error;
  }
}

async function readRequest(change_id: string): Promise<ChangeDetail> {
  return (await readTool<[ChangeDetail]>('list_changes', { change_id }))[0];
}
