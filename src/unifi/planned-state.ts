import { CallScope } from '../common/async/call-scope.js';

/** A `ConsoleReader`. That type's file asks `isPlanning`, so this one cannot import it. */
interface Reader {
  readonly controller: { readonly name: string };
}

const planned = new CallScope<Reader>();

/** Runs `work` with `reader` in the place of its controller's own, for every module that asks. */
export function withPlannedState<T>(reader: Reader, work: () => Promise<T>): Promise<T> {
  return planned.run(reader, work);
}

/** The reader, or the one that `withPlannedState` has put in its place. */
export function asPlanned<T extends Reader>(real: T): T {
  const reader = planned.current;
  return reader?.controller.name === real.controller.name ? (reader as T) : real;
}

export function isPlanning(): boolean {
  return planned.current !== undefined;
}
