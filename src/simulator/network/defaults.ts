import type { Fields } from '../../common/json.js';
import type { Row } from '../simulated-app.js';

/** Sets each field that `row` lacks. */
export function fillIn(row: Row, defaults: Fields): void {
  for (const [key, value] of Object.entries(defaults)) row[key] ??= structuredClone(value);
}
