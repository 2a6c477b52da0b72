import { type Fields, fieldsIn, isFields } from '../../common/json.js';
import { pathTokensIn } from '../../common/secret-text.js';

/** The arguments that refer to a record or a place. A new `name` is free text, and is not one. */
const TARGET_FIELD = new RegExp(
  [
    '(^|_)(id|mac|ip|address|subnet|port|zone|network|client|device|door|doorbell|policy)(e?s)?$',
    '^(tool|action|controllers?|source|destination|src|fwd|targets|members|order|add|remove)$',
    '^(owner|root|section|filename|interface|wan_name|route_via|to_site|arm_profiles|automations)$',
  ].join('|'),
);
const MAX_LENGTH = 256;

/** Only the parts of masked arguments that say what the call was aimed at, each in its place. */
export function targetsIn(args: unknown): Fields {
  return fieldsIn(targetsUnder('', args));
}

function targetsUnder(name: string, value: unknown): unknown {
  if (Array.isArray(value)) {
    const items = value.map((item) => targetsUnder(name, item)).filter(isKept);
    return items.length > 0 ? items : undefined;
  }
  if (isFields(value)) {
    const entries = Object.entries(value)
      .map(([inner, item]) => [inner, targetsUnder(inner, item)])
      .filter(([, item]) => isKept(item));
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }
  const isPlain =
    typeof value !== 'string' || (value.length <= MAX_LENGTH && pathTokensIn(value).length === 0);
  return TARGET_FIELD.test(name) && isPlain ? value : undefined;
}

function isKept(value: unknown): boolean {
  return value !== undefined;
}
