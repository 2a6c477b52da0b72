import { type Fields, isFields, textOf, valueAt } from '../../../../index.js';
import { fold, isUnsetOrOff } from '../../../../internal.js';
import type { FileSection } from './file-sections.js';

/** What a record is called: its name, or its description or key where it has none. */
export function titleOf(file: FileSection, fields: Fields): string {
  return textOf(fields[file.identity(fields)[0] ?? '']);
}

export function identityOf(file: FileSection, entry: Fields): string {
  return JSON.stringify(file.identity(entry).map((path) => fold(textOf(valueAt(entry, path)))));
}

/** The same text for entries that state the same, however they order and type it. */
export function contentOf(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(contentOf).sort().join()}]`;
  if (!isFields(value)) return JSON.stringify(textOf(value));
  const set = Object.entries(value).filter(([, item]) => !isUnsetOrOff(item));
  return `{${set
    .map(([key, item]) => `${key}:${contentOf(item)}`)
    .sort()
    .join()}}`;
}
