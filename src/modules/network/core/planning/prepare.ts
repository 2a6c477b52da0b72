import { mapValues, omit, omitBy, pickBy } from 'es-toolkit/object';
import { isEqual } from 'es-toolkit/predicate';
import { usualValue } from '../../../../field-rules/index.js';
import { type Fields, ToolError, type WriteArgs } from '../../../../index.js';
import { didYouMean } from '../../../../internal.js';
import { withStoredFields } from '../collections/collection.js';
import { withResolvedLinks } from '../resources/references.js';
import {
  isBlank,
  redirections,
  type Resource,
  type Site,
  writable,
} from '../resources/resource.js';
import { type Format, object } from '../values/formats.js';
import {
  changedFields,
  checkFields,
  checkValues,
  respelled,
  unclearable,
  withStorableBlanks,
} from './console-rules.js';
import { isTypoOf, normalisePatch, withLookups } from './normalise-patch.js';

/** The arguments that the caller gave. Tool defaults spell "not given" as '' or null. */
export function given(fields: Fields): Fields {
  return omitBy(fields, isBlank);
}

/** A tool's own arguments that were given, where they are named as the record's fields are. */
export function fieldsOf(args: WriteArgs): Fields {
  return given(omit(args, ['controller', 'dry_run']));
}

export function formatted({ formats = {} }: Pick<Resource, 'formats'>, fields: Fields): Fields {
  return mapValues(fields, (value, field) => {
    const format = Object.hasOwn(formats, field) ? formats[field] : undefined;
    return format && !isBlank(value) ? format(value, field) : value;
  });
}

/** The format of an object with these fields. It leaves out blank ones, which consoles refuse. */
export function objectOf(formats: Resource['formats']): Format<Fields> {
  return (value, field) => formatted({ formats }, given(object(value, field)));
}

/** A caller's fields as the console needs them: usual spellings, ids for names, and adjusted. */
export async function prepare(
  site: Site,
  resource: Resource,
  asked: Fields,
  current?: Fields,
): Promise<Fields> {
  await resource.requires?.(site, 'write');
  const defined = pickBy(asked, (value) => value !== undefined && (!!current || value !== null));
  const meant = current
    ? withStoredFields(
        omit(current, resource.replacedWhole ?? []),
        normalisePatch(resource, defined, current),
      )
    : defined;
  const fields = await withLookups(site, resource, writable(resource, meant));
  if (current) checkPatch(resource, meant, fields, current);
  const formats = { ...resource.formats, ...resource.inputFormats };
  const spelled = respelled(resource, formatted({ formats }, fields));
  const resolved = await withResolvedLinks(site, resource, spelled);
  const adjusted = (await resource.adjust?.(resolved, current, site)) ?? resolved;
  const [moved] = redirections(resource, current ?? {}, adjusted);
  if (moved) {
    const reason = 'A stored secret is never sent to another server';
    throw new ToolError('invalid', `${reason}: give ${moved.secret} with the new ${moved.field}.`);
  }
  const changed = changedFields(adjusted, current);
  await checkFields(site, resource, changed);
  await checkValues(site, resource, changed);
  if (!current) return adjusted;
  const [stuck] = unclearable(resource, current, adjusted).filter(
    (field) => field in meant && !isBlank(current[field]),
  );
  if (stuck) {
    throw new ToolError('invalid', `The console cannot empty ${stuck}. Give it another value.`);
  }
  return withStorableBlanks(resource, current, adjusted);
}

function checkPatch(resource: Resource, asked: Fields, patch: Fields, current: Fields): void {
  const { noun, strict, summary, formats } = resource;
  const known = [...Object.keys({ ...current, ...formats }), ...summary];
  for (const [field, value] of Object.entries(asked)) {
    const held = current[field];
    const isUnknown =
      !known.includes(field) && (strict || known.some((name) => isTypoOf(field, name)));
    if (isUnknown || field.includes('.')) {
      const hint = didYouMean(
        field,
        known.filter((name) => !name.includes('.')),
      );
      throw new ToolError('invalid', `The ${noun} has no top-level field ${field}.${hint}`);
    }
    if (!(field in patch) && !isEqual(value, held)) {
      throw new ToolError('invalid', `The console assigns ${field}; it cannot be changed.`);
    }
    // Unsetting a flag that is on by default would switch it on.
    const mayBeUnset = value === null && usualValue(resource.at.rules?.get(field)) !== true;
    if (!mayBeUnset && typeof held === 'boolean' && typeof value !== 'boolean') {
      throw new ToolError('invalid', `${field} must be true or false.`);
    }
    if (value !== null && Array.isArray(held) && !Array.isArray(value)) {
      throw new ToolError('invalid', `${field} must be a list, which replaces the stored one.`);
    }
  }
  if (Object.keys(patch).length === 0) {
    throw new ToolError('invalid', `Give at least one field of the ${noun} to change.`);
  }
}
