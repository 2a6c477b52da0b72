import { groupBy, partition, uniq } from 'es-toolkit/array';

/** Up to so many, it is quicker to look for each secret in each text. */
const FEW = 100;
const END_LENGTH = 8;

const longestFirst = (one: string, other: string): number => other.length - one.length;

/** Gives the secrets that a text may quote, plainly or within JSON, longest first. It misses none. */
export function quoteFinder(secrets: readonly string[]): (text: string) => string[] {
  const spellings = uniq(
    secrets.flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)]),
  ).sort(longestFirst);
  if (spellings.length <= FEW) return () => spellings;
  const [short, long] = partition(spellings, ({ length }) => length < END_LENGTH);
  const byEnd = new Map(Object.entries(groupBy(long, (spelling) => spelling.slice(-END_LENGTH))));
  return (text) => {
    const found = new Set<string[]>();
    for (let at = 0; at + END_LENGTH <= text.length; at++) {
      const alike = byEnd.get(text.slice(at, at + END_LENGTH));
      if (alike) found.add(alike);
    }
    return [...[...found].flat().sort(longestFirst), ...short];
  };
}
