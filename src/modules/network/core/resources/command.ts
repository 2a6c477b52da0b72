import { commandStep, type Fields, type Impact, type Step } from '../../../../index.js';
import type { ApiName, SiteWriter } from '../api/site-api.js';
import type { Site } from './resource.js';

export const COMMAND_STEP = 'network.command';

/** An action that leaves nothing to verify or restore, such as a reboot. */
export interface Command {
  /** The plain tool that it equals, which also names it. */
  readonly tool: string;
  /** The sort of record that it acts on. */
  readonly type: string;
  /** Defaults to `classic`. */
  readonly api?: ApiName;
  /** Where it is posted, such as `cmd/devmgr`. */
  readonly path: string | ((step: Step) => string);
  /** Replaces the plain POST, for a command that is slow or differs between versions. */
  readonly send?: (site: SiteWriter, step: Step) => Promise<Fields>;
  /** Why it cannot be undone. */
  readonly irreversible: string;
  readonly impact?: (site: Site, step: Step) => Promise<Impact>;
  /** For a step with `takesUpToMs`: what has yet to happen, or undefined once it has. */
  readonly missingEffect?: (site: Site, step: Step) => Promise<string | undefined>;
}

/** The step that posts `body`. The record that the console answers with is its outcome's `reply`. */
export function stepOf(command: Command, target: Pick<Step, 'id' | 'name'>, body: Fields): Step {
  const { tool, type, irreversible } = command;
  const { id, name } = target;
  return commandStep({ kind: COMMAND_STEP, tool, type, irreversible, id, name }, body);
}
