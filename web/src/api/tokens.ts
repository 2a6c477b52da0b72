import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { post, request } from './request';
import type { Explanation, NewToken, TokenView } from './types';

export function useTokens(): UseQueryResult<TokenView[]> {
  return useQuery({
    queryKey: ['tokens'],
    queryFn: () => request<TokenView[]>('tokens'),
    refetchInterval: 30_000,
  });
}

export function useScopeExplanation(scope: string): UseQueryResult<Explanation> {
  return useQuery({
    queryKey: ['scope', scope],
    queryFn: () => post<Explanation>('tokens/explain', { scope }),
    placeholderData: keepPreviousData,
  });
}

export function useTokenExplanation(name: string): UseQueryResult<TokenView & Explanation> {
  return useQuery({
    queryKey: ['token', name],
    queryFn: () => request<TokenView & Explanation>(pathOf(name)),
  });
}

export function issueToken(body: {
  name: string;
  scope: string;
  expires?: string;
}): Promise<NewToken> {
  return post('tokens', body);
}

export function rotateToken(name: string, grace: string): Promise<NewToken> {
  return post(`${pathOf(name)}/rotate`, { grace });
}

export function revokeToken(name: string): Promise<TokenView> {
  return request(pathOf(name), { method: 'DELETE' });
}

function pathOf(name: string): string {
  return `tokens/${encodeURIComponent(name)}`;
}
