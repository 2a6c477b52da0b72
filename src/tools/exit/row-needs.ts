export interface Range {
  readonly offset: number;
  readonly count: number;
}

/**
 * What one call needs of a list, so that its tool can ask the console for no more. A tool may ignore
 * all of it, since the host still filters, sorts and pages whatever it returns.
 */
export interface RowNeeds {
  /** The only fields that the call shows, tests or sorts by. Undefined if it may need any. */
  readonly fields?: readonly string[];
  /** For each field that `where` compares with `=`: the values as typed, of which a row must have one. */
  readonly values: ReadonlyMap<string, readonly string[]>;
  /** Set if the call only pages through the list. The tool may then return a `RowRange`. */
  readonly range?: Range;
}

export const WHOLE_LIST: RowNeeds = { values: new Map() };
