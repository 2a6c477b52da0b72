import { groupBy } from 'es-toolkit/array';
import { type Fields, numberOf } from '../../../../index.js';
import type { Section } from './sections.js';

/** How far to look ahead. Later records are made first only if this one had to wait. */
const LOOK_AHEAD = 50;

/**
 * A saved record with its references followed, its id on this site, and the record that it matches
 * there.
 */
export interface Wanted {
  readonly saved: Fields;
  readonly id: string;
  readonly existing?: Fields;
}

/**
 * The place of each record that is missing or out of order. The others stay, and these are made
 * first to last, each ahead of the next one that exists by then.
 */
export function placesOf({ order }: Section, records: readonly Wanted[]): Map<Wanted, Fields> {
  const places = new Map<Wanted, Fields>();
  if (!order) return places;
  // A patch may leave out the fields that choose the list.
  const wholeOf = ({ saved, existing }: Wanted): Fields => ({ ...existing, ...saved });
  const listOf = (record: Fields): string => `${order.listOf(record)} ${order.sectionOf(record)}`;
  for (const [name, list] of Object.entries(groupBy(records, (each) => listOf(wholeOf(each))))) {
    let last = -Infinity;
    const stays = list.map(({ existing }) => {
      const index = numberOf(existing?.index) ?? last;
      if (!existing || listOf(existing) !== name || index < last) return false;
      last = index;
      return true;
    });
    let next = 0;
    for (const [position, record] of list.entries()) {
      if (stays[position]) continue;
      while (next < position || stays[next] === false) next += 1;
      // A record that has yet to move cannot mark another's place.
      const missing = list
        .slice(position + 1, position + LOOK_AHEAD)
        .filter(({ existing }) => !existing);
      const anchor = list[next];
      const followers = anchor ? [...missing, anchor] : missing;
      places.set(record, {
        section: order.sectionOf(wholeOf(record)),
        followers: followers.map(({ id }) => id),
      });
    }
  }
  return places;
}
