/** Changes to one controller run one at a time under this lock. */
export function controllerLock(controller: string): string {
  return `changes to ${controller}`;
}
