import { mapValues, omitBy } from 'es-toolkit/object';
import { usualValue } from '../../../../field-rules/index.js';
import { type Fields, isFields } from '../../../../index.js';
import {
  holdsMask,
  holdsSecret,
  isSameValue,
  isSecretKey,
  isUnsetOrOff,
  redact,
  secretsIn,
} from '../../../../internal.js';
import { equalityOf, redirections } from '../../core/index.js';
import { isStandIn } from '../../wifi/wlans/stand-in.js';
import type { Section } from './sections.js';

/** What to write, and the fields that differ but stay as they are. */
export interface Difference {
  readonly fields: Fields;
  readonly left: readonly string[];
  /** The record is switched off, because it needs a secret that the backup does not hold. */
  readonly lacksSecret: boolean;
  /** For a new order of policies, which is in `fields.order`, the one that it replaces. */
  readonly formerOrder?: unknown[];
}

export function fieldsToCreate({ resource: { secrets } }: Section, saved: Fields): Difference {
  const left = Object.keys(saved).filter((field) => holdsMask({ [field]: saved[field] }, secrets));
  const lacksSecret = secretsIn(saved, secrets).some((text) => holdsMask({ secret: text }));
  const fields = withoutMasks(saved, secrets);
  return {
    fields: lacksSecret && 'enabled' in saved ? { ...fields, enabled: false } : fields,
    left,
    lacksSecret,
  };
}

/**
 * With `unsets`, a field that the saved record lacks is cleared. That is safe only on the firmware
 * that the backup is from, since an upgrade adds fields that the console then needs.
 */
export function fieldsToUpdate(
  { resource, separate = [], kept = [], exact = [] }: Section,
  saved: Fields,
  current: Fields,
  unsets: boolean,
): Difference {
  const { secrets } = resource;
  const isSame = (one: unknown, other: unknown): boolean =>
    isSameValue(one, other, equalityOf(resource));
  // A settings section starts switched off, and any other record switched on.
  const isOnByDefault = (field: string): boolean =>
    (field === 'enabled' && !!resource.section) ||
    usualValue(resource.at.rules?.get(field)) === true;
  const patch = new Map<string, unknown>();
  const left: string[] = [];
  let lacksSecret = false;
  for (const [field, held] of Object.entries({
    ...mapValues(saved, () => undefined),
    ...current,
  })) {
    if (separate.includes(field)) continue;
    const wanted = saved[field];
    if (holdsMask({ [field]: wanted }, secrets)) {
      if (isSecretKey(field, secrets)) lacksSecret ||= isUnsetOrOff(held) || isStandIn(held);
      else if (!isSame(redact(wanted, { secrets }), redact(held, { secrets }))) left.push(field);
    } else if (holdsSecret(field, wanted, secrets)) {
      // Written even if it is the same, or a dry run would tell whether a guess is right.
      patch.set(field, wanted);
    } else if (wanted === undefined) {
      if (kept.includes(field)) continue;
      if (isUnsetOrOff(held) || holdsSecret(field, held, secrets)) continue;
      if (unsets && field !== 'enabled') patch.set(field, null);
      else left.push(field);
    } else if (exact.includes(field)) {
      if (wanted !== (held ?? null)) patch.set(field, wanted);
    } else if (isOnByDefault(field) ? wanted !== (held ?? true) : !isSame(wanted, held)) {
      patch.set(field, wanted);
    }
  }
  for (const { field } of redirections(resource, current, Object.fromEntries(patch))) {
    patch.delete(field);
    left.push(field);
  }
  if (lacksSecret && current.enabled === false) patch.delete('enabled');
  else if (lacksSecret && 'enabled' in saved) patch.set('enabled', false);
  return { fields: Object.fromEntries(patch), left, lacksSecret };
}

function withoutMasks(fields: Fields, secrets?: readonly string[]): Fields {
  const inside = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(inside);
    return isFields(value) ? withoutMasks(value, secrets) : value;
  };
  return omitBy(mapValues(fields, inside), (value, field) =>
    holdsMask({ [field]: value }, secrets),
  );
}
