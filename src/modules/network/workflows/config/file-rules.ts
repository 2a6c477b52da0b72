import { omit } from 'es-toolkit/object';
import { type Fields } from '../../../../index.js';
import { type Site } from '../../core/index.js';
import type { VlanSettings } from '../../networks/vlans/vlan-settings.js';

/** The name of a section's record that comes with the console. */
export type BuiltInName = (section: string) => string | undefined;

/**
 * What a section needs to be written in a file, beyond its description. All of these use the
 * console's field names, with names in place of ids.
 */
export interface FileRules {
  /** The paths that tell one record from another. The first is its name. Defaults to `name`. */
  readonly identity?: (entry: Fields) => readonly string[];
  /**
   * Fields that no two records share. With `prune`, a record that holds one is renamed: it could not
   * be deleted while in use, nor its successor made beside it.
   */
  readonly successorBy?: readonly string[];
  /** The fields that an export sorts by, before the identity. */
  readonly sortBy?: readonly string[];
  /** The only fields that a file has. Defaults to those of the field rules. */
  readonly only?: readonly string[];
  /** Fields that mean nothing on another site, or that the console derives. */
  readonly hidden?: readonly string[];
  /** Fields with no default. An export always states them, and `prune` leaves them if a file does not. */
  readonly kept?: readonly string[];
  /** References that the description does not list, each with the section that it leads to. */
  readonly refs?: Readonly<Record<string, string | ((entry: Fields) => string | undefined)>>;
  /** The file's key for a field, where it is not the usual one. */
  readonly keys?: Readonly<Record<string, string>>;
  /** A record as it behaves, where the console leaves out what the defaults would fill in. */
  readonly view?: (record: Fields) => Fields;
  /** An entry as it was typed, in the form that an export has. */
  readonly respell?: (entry: Fields) => Fields;
  /** What a left-out field means, beyond the field rules' usual values. A new record is sent these. */
  readonly defaults?: (entry: Fields, builtIn: BuiltInName) => Fields;
  /** Adds the switches that follow from an entry's other fields. An export leaves out `implied`. */
  readonly complete?: (entry: Fields) => Fields;
  readonly implied?: readonly string[];
  /** The secret, or the list with secrets, that a new record needs and does not have. */
  readonly lacks?: (entry: Fields) => string | undefined;
  /** What a new record gets where the entry is silent. `fields` has ids. */
  readonly forNew?: (fields: Fields, site: Site, vlans: VlanSettings) => Fields | Promise<Fields>;
}

export const ON = { enabled: true };

export const by =
  (...paths: string[]): (() => string[]) =>
  () =>
    paths;

/** The switches that say whether the console or the user chooses other fields. */
export function withoutPreferences(fields: Fields): Fields {
  return omit(
    fields,
    Object.keys(fields).filter((field) => field.endsWith('_preference')),
  );
}
