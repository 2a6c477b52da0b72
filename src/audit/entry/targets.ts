import { type Fields, fieldsIn, isFields, leavesOf } from '../../common/json.js';
import { AUDIT_MASK } from '../../common/redact.js';
import { pathTokensIn } from '../../common/secret-text.js';

/** The arguments that refer to a record or a place. A new `name` is free text, and is not one. */
const TARGET_FIELD = new RegExp(
  [
    '(^|_)(id|mac|ip|address|subnet|port|zone|network|client|device|door|doorbell|policy)(e?s)?$',
    '^(tool|action|controllers?|source|destination|src|fwd|targets|members|order|add|remove)$',
    '^(owner|root|section|filename|interface|wan_name|route_via|to_site|arm_profiles|automations)$',
  ].join('|'),
);
/** People know these records by their secret, such as a voucher's code, and send it for the id. */
const KNOWN_BY_SECRET = /(^|_)(voucher|credential|card|pin|code|key|trigger|preview)s?(_ids?)?$/;
const MAX_LENGTH = 256;

type Keeps = (name: string, value: unknown) => boolean;

export function isKnownBySecret(name: string): boolean {
  return KNOWN_BY_SECRET.test(name);
}

/** Only the parts of masked arguments that say what the call was aimed at, each in its place. */
export function targetsIn(args: unknown): Fields {
  const isTarget: Keeps = (name, value) =>
    TARGET_FIELD.test(name) && !isKnownBySecret(name) && isPlain(value);
  return fieldsIn(partsOf('', args, isTarget));
}

/** The ids that may be a voucher's code, a PIN or the like. */
export function doubtfulIdsIn(args: unknown): string[] {
  return leavesOf(partsOf('', args, (name) => /_ids?$/.test(name) && isKnownBySecret(name)) ?? []);
}

function partsOf(name: string, value: unknown, keeps: Keeps): unknown {
  if (Array.isArray(value)) {
    const items = value.map((item) => partsOf(name, item, keeps)).filter(isKept);
    return items.length > 0 ? items : undefined;
  }
  if (isFields(value)) {
    const entries = Object.entries(value)
      .map(([inner, item]) => [inner, partsOf(inner, item, keeps)])
      .filter(([, item]) => isKept(item));
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }
  return keeps(name, value) ? value : undefined;
}

/** Not so a document or an address that had a secret, which the rest of it may repeat. */
function isPlain(value: unknown): boolean {
  if (typeof value !== 'string') return true;
  if (value.length > MAX_LENGTH || pathTokensIn(value).length > 0) return false;
  return !value.includes(AUDIT_MASK);
}

function isKept(value: unknown): boolean {
  return value !== undefined;
}
