import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { createContext, use } from 'react';
import { request } from './request';
import type { ControllerStatus, Status } from './types';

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
    refetchInterval: 60_000,
  });
}

export function useControllers(): UseQueryResult<ControllerStatus[]> {
  return useQuery({
    queryKey: ['controllers'],
    queryFn: () => request<ControllerStatus[]>('status/controllers'),
    refetchInterval: 30_000,
  });
}
