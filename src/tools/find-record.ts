import { ToolError } from '../common/errors.js';
import { type Fields, textOf } from '../common/json.js';
import { didYouMean } from '../common/text/suggest.js';

const MAX_HINTS = 5;
const NOT_ASCII = /[^ -~]/;

interface RecordLookup<T> {
  /** How errors call the record, such as `port forward`. */
  readonly noun: string;
  /** The fields that hold an id; the first is the one that errors show. */
  readonly ids: readonly string[];
  /** Defaults to the `name` field. */
  readonly nameOf?: (record: T) => string;
  /** What else people call a record, such as its address. These count only where no name fits. */
  readonly otherNames?: (record: T) => readonly unknown[];
}

/** A name as it is compared. */
export function fold(text: string): string {
  const trimmed = text.trim();
  // Most names are ASCII, and `normalize` is slow to find that out.
  return (NOT_ASCII.test(trimmed) ? trimmed.normalize('NFKC') : trimmed).toLowerCase();
}

/** As `fold`, and `yard-camera`, `yard_camera` and `Yard Camera` are alike. */
export const foldWords = (text: string): string => fold(text).replace(/[\s_/-]+/g, ' ');

/** The record with this id or, failing that, this unique name. The closest spelling wins. */
export function findRecord<T extends Fields>(
  records: readonly T[],
  reference: string,
  { noun, ids, nameOf = (record) => textOf(record.name), otherNames }: RecordLookup<T>,
): T {
  const wanted = fold(reference);
  if (wanted === '') throw new ToolError('invalid', `Give the id or name of the ${noun}.`);

  const byId = records.find((record) => ids.some((id) => fold(textOf(record[id])) === wanted));
  const named = (
    form: typeof fold,
    namesOf: (record: T) => readonly unknown[],
  ): T[] | undefined => {
    const typed = form(reference);
    const found = records.filter((each) =>
      namesOf(each).some((name) => form(textOf(name)) === typed),
    );
    return found.length > 0 ? found : undefined;
  };
  const others = (record: T): readonly unknown[] => otherNames?.(record) ?? [];
  const matches =
    (byId && [byId]) ??
    named(fold, (record) => [nameOf(record)]) ??
    named(fold, others) ??
    named(foldWords, (record) => [nameOf(record), ...others(record)]) ??
    [];
  const [match] = matches;
  if (!match) {
    const hint = hintFor(reference.trim(), records.map(nameOf).filter(Boolean));
    throw new ToolError('not_found', `No ${noun} has the id or name '${reference}'.${hint}`);
  }
  if (matches.length > 1) {
    const candidates = matches
      .slice(0, 20)
      .map((record) => ids.map((id) => record[id]).find(Boolean));
    const message = `The name '${reference}' fits ${matches.length} records. Give the ${noun}'s id`;
    throw new ToolError('invalid', `${message}: ${candidates.map(textOf).join(', ')}.`);
  }
  return match;
}

/** A part of a name is never taken for the name, since a change could hit the wrong record. */
function hintFor(typed: string, names: readonly string[]): string {
  const part = foldWords(typed);
  const longer = names.filter((name) => part.length > 2 && foldWords(name).includes(part));
  if (longer.length === 0) return didYouMean(typed, names);
  return ` Did you mean '${longer.slice(0, MAX_HINTS).join("' or '")}'?`;
}
