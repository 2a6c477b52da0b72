import type { Caller, Callers } from '../../auth/caller.js';
import { LOCAL_OPERATOR } from '../../auth/local-operator.js';
import { ToolError } from '../../common/errors.js';
import type { Intent } from './plan.js';

/**
 * Whoever asked for a change that has waited, with the rights that it has now. Its denials of that
 * time still hold, since `Withholding` trusts that no text of the change goes against them.
 */
export async function requesterOf({ caller }: Intent, callers: Callers): Promise<Caller> {
  const current = await callers.current(caller);
  if (current) return withDenialsOf(caller, current);
  throw new ToolError('forbidden', 'The client that asked is no longer allowed in.');
}

/**
 * The right to take a change back was settled when it was made, so no token is looked up. The
 * requester's denials of that time still hold, since the requester will read what comes of it.
 */
export function withSettledRights(requester: Caller): Caller {
  return withDenialsOf(requester, { ...requester, grants: LOCAL_OPERATOR.grants });
}

export function withDenialsOf({ grants }: Caller, caller: Caller): Caller {
  const denials = grants.filter(({ deny }) => deny);
  return denials.length > 0 ? { ...caller, grants: [...caller.grants, ...denials] } : caller;
}
