import { isFields } from '../../common/json.js';

const MAX_LENGTH = 2000;
const MAX_FIELD_LENGTH = 400;

/**
 * A short text in place of a result's JSON, for clients that read the parsed form. It keeps what a
 * model must not miss: warnings, and the fields that say what was left out.
 */
export function summarise(value: unknown): string {
  const outline = isFields(value)
    ? Object.entries(value)
        .map(([key, field]) => `${key}: ${outlineOf(field)}`)
        .join(', ')
    : outlineOf(value);
  return `The full result is in structuredContent. ${outline}`.slice(0, MAX_LENGTH);
}

function outlineOf(value: unknown): string {
  if (Array.isArray(value) && typeof value[0] === 'string') {
    return `${value.length} (${value.join('; ').slice(0, MAX_FIELD_LENGTH)})`;
  }
  if (Array.isArray(value)) return value.length === 1 ? '1 record' : `${value.length} records`;
  if (isFields(value)) return `${Object.keys(value).length} fields`;
  return String(value).slice(0, MAX_FIELD_LENGTH);
}
