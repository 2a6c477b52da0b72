import { useQueries } from '@tanstack/react-query';
import { uniq } from 'es-toolkit/array';
import { attempt } from 'es-toolkit/util';
import type { Grant } from '../../../src/auth/caller';
import { parseGrants } from '../../../src/auth/parse-grants';
import { useStatus } from '../api/status';
import { scopeExplanation } from '../api/tokens';
import { isLevelGrant, type Reach } from './scope-levels';

/** A scope as the server reads it. While it is not `known`, an edit could lose or widen a grant. */
export function useGrants(scope: string): { grants: Grant[]; reach: Reach; known: boolean } {
  const { modules } = useStatus();
  const [, parsed] = attempt(() => parseGrants(scope));
  const grants = parsed ?? [];
  // Only the server knows which modules `*` reaches on one controller.
  const placed = grants.filter(
    (each) => isLevelGrant(each) && each.module === '*' && each.controller,
  );
  const answers = useQueries({ queries: placed.map(({ text }) => scopeExplanation(text)) });
  return {
    grants,
    known: parsed !== null && answers.every(({ data }) => data !== undefined),
    reach: (wildcard) =>
      wildcard.controller === undefined
        ? modules.map(({ name }) => name)
        : uniq(answers[placed.indexOf(wildcard)]?.data?.tools.map(({ module }) => module) ?? []),
  };
}
