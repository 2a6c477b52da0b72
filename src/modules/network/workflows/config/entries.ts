import { union } from 'es-toolkit/array';
import { mapValues, omit, omitBy, pick, pickBy } from 'es-toolkit/object';
import { attempt } from 'es-toolkit/util';
import { type Fields, fieldsIn, isFields } from '../../../../index.js';
import { isSameValue, isUnsetOrOff } from '../../../../internal.js';
import { equalityOf, isBlank, mapAt } from '../../core/index.js';
import { completeSchedule } from '../../firewall/schedule.js';
import type { BuiltInName } from './file-rules.js';
import { type FileSection, settingKeyOf, targetAt } from './file-sections.js';

// An entry is a record as a file states it: names for ids, and no field that has its default.

/** An entry with all that it leaves to the defaults, less what the console does by itself. */
export function completed(file: FileSection, entry: Fields, builtIn: BuiltInName): Fields {
  const stated = omitBy(entry, (value) => value === null);
  const defaults = omitBy(file.defaults?.(stated, builtIn) ?? {}, (value) => value === undefined);
  // Times without a mode would get the default, under which the console does not read them.
  const lacksMode = isFields(stated.schedule) && !stated.schedule.mode;
  if (lacksMode) completeSchedule('schedule', fieldsIn(stated.schedule), {});
  return merged(defaults, file.complete?.(stated) ?? stated);
}

/** As `completed`, with every field that has a usual value: the form in which entries compare. */
export function effective(file: FileSection, entry: Fields, builtIn: BuiltInName): Fields {
  return { ...file.usual, ...completed(file, entry, builtIn) };
}

/** The shortest entry that means these fields. */
export function shortEntry(file: FileSection, fields: Fields, builtIn: BuiltInName): Fields {
  const defaults = { ...file.usual, ...file.defaults?.(fields, builtIn) };
  const whole = merged(defaults, fields);
  const always = [...file.kept, ...file.identity(fields)];
  // A list or a setting that was emptied, such as a subnet that guests may now reach, is stated as empty.
  const stated = pickBy(
    pick(fields, always),
    (value) => !isBlank(value) || Array.isArray(value) || !!settingKeyOf(file),
  );
  let entry = merged(
    mapValues(stated, (value) => (isFields(value) ? {} : value)),
    withoutKeys(differences(file, whole, defaults), file.implied ?? []),
  );
  // What one stated field implies for another may not hold for this record.
  for (let round = 0; round < 3; round += 1) {
    const [, meant] = attempt(() => effective(file, entry, builtIn));
    const nested = pickBy(pick(whole, Object.keys(entry)), isFields);
    // A part that no tool would take is stated whole, and then it needs no completing.
    const next = merged(entry, meant ? differences(file, whole, meant) : nested);
    if (JSON.stringify(next) === JSON.stringify(entry)) break;
    entry = next;
  }
  return entry;
}

/** The fields that must be written to turn `held` into `wanted`, at any depth. */
export function differences(file: FileSection, wanted: Fields, held: Fields): Fields {
  const equality = equalityOf(file.section.resource);
  const differing = union(Object.keys(wanted), Object.keys(held)).flatMap(
    (field): [string, unknown][] => {
      const [value, was] = [wanted[field], held[field]];
      const isExact = file.section.exact?.includes(field);
      if (isExact ? (value ?? null) === (was ?? null) : isSameValue(value, was, equality))
        return [];
      if (!isFields(value)) return [[field, value ?? emptyLike(was)]];
      const inner = differences(file, value, fieldsIn(was));
      return Object.keys(inner).length > 0 ? [[field, inner]] : [];
    },
  );
  return Object.fromEntries(differing);
}

function emptyLike(value: unknown): unknown {
  if (Array.isArray(value)) return [];
  return typeof value === 'boolean' ? false : null;
}

/** `over` on top of `under`, through objects. Lists are replaced. */
export function merged(under: Fields, over: Fields): Fields {
  const nested = mapValues(over, (value, field) =>
    isFields(value) && isFields(under[field]) ? merged(under[field], value) : value,
  );
  return { ...under, ...nested };
}

function withoutKeys(fields: Fields, keys: readonly string[]): Fields {
  if (keys.length === 0) return fields;
  return mapValues(omit(fields, keys), (value) =>
    isFields(value) ? withoutKeys(value, keys) : value,
  );
}

/** A copy with each reference passed through `replace`, which may drop an item of a list. */
export function mapReferences(
  file: FileSection,
  fields: Fields,
  replace: (target: string, value: string, path: string) => string | undefined,
  entry: Fields = fields,
): Fields {
  return Object.keys(file.refs).reduce((whole, path) => {
    const target = targetAt(file, path, entry);
    const [top = ''] = path.split('.');
    if (!target || isUnsetOrOff(whole[top])) return whole;
    const mapped = mapAt(whole, path, (value) =>
      typeof value === 'string' && value !== '' ? replace(target, value, path) : value,
    );
    const list = mapped[path];
    return Array.isArray(list) ? { ...mapped, [path]: list.filter(Boolean) } : mapped;
  }, fields);
}
