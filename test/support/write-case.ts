export type Run = (tool: string, args?: object) => Promise<any>;

/** One use of a writing tool, for the suite that previews, applies and undoes them all. */
export interface WriteCase {
  tool: string;
  /** Tells several cases of one tool apart. */
  title?: string;
  /** The arguments, or a function that prepares the console through other tools and returns them. */
  args: object | ((run: Run) => Promise<object>);
  /** The Network versions on which it works. On the others it must be refused without a write. */
  profiles?: (9 | 10 | 11)[];
  /** How many sites the console needs, if more than one. */
  sites?: number;
}
