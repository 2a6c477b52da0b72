import type { Caller } from '../auth/caller.js';
import { ToolError } from '../common/errors.js';
import type { ReportProgress } from '../common/async/progress.js';
import type { ToolTraits } from './tool-source.js';

/** On whose behalf a change is planned, decided on or listed. */
export interface Actor {
  readonly caller: Caller;
  /** False for a tool that the actor's connection leaves out, whatever its grants. */
  sees(tool: ToolTraits): boolean;
  /** Throws if the caller has lost any of its rights since it began. */
  recheck(): Promise<void>;
}

/** All that a write needs from whatever starts it, be that a tool call or a timer. */
export interface ChangeContext {
  readonly actor: Actor;
  readonly clock: () => Date;
  /** Once aborted, no change is begun. One that has begun runs to its end. */
  readonly signal: AbortSignal;
  /** Hears of each step of a change that has several. */
  readonly progress?: ReportProgress;
}

/** An actor with no connection, such as a timer, and so with no view that leaves tools out. */
export function actorFor(caller: Caller, recheck = async (): Promise<void> => {}): Actor {
  return { caller, sees: () => true, recheck };
}

export function assertNotCancelled(signal: AbortSignal): void {
  if (signal.aborted)
    throw new ToolError('unavailable', 'The call was cancelled; nothing was changed.');
}
