import { queryOptions, useQuery } from '@tanstack/react-query';
import { request } from './request';

const INTERVAL_MS = 5_000;

/** Quicker than any view's refresh to notice a server that has stopped or hangs. */
export const heartbeat = queryOptions({
  queryKey: ['heartbeat'],
  queryFn: async () => {
    await request('health', { timeoutMs: INTERVAL_MS, token: null });
    return true;
  },
  refetchInterval: INTERVAL_MS,
});

/** Only watches: the shell does the asking. */
export function useServerAnswers(): boolean {
  return !useQuery({ ...heartbeat, enabled: false }).isError;
}
