import { CallScope } from '../../common/async/call-scope.js';

const background = new CallScope<true>();

/** Runs work that no caller waits for. Its reads are not shared, and come last in the cloud. */
export function withLowPriority<T>(work: () => Promise<T>): Promise<T> {
  return background.run(true, work);
}

export function hasLowPriority(): boolean {
  return background.current === true;
}
