import type { Fields } from '../../common/json.js';
import type { ConsoleApp } from '../../unifi/console.js';

/** What a step that is only planned will do to one record in the console's replies. */
export interface Projection {
  /** Without it, the replies of every application are looked through. */
  readonly app?: ConsoleApp;
  /** The field that holds `id` in replies. Leave it out for a reply at `only` that has no id. */
  readonly field?: string;
  readonly id: string;
  /** The record as it will be, or undefined if it will be gone. */
  readonly edit: (record: Fields) => Fields | undefined;
  /** A record that is not there yet, and the ends of the paths that will list it. */
  readonly made?: { readonly record: Fields; readonly lists: readonly string[] };
  /** Only paths at or under these show it. Give them if other records may have the same id. */
  readonly only?: readonly string[];
}
