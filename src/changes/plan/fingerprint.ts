import { isDeepStrictEqual } from 'node:util';
import { union } from 'es-toolkit/array';
import { omitBy } from 'es-toolkit/object';
import { isSameValue, isUnset } from '../../common/equality.js';
import type { Fields } from '../../common/json.js';
import { redact } from '../../common/redact.js';
import { firstOf } from '../../common/text/some-of.js';

/**
 * A record that a plan rests on, as it was read. It keeps the values and not a hash of them, so that
 * a refusal can say what changed. It may hold secrets, so it is stored sealed.
 */
export interface Fingerprint {
  readonly type: string;
  readonly id: string;
  readonly name: string;
  /** Its settings: no counters, and nothing else that moves by itself. */
  readonly fields: Fields;
  readonly secrets?: readonly string[];
  /** The tool that lists it. A refusal does not name it to a requester who is denied that tool. */
  readonly listTool?: string;
}

const MEASUREMENT = /^(last_?(?!name)|up_?time$|up_?since$|updated?_?(at|time)$|stats?$|hits$)/i;
const MAX_SHOWN_FIELDS = 10;
const MAX_SHOWN_LENGTH = 80;

export function keyOf({ type, id }: Pick<Fingerprint, 'type' | 'id'>): string {
  return `${type} ${id}`;
}

/** Leaves out the fields that their names show to be counters or times of last activity. */
export function withoutMeasurements(record: Fields): Fields {
  return omitBy(record, (_, field) => MEASUREMENT.test(field));
}

export function changedFields(then: Fields, now: Fields): string[] {
  const fields = union(Object.keys(then), Object.keys(now));
  return fields.filter((field) => !isSameValue(then[field], now[field]));
}

/** Such as `fwd_port is now "445", x_passphrase changed`. Secrets and long values are not shown. */
export function describeFields(
  fields: readonly string[],
  record: Fields,
  secrets?: readonly string[],
): string {
  const described = fields.map((field) => {
    const value = { [field]: record[field] };
    if (!isDeepStrictEqual(redact(value, { secrets }), value)) return `${field} changed`;
    const text = isUnset(record[field]) ? 'unset' : JSON.stringify(record[field]);
    return text.length > MAX_SHOWN_LENGTH ? `${field} changed` : `${field} is now ${text}`;
  });
  return firstOf(described, MAX_SHOWN_FIELDS).join(', ');
}
