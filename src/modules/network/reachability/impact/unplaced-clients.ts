import { uniqBy } from 'es-toolkit/array';
import { upperFirst } from 'es-toolkit/string';
import type { Place } from '../../model/difference/places.js';
import { someOf } from '../../core/index.js';
import type { AccessEntry } from './merge.js';
import { isHosts } from './places.js';

// An offline client in no known network is judged as if it were in each. To list what all of them
// reach would read as if it had that access, so it gets one sentence instead.

const CLAIMS = {
  opens:
    'can connect again, with the access of whichever network is joined. The console does not say which that was.',
  closes: 'can no longer connect to any network.',
};

export function withoutUnplaced(entries: readonly AccessEntry[]): AccessEntry[] {
  const isPlaced = (place: Place): boolean => !isHosts(place) || !place.unplaced;
  return entries.flatMap((entry) => {
    const [from, to] = [entry.from.filter(isPlaced), entry.to.filter(isPlaced)];
    const isEmptied =
      (from.length === 0 && entry.from.length > 0) || (to.length === 0 && entry.to.length > 0);
    return isEmptied ? [] : { ...entry, from, to };
  });
}

export function unplacedSentences(
  entries: readonly AccessEntry[],
  direction: keyof typeof CLAIMS,
): string[] {
  const hosts = entries.flatMap(({ from, to }) => [...from, ...to]).filter(isHosts);
  const clients = uniqBy(hosts, ({ id }) => id).filter(({ unplaced }) => unplaced === direction);
  if (clients.length === 0) return [];
  const names = someOf(clients.map(({ label }) => label)).replace(/^a /, upperFirst);
  return [`${names} ${CLAIMS[direction]}`];
}
