import { SET_TOOL } from '../../audit/audit-event.js';
import type { Fields } from '../../common/json.js';
import type { Change } from '../change.js';
import type { Intent } from '../plan/plan.js';
import { joinOrigins } from '../tool-source.js';

/** One call of a set. The controller belongs to the set, so the same calls fit any site. */
export interface Call {
  readonly tool: string;
  readonly arguments: Fields;
}

/** The arguments of `apply_changes`, as an intent stores them. */
export interface SetArgs extends Fields {
  readonly changes: readonly Call[];
}

/** A call with what its tool made of it. */
export interface PlannedCall {
  /** Counted from 1, in the order in which the caller gave them. */
  readonly number: number;
  readonly tool: string;
  readonly change: Change;
}

/** All of a set's intent but who asks and when. */
export function setRequest(
  controller: string,
  args: SetArgs,
): Pick<Intent, 'tool' | 'originTool' | 'controller' | 'args'> {
  const originTool = joinOrigins(args.changes.map(({ tool }) => tool));
  return { tool: SET_TOOL, originTool, controller, args: { ...args, controller } };
}

/** Undefined unless the intent is a set. */
export function callsOf({ tool, args }: Intent): readonly Call[] | undefined {
  return tool === SET_TOOL ? (args as SetArgs).changes : undefined;
}
