import { isDeepStrictEqual } from 'node:util';
import { differenceBy, union } from 'es-toolkit/array';
import {
  type Fields,
  fieldsIn,
  isFields,
  itemsIn,
  leavesOf,
  recordsIn,
  textOf,
} from '../../../common/json.js';
import {
  type FieldWords,
  isEmpty,
  isMask,
  listOf,
  own,
  type Path,
  UNNAMED,
} from './field-words.js';

/** What happens to one field. */
export interface Clause {
  /** It says what the whole step is for, as "Turn off" does. */
  readonly leads: boolean;
  /** Without a subject, it says "it" and "its". */
  about(subject?: string): string;
}

interface FieldChange {
  readonly path: Path;
  readonly before?: unknown;
  readonly after?: unknown;
  /** It changes in a way that the redacted diff does not show. */
  readonly isHidden?: boolean;
}

const SAYS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  enabled: { true: 'Turn on {it}', false: 'Turn off {it}' },
  name: { '*': 'Rename {it} to {to}' },
};

/** One clause for each field of an update's diff, the leading ones first. */
export function clausesOf(diff: Fields, words: FieldWords): Clause[] {
  const all = Object.entries(diff).flatMap(([field, change]): FieldChange[] => {
    const found = isFields(change) ? changesIn([field], change.before, change.after, words) : [];
    return found.length > 0 ? found : [{ path: [field], isHidden: true }];
  });
  const telling = all.filter(
    ({ path, before, after, isHidden }) =>
      !words.isLeftOut(path, before, after) && (isHidden || !isEmpty(before) || !isEmpty(after)),
  );
  return (telling.length > 0 ? telling : all)
    .map((change) => clauseOf(change, words))
    .toSorted((a, b) => Number(b.leads) - Number(a.leads));
}

function changesIn(path: Path, before: unknown, after: unknown, words: FieldWords): FieldChange[] {
  // Two secrets look alike once they are masked.
  if (isMask(after)) return [{ path, after }];
  const isSame = isDeepStrictEqual(before, after);
  if (isSame && !leavesOf(after).some(isMask)) return [];
  const hasParts = (isFields(before) || isFields(after)) && !words.of(path).format;
  const inParts = (old: Fields, next: Fields): FieldChange[] =>
    union(Object.keys(old), Object.keys(next))
      .filter((field) => !isEmpty(old[field]) || !isEmpty(next[field]))
      .flatMap((field) => changesIn([...path, field], old[field], next[field], words));
  if (hasParts) return inParts(fieldsIn(before), fieldsIn(after));
  const [old, next] = [recordsIn(before), recordsIn(after)];
  if (isEditedInPlace(old, next) && !words.of(path).format) {
    return next.flatMap((entry, index) =>
      changesIn(next.length > 1 ? [...path, `entry ${index + 1}`] : path, old[index], entry, words),
    );
  }
  if (isSame) return [{ path, isHidden: true }];
  // What a format leaves out may be all that changes.
  const readsAlike = words.value(path, before) === words.value(path, after);
  if (readsAlike && isFields(before) && isFields(after)) return inParts(before, after);
  return [{ path, before, after }];
}

/** Entries with several settings are compared one by one. Smaller ones are mere references. */
function isEditedInPlace(old: readonly Fields[], next: readonly Fields[]): boolean {
  const hasSettings = (entry: Fields): boolean => Object.keys(entry).length > 2;
  return old.length > 0 && old.length === next.length && [...old, ...next].every(hasSettings);
}

function clauseOf(change: FieldChange, words: FieldWords): Clause {
  const { path, before, after } = change;
  const [from, to] = [words.value(path, before), words.value(path, after)];
  const template = change.isHidden ? undefined : templateFor(change, words);
  if (template) {
    const about = (it = 'it'): string =>
      template.replace(
        /\{(it|from|to)\}/g,
        (_, key: 'it' | 'from' | 'to') => ({ it, from, to })[key],
      );
    return {
      leads: path[0] !== 'name',
      about: (subject) => about(subject).replace(/^Turn (on|off) it$/, 'Turn it $1'),
    };
  }
  const label = words.label(path);
  const about = (subject?: string): string => {
    const field = subject ? `the ${label} of ${subject}` : `its ${label}`;
    if (change.isHidden) return `Change ${field}`;
    if (isMask(after)) return `Set ${field} to a hidden value`;
    if (typeof after === 'boolean')
      return `Turn ${after ? 'on' : 'off'} ${label}${subject ? ` for ${subject}` : ''}`;
    if (isEmpty(after) && typeof before === 'boolean')
      return `Put ${field} back to its default (until now ${from})`;
    if (isEmpty(after))
      return isEmpty(before) || from.includes(UNNAMED)
        ? `Clear ${field}`
        : `Clear ${field} (until now ${from})`;
    if (isEmpty(before)) return `Set ${field} to ${to}`;
    if (Array.isArray(after) && !words.of(path).format) return listClause(change, field, words);
    return from === to ? `Change ${field}` : `Change ${field} from ${from} to ${to}`;
  };
  return { leads: false, about };
}

function templateFor({ path, before, after }: FieldChange, words: FieldWords): string | undefined {
  const says = words.of(path).says ?? own(SAYS, path.join('.'));
  const keyOf = (value: unknown): string => (isEmpty(value) ? 'none' : textOf(value));
  const general = isEmpty(before) || isEmpty(after) ? undefined : own(says, '*');
  return own(says, keyOf(after)) ?? own(says, `from:${keyOf(before)}`) ?? general;
}

function listClause(
  { path, before, after }: FieldChange,
  field: string,
  words: FieldWords,
): string {
  const only = (these: unknown, those: unknown): string =>
    listOf(
      differenceBy(itemsIn(these), itemsIn(those), (item) => JSON.stringify(item)).map((item) =>
        words.value(path, item),
      ),
    );
  const [added, removed] = [only(after, before), only(before, after)];
  if (added && removed) return `Replace ${removed} with ${added} in ${field}`;
  if (added) return `Add ${added} to ${field}`;
  if (removed) return `Remove ${removed} from ${field}`;
  return `Put ${field} in the order ${words.value(path, after)}`;
}
