import { omit, pick } from 'es-toolkit/object';
import type { Impact, Step } from '../changes/change.js';
import type { Equality } from '../common/equality.js';
import { type Fields, textOf } from '../common/json.js';
import { fold } from '../tools/find-record.js';
import type { ConsoleReader, ConsoleWriter } from '../unifi/console.js';

export type Action = 'create' | 'update' | 'delete';

/**
 * Where records are read and written. Give `list` or `read`, and the writes that exist. Each write
 * sends one request. The step comes last, for whatever its `context` adds to the id.
 */
export interface Collection<Reader = ConsoleReader, Writer = ConsoleWriter> {
  /** The fields that hold an id, the main one first. */
  readonly ids: readonly [string, ...string[]];
  /** Further fields that the console assigns. */
  readonly assigned?: readonly string[];
  /** An update merges nested objects instead of replacing them. */
  readonly mergesNested?: boolean;
  /**
   * With `create`, it also finds the record of a lost reply and keeps an undo from making a second.
   * Never change an array that it has returned: it is indexed once.
   */
  readonly list?: (unifi: Reader, step: Step) => Promise<Fields[]>;
  /** Where the API serves one record. Otherwise it is picked from the list. */
  readonly read?: (unifi: Reader, id: string, step: Step) => Promise<Fields | null | undefined>;
  /** Resolves to the new id, or to '' if the console did not say. */
  readonly create?: (unifi: Writer, fields: Fields, step: Step) => Promise<string>;
  /** `current` is fresh. A null in the patch unsets that field. */
  readonly update?: (unifi: Writer, current: Fields, patch: Fields, step: Step) => Promise<unknown>;
  readonly remove?: (unifi: Writer, current: Fields, step: Step) => Promise<unknown>;
}

/** One sort of record, described once for its tools, previews, verification and undo. */
export interface RecordDescription<Reader = never, Writer = never> extends Equality {
  /** Stored changes name it. */
  readonly type: string;
  /** How sentences call a record, such as `port forward`. */
  readonly noun: string;
  readonly at: Collection<Reader, Writer>;
  /** The plain tool that each action equals. Scopes and approval rules hold a step against it. */
  readonly tools: Partial<Record<Action, string>>;
  /** For records that have tools of their own, whose denials and approval rules must hold here too. */
  readonly toolsOf?: (record: Fields) => RecordDescription['tools'] | undefined;
  /** Defaults to the `name` field, else `description`. */
  readonly nameOf?: (record: Fields) => string;
  /** What tells one record from another without an id. Defaults to its name, in any letter case. */
  readonly identityOf?: (record: Fields) => string;
  /** Fields that the console fills in, such as counters: never sent, compared or restored. */
  readonly readOnly?: readonly string[];
  /** Its records also hold measurements, such as uptime. Only these fields are settings. */
  readonly settings?: readonly string[];
  /** Fields to mask that their names do not give away. */
  readonly secrets?: readonly string[];
  /** Fields that the console takes but never shows again. */
  readonly writeOnly?: readonly string[];
  /** Why an action cannot be undone. */
  readonly irreversible?: Partial<Record<Action, string>>;
}

/** A description that needs no handler of its own: list it in `provideResources`. */
export interface Resource extends RecordDescription<ConsoleReader, ConsoleWriter> {
  /** The `kind` of its steps, such as `ups.outlet`. Stored changes name it, with `type`. */
  readonly kind: string;
  /** Runs for each preview and before each write, undos too. Throws to refuse the step. */
  readonly assess?: (step: Step, unifi: ConsoleReader) => Promise<Impact>;
}

export function idOf({ at }: RecordDescription, record: Fields): string {
  return textOf(record[at.ids[0]]);
}

export function nameOf(resource: RecordDescription, record: Fields): string {
  return resource.nameOf?.(record) ?? textOf(record.name ?? record.description);
}

export function identityOf(resource: RecordDescription, record: Fields): string {
  return resource.identityOf?.(record) ?? fold(nameOf(resource, record));
}

/** The record less what the console assigns: all that it takes to make it again. */
export function writable({ at, readOnly = [] }: RecordDescription, record: Fields): Fields {
  return omit(record, [...at.ids, ...(at.assigned ?? []), ...readOnly]);
}

/** What a person sets on a record, without the console's ids and measurements. */
export function settingsOf(
  resource: RecordDescription,
  record: Fields,
  written: Fields = {},
): Fields {
  const { settings } = resource;
  return settings
    ? pick(record, [...settings, ...Object.keys(written)])
    : writable(resource, record);
}
