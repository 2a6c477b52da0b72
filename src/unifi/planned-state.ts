import { AsyncLocalStorage } from 'node:async_hooks';

/** A `ConsoleReader`. That type's file asks `isPlanning`, so this one cannot import it. */
interface Reader {
  readonly controller: { readonly name: string };
}

const current = new AsyncLocalStorage<{ reader?: Reader }>();
let running = 0;

/** Runs `work` with `reader` in the place of its controller's own, for every module that asks. */
export async function withPlannedState<T>(reader: Reader, work: () => Promise<T>): Promise<T> {
  const state: { reader?: Reader } = { reader };
  running += 1;
  try {
    return await current.run(state, work);
  } finally {
    // A timer or socket that the work began keeps this context, and must see the real console.
    state.reader = undefined;
    running -= 1;
    // While it is on, every promise in the process costs more.
    if (running === 0) current.disable();
  }
}

/** The reader, or the one that `withPlannedState` has put in its place. */
export function asPlanned<T extends Reader>(real: T): T {
  const reader = current.getStore()?.reader;
  return reader?.controller.name === real.controller.name ? (reader as T) : real;
}

export function isPlanning(): boolean {
  return current.getStore()?.reader !== undefined;
}
