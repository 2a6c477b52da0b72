import type { Caller, ToolIdentity } from '../../auth/caller.js';
import { allows } from '../../auth/grants.js';
import { ScopeError } from '../../auth/scope-error.js';
import type { ApprovalCondition } from '../../config/variables.js';
import type { Consequences } from './consequences.js';

// The rules that judge a change by what it does to traffic, whichever tool makes it.

export function meetsAny(
  conditions: readonly ApprovalCondition[],
  consequences?: Consequences,
): boolean {
  return conditions.some((condition) => consequences?.access?.conditions?.includes(condition));
}

/** A grant that names only some tools is not enough, since any tool could make such a change. */
export function assertMayExpose(
  caller: Caller,
  origin: ToolIdentity,
  controller: string,
  { access }: Consequences,
): void {
  if (access?.exposes === undefined) return;
  if (allows(caller, { ...origin, name: '', effect: 'destructive' }, controller)) return;
  const rule = `That needs a grant for destructive tools, such as '${origin.module}'.`;
  throw new ScopeError('scope', 'forbidden', `${access.exposes} ${rule}`);
}
