import type { Caller, Grant, ToolIdentity } from './caller.js';
import { reachesToolOn, reachesTool } from './grant-reach.js';
import type { Role } from './parse-grants.js';

export { checkGrants } from './check-grants.js';
export { GrantError, parseGrants, type Role } from './parse-grants.js';

type Holder = Pick<Caller, 'grants'>;

/**
 * Decides whether a caller may list and call a tool. `controller` is a real name, never an alias.
 */
export function allows(caller: Holder, tool: ToolIdentity, controller: string): boolean {
  let allowed = false;
  for (const grant of caller.grants) {
    if (!reaches(grant, tool, controller)) continue;
    if (grant.deny) return false;
    allowed = true;
  }
  return allowed;
}

/** Whether a denial matches, which also stops a composite, restore or undo with such a step. */
export function denies(caller: Holder, tool: ToolIdentity, controller: string): boolean {
  return denialOf(caller, tool, controller) !== undefined;
}

export function denialOf(
  caller: Holder,
  tool: ToolIdentity,
  controller: string,
): Grant | undefined {
  return caller.grants.find((grant) => grant.deny && reaches(grant, tool, controller));
}

export function holdsRole(caller: Holder, role: Role): boolean {
  const named = caller.grants.filter((grant) => grant.module === role);
  return named.length > 0 && named.every((grant) => !grant.deny);
}

function reaches(grant: Grant, tool: ToolIdentity, controller: string): boolean {
  return reachesTool(grant, tool) && reachesToolOn(grant, tool, controller);
}
