import {
  keepPreviousData,
  useQuery,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query';
import type { BriefExplanation } from '../../../src/rest/brief-explanation';
import { NoAnswer, post, request } from './request';
import type { NewToken, TokenView } from './types';

export function useTokens(): UseQueryResult<TokenView[]> {
  return useQuery({ queryKey: ['tokens'], queryFn: () => request<TokenView[]>('tokens') });
}

export function scopeExplanation(scope: string): UseQueryOptions<BriefExplanation> {
  return {
    queryKey: ['scope', scope],
    queryFn: ({ signal }) =>
      request('tokens/explain?brief=true', {
        method: 'POST',
        body: { scope },
        acts: false,
        signal,
      }),
    refetchInterval: ({ state }) => state.error instanceof NoAnswer && 5_000,
  };
}

export function useScopeExplanation(scope: string): UseQueryResult<BriefExplanation> {
  return useQuery({ ...scopeExplanation(scope), placeholderData: keepPreviousData });
}

/** It follows the token's row in the list, which does refresh. */
export function useTokenExplanation(token: TokenView): UseQueryResult<BriefExplanation> {
  return useQuery({
    queryKey: ['token', token.client_id, token.state, token.scope],
    queryFn: () => request<BriefExplanation>(`${pathOf(token.client_id)}?brief=true`),
    refetchInterval: ({ state }) => state.error !== null && 5_000,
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
