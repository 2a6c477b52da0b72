import { ToolError } from '../common/errors.js';
import { type Fields, textOf } from '../common/json.js';
import { didYouMean } from '../common/suggest.js';

export interface RecordLookup<T> {
  /** How errors call the record, such as `port forward`. */
  readonly noun: string;
  /** The fields that hold an id; the first is the one that errors show. */
  readonly ids: readonly string[];
  /** Defaults to the `name` field. */
  readonly nameOf?: (record: T) => string;
}

/** A name as it is compared. */
export const fold = (text: string): string => text.trim().normalize('NFKC').toLowerCase();

/** The record with this id or, failing that, this unique name in any letter case. */
export function findRecord<T extends Fields>(
  records: readonly T[],
  reference: string,
  { noun, ids, nameOf = (record) => textOf(record.name) }: RecordLookup<T>,
): T {
  const wanted = fold(reference);
  if (wanted === '') throw new ToolError('invalid', `Give the id or name of the ${noun}.`);

  const byId = records.find((record) => ids.some((id) => fold(textOf(record[id])) === wanted));
  const matches = byId ? [byId] : records.filter((record) => fold(nameOf(record)) === wanted);
  const [match] = matches;
  if (!match) {
    const hint = didYouMean(reference.trim(), records.map(nameOf).filter(Boolean));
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
