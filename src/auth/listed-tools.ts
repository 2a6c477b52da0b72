import type { Caller, Effect } from './caller.js';

export interface ListedName {
  readonly name: string;
  readonly effect: Effect;
  /** Absent for a tool that all modules share, such as `undo_change`. */
  readonly module?: string;
}

/** What a caller would find in its listing. Provided by the layer that holds the catalogue. */
export abstract class ListedTools {
  abstract of(caller: Caller): readonly ListedName[];
}
