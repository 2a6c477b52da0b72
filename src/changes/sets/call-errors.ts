import { ScopeError } from '../../auth/scope-error.js';
import { ToolError } from '../../common/errors.js';
import { isRateLimited } from '../../unifi/console.js';
import type { Step } from '../change.js';

/** The error as one of this call, in a change of several. Without a call it stays as it is. */
export function inCall(call: Step['call'], error: unknown): unknown {
  // The rate limit is no fault of the call, and must stay recognisable.
  if (!call || !(error instanceof ToolError) || isRateLimited(error)) return error;
  const message = `Call ${call.number} (${call.tool}): ${error.message}`;
  if (!(error instanceof ScopeError))
    return new ToolError(error.kind, message, { ...error.details, call: call.number });
  const kind = error.kind === 'not_found' ? error.kind : 'forbidden';
  return new ScopeError(error.deniedBy, kind, message, error.barred ?? { tool: call.tool });
}
