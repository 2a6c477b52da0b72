import pTimeout from 'p-timeout';
import { ToolError } from './errors.js';

/** Stops waiting for code that may hang, such as a plugin's. `what` begins the error's sentence. */
export function within<T>(milliseconds: number, what: string, work: T | Promise<T>): Promise<T> {
  return pTimeout(Promise.resolve(work), {
    milliseconds,
    fallback: () => {
      throw new ToolError('timeout', `${what} gave no answer within ${milliseconds / 1000} s.`);
    },
  });
}
