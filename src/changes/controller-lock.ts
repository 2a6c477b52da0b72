/** Changes to one controller run one at a time under this lock. */
export function controllerLock(controller: string): string {
  return `changes to ${controller}`;
}

/** Shorter than others wait for the lock, so that a plan that hangs fails no other change. */
export const PLANNING_TIMEOUT_MS = 54_000;
