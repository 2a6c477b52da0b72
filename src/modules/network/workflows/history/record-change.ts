import { omit, pick } from 'es-toolkit/object';
import type { Fields } from '../../../../index.js';
import type { OwnWrite } from '../../../../internal.js';
import { knownFields } from '../../../../field-rules/index.js';
import type { Action } from '../../core/index.js';
import { differences } from '../config/entries.js';
import type { FileSection } from '../config/file-sections.js';

/** Each section's records, by its name. A section that the site does not offer is missing. */
export type Lists = ReadonlyMap<string, readonly Fields[]>;

/** One record before and after, as the console held it, secrets included. It is stored sealed. */
export interface RecordChange {
  readonly section: string;
  readonly recordId: string;
  /** Missing for a record that was made. */
  readonly before?: Fields;
  /** Missing for a record that was deleted. */
  readonly after?: Fields;
  /** `before` and `after` are the order of a zone pair's policies, and `recordId` names the pair. */
  readonly isOrder?: boolean;
  /** Where a policy stood before. */
  readonly place?: Fields;
  /** Missing for a change that was made elsewhere. */
  readonly madeBy?: {
    readonly change_id: string;
    readonly controller: string;
    readonly tool: string;
    readonly client_id: string | null;
    readonly subject?: string;
    readonly time: string;
  };
}

export interface NotedChange extends RecordChange {
  /** When the note before was taken. The change was made after that. */
  readonly since: string;
  /** What the records that it refers to were called at the time, by section and id. */
  readonly names: Readonly<Record<string, string>>;
  /** Those whom the console's log names for this record. */
  readonly admins?: readonly string[];
  /** The time of the last of those log entries. */
  readonly loggedAt?: string;
}

export function madeBy({ change }: OwnWrite): RecordChange['madeBy'] {
  const { id, controller, tool, client_id, subject, finished_at } = change;
  const time = finished_at ?? '';
  return { change_id: id, controller, tool, client_id, subject: subject ?? undefined, time };
}

export function actionOf({ before, after }: RecordChange): Action {
  if (!before) return 'create';
  return after ? 'update' : 'delete';
}

/**
 * What a person sets on a record. The rest is ids, measurements, what the console derives, and
 * fields that this release does not know, any of which may move by itself.
 */
export function settingsIn(file: FileSection, record: Fields): Fields {
  const known = knownFields(file.fields, file.view?.(record) ?? record);
  return omit(known, file.section.ignored ?? []);
}

/** A field that is not set counts as having its usual value, which an upgrade may write out. */
export function changedFields(file: FileSection, before: Fields, after: Fields): string[] {
  const [was, now] = [before, after].map((record) => ({
    ...file.usual,
    ...settingsIn(file, record),
  }));
  return Object.keys(differences(file, now ?? {}, was ?? {}));
}

/** `record`, with these fields as `source` has them. */
export function withFieldsOf(record: Fields, source: Fields, fields: readonly string[]): Fields {
  return { ...omit(record, fields), ...pick(source, fields) };
}
