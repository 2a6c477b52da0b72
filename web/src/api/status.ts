import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { createContext, use } from 'react';
import type { ControllerCheck } from '../../../src/rest/controller-checks';
import { request } from './request';
import type { Status } from './types';

export const StatusContext = createContext<Status | null>(null);

/** Who is signed in, and what they can reach. */
export function useStatus(): Status {
  const status = use(StatusContext);
  if (status === null) throw new Error('useStatus needs a StatusContext.');
  return status;
}

export function useStatusQuery(): UseQueryResult<Status> {
  return useQuery({
    queryKey: ['status'],
    queryFn: () => request<Status>('status'),
  });
}

export function useControllers(): UseQueryResult<ControllerCheck[]> {
  return useQuery({
    queryKey: ['controllers'],
    queryFn: () => request<ControllerCheck[]>('status/checks'),
    refetchInterval: ({ state }) =>
      state.data?.some((row) => row.reachable === undefined) ? 2_000 : 10_000,
  });
}
