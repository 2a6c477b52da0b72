import { AsyncLocalStorage } from 'node:async_hooks';

const background = new AsyncLocalStorage<true>();
let running = 0;

/** Runs work that no caller waits for. Under the cloud's rate limit, its reads come last. */
export async function inBackground<T>(work: () => Promise<T>): Promise<T> {
  running += 1;
  try {
    return await background.run(true, work);
  } finally {
    running -= 1;
    // While it is on, every promise in the process costs more.
    if (running === 0) background.disable();
  }
}

export function isInBackground(): boolean {
  return background.getStore() === true;
}
