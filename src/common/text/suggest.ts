import { closest, distance } from 'fastest-levenshtein';

/** The known name that `typed` is most likely a slip for. */
export function nearest(typed: string, known: readonly string[]): string | undefined {
  if (known.length === 0 || typed.length > 200) return undefined;
  const match = closest(typed, known);
  return distance(typed, match) <= Math.max(2, match.length / 3) ? match : undefined;
}

/** A sentence to append to an error about an unknown name; empty when nothing is close. */
export function didYouMean(typed: string, known: readonly string[]): string {
  const match = nearest(typed, known);
  return match === undefined ? '' : ` Did you mean '${match}'?`;
}
