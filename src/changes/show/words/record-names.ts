import { type Fields, isFields, textOf } from '../../../common/json.js';
import { USUAL_MAC } from '../../../common/mac.js';

const ID = /^(?:[\da-f]{24}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|<(?:id|new .*|dry-run-.*)>)$/i;
const KEY_FIELDS = ['_id', 'id', 'legacy_id', 'external_id', 'unique_id', 'mac'];
/** `desc` is a site's display name. */
const NAME_FIELDS = [
  'desc',
  'name',
  'full_name',
  'fullName',
  'hostname',
  'alias',
  'label',
  'description',
];
/** No site has this many devices or cameras. */
const MANY = 2_000;

/** A console's id, or the placeholder for one. It tells a person nothing. */
export function isId(text: string): boolean {
  return ID.test(text);
}

export function isMac(text: string): boolean {
  return USUAL_MAC.test(text);
}

export function nameIn(record: Fields | undefined): string | undefined {
  return NAME_FIELDS.map((field) => textOf(record?.[field])).find(Boolean);
}

/** The records in these replies that have one of the ids or MACs, in one pass. */
export function findRecords(
  replies: readonly unknown[],
  keys: ReadonlySet<string>,
): Map<string, Fields> {
  const found = new Map<string, Fields>();
  const wantsMac = [...keys].some(isMac);
  const visit = (value: unknown): void => {
    if (Array.isArray(value))
      return wantsMac || !isClientList(value) ? value.forEach(visit) : undefined;
    if (!isFields(value)) return;
    let isRecord = false;
    for (const field of KEY_FIELDS) {
      const key = value[field];
      if (typeof key !== 'string') continue;
      isRecord = true;
      // Several lists may have a record, each with other fields.
      if (keys.has(key)) found.set(key, { ...value, ...found.get(key) });
    }
    if (!isRecord) Object.values(value).forEach(visit);
  };
  if (keys.size > 0) visit(replies);
  return found;
}

/** Clients are referred to by MAC alone, and their list is the one that is slow to search. */
function isClientList(rows: readonly unknown[]): boolean {
  return rows.length > MANY && isFields(rows[0]) && 'mac' in rows[0];
}
