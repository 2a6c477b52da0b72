import { type Fields, textOf } from '../../../../index.js';
import { idsOf } from '../../core/index.js';
import type { Section } from './sections.js';

/**
 * The site's record for each saved one that has any. Ids go first, so a record that was renamed
 * keeps its secrets and whatever refers to it. Records that share a name pair up in their order.
 */
export function match(
  { resource, keyOf }: Section,
  saved: readonly Fields[],
  current: readonly Fields[],
): Map<Fields, Fields> {
  const pairs = new Map<Fields, Fields>();
  const taken = new Set<Fields>();
  const ways = [
    (record: Fields) => idsOf(resource, record),
    (record: Fields) => [textOf(record.attr_hidden_id ?? record.zone_key)].filter(Boolean),
    (record: Fields) => [keyOf(record)],
  ];
  for (const keysOf of ways) {
    const free = new Map<string, Fields[]>();
    for (const record of current.toReversed().filter((held) => !taken.has(held))) {
      for (const key of keysOf(record)) {
        if (!free.get(key)?.push(record)) free.set(key, [record]);
      }
    }
    for (const record of saved.filter((held) => !pairs.has(held))) {
      for (const key of keysOf(record)) {
        const twin = free.get(key)?.pop();
        if (!twin || taken.has(twin)) continue;
        pairs.set(record, twin);
        taken.add(twin);
        break;
      }
    }
  }
  return pairs;
}
