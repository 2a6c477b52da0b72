import { ToolError } from './errors.js';

/**
 * Stops waiting for code that may hang, such as a plugin's. `what` begins the error's sentence.
 * Not p-timeout, which captures a stack trace for each call: that was 7% of a cached read.
 */
export function within<T>(milliseconds: number, what: string, work: T | Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new ToolError('timeout', `${what} gave no answer within ${milliseconds / 1000} s.`));
    }, milliseconds);
    void Promise.resolve(work)
      .then(resolve, reject)
      .then(() => clearTimeout(timer));
  });
}
