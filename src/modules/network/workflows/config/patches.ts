import { mapValues, pickBy } from 'es-toolkit/object';
import { type Fields, fieldsIn, isFields, ToolError } from '../../../../index.js';
import { holdsSecret, isUnsetOrOff } from '../../../../internal.js';
import { formatted, patched } from '../../core/index.js';
import { type FileSection, keyAt } from './file-sections.js';

// Puts the fields that differ in the form in which a console takes them.

/** Single values in the spelling that the plain tools give them. */
export function typedAs({ section: { resource } }: FileSection, fields: Fields): Fields {
  const plain = pickBy(fields, (value) => typeof value === 'string');
  return { ...fields, ...formatted({ formats: resource.inputFormats }, plain) };
}

/** A console replaces a nested object whole, so one that changes brings its other fields along. */
export function withinRecord(record: Fields, changes: Fields, isNested = false): Fields {
  const fields = mapValues(changes, (value, field) =>
    isFields(value) ? withinRecord(fieldsIn(record[field]), value, true) : value,
  );
  return isNested ? patched(record, fields) : fields;
}

export function hasSecret({ section }: FileSection, fields: Fields, field: string): boolean {
  return holdsSecret(field, fields[field], section.resource.secrets);
}

/** A list is replaced whole, and an export has its entries without their secrets. */
export function refuseLostSecrets(file: FileSection, patch: Fields, record: Fields): void {
  for (const [field, value] of Object.entries(patch)) {
    if (!hasSecret(file, record, field) || isUnsetOrOff(value)) continue;
    if ([value].flat().every((item) => hasSecret(file, { [field]: item }, field))) continue;
    throw new ToolError(
      'invalid',
      `To change ${keyAt(file, field)}, give the secret of each of its entries too.`,
    );
  }
}
