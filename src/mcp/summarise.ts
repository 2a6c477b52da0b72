import { isFields } from '../common/json.js';

const MAX_LENGTH = 2000;
const MAX_FIELD_LENGTH = 200;

/** A short text in place of a result's JSON, for clients that read the parsed form. */
export function summarise(value: unknown): string {
  const outline = isFields(value)
    ? Object.entries(value)
        .map(([key, field]) => `${key}: ${outlineOf(field)}`)
        .join(', ')
    : outlineOf(value);
  return `The full result is in structuredContent. ${outline}`.slice(0, MAX_LENGTH);
}

function outlineOf(value: unknown): string {
  if (Array.isArray(value)) return value.length === 1 ? '1 record' : `${value.length} records`;
  if (isFields(value)) return `${Object.keys(value).length} fields`;
  return String(value).slice(0, MAX_FIELD_LENGTH);
}
