import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Call, Finding } from '../../../src/modules/network/diagnosis/security/check';
import type { AccessGrid, Cell } from '../../../src/modules/network/reachability/access-grid';
import type { GuardrailState } from '../../../src/modules/network/reachability/guardrails/judge';
import { readTool } from './request';

export type { Call };
export type AccessVerdict = Cell['verdict'];

/** Each of these reads a whole site and is audited, so they refresh seldom. */
const REFRESH_MS = 5 * 60_000;
export const ACCESS_MAX_AGE_MS = REFRESH_MS + 30_000;
const FINDINGS_PER_PAGE = 20;

export interface AccessMatrix extends AccessGrid {
  readonly assumed: readonly string[];
  readonly note?: string;
  /** Every network of a site that has too many to draw. */
  readonly choices?: AccessGrid['ends'];
}

export interface AccessQuestion {
  readonly from: string;
  readonly to: string;
  readonly port?: string;
  readonly protocol?: string;
  readonly at?: string;
}

/** Some of a question's connections, which one rule decides. */
export interface AnswerPart {
  readonly from: string;
  readonly to: string;
  readonly on: string;
  readonly ip_version?: string;
  readonly source_ports?: string;
  readonly nat?: string;
  readonly why: string;
}

type PartList = 'passes' | 'blocked' | 'undecided';

export interface AccessAnswer
  extends
    Partial<Record<PartList, readonly AnswerPart[]>>,
    Partial<Record<`${PartList}_not_shown`, number>> {
  readonly summary: string;
  readonly verdict: AccessVerdict;
  readonly from: string;
  readonly to: string;
  readonly request: readonly string[];
  readonly reply: readonly string[];
  readonly assumed: readonly string[];
  readonly to_allow?: readonly Call[];
  readonly to_allow_note?: string;
  readonly note?: string;
}

export interface SecurityReview {
  readonly summary: string;
  readonly findings: readonly Finding[];
  readonly guardrails?: readonly Pick<GuardrailState, 'name' | 'state' | 'problem'>[];
  readonly not_checked: readonly { readonly check: string; readonly reason: string }[];
  readonly next_cursor?: string | null;
  readonly complete?: boolean;
  readonly withheld?: readonly string[];
}

export function useAccessMatrix(
  controller: string,
  networks: readonly string[],
): UseQueryResult<AccessMatrix> {
  const only = networks.length > 0 && { networks };
  return useSiteTool('get_access_matrix', { controller, grid: true, ...only });
}

export function useAccessAnswer(
  controller: string,
  question: AccessQuestion,
): UseQueryResult<AccessAnswer> {
  return useSiteTool('check_access', { controller, ...question });
}

export function useSecurityReview(
  controller: string,
  cursor?: string,
): UseQueryResult<SecurityReview> {
  return useSiteTool('audit_security', { controller, cursor, limit: FINDINGS_PER_PAGE });
}

function useSiteTool<Reply>(
  tool: string,
  args: { controller: string; [name: string]: unknown },
): UseQueryResult<Reply> {
  return useQuery<Reply>({
    queryKey: ['access', args.controller, tool, args],
    queryFn: ({ signal }) => readTool<Reply>(tool, args, signal),
    staleTime: 30_000,
    refetchInterval: REFRESH_MS,
    // The last page or matrix stays while the next loads, but never another site's or question's answer.
    placeholderData: (last, query) =>
      tool !== 'check_access' && query?.queryKey[1] === args.controller ? last : undefined,
  });
}
