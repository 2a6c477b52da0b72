import { partition, sortBy } from 'es-toolkit/array';
import { type Fields, fieldsIn, numberOf, textOf } from '../../../../index.js';
import { FIRST_PREDEFINED_INDEX } from '../../model/index.js';

// The policies from one zone to another run by ascending index, and the first match wins.

export const SIDES = ['source', 'destination'] as const;
export type Side = (typeof SIDES)[number];

/** Journaled steps hold these names. */
export const SECTIONS = ['beforeSystemDefined', 'afterSystemDefined'] as const;
export type Section = (typeof SECTIONS)[number];

export const FIRST_INDEXES = { beforeSystemDefined: 10_000, afterSystemDefined: 40_000 };

/** The ids of one zone pair's user-made policies, on either side of the console's own. */
export type PolicyOrder = Readonly<Record<Section, readonly string[]>>;

export function zoneIdsOf(policy: Fields): string[] {
  return SIDES.map((side) => textOf(fieldsIn(policy[side]).zone_id));
}

export function pairIdOf({ source, destination }: Fields): string {
  return `${textOf(fieldsIn(source).zone_id)}/${textOf(fieldsIn(destination).zone_id)}`;
}

export function sectionOf(policy: Fields): Section {
  const isLate = (numberOf(policy.index) ?? 0) > FIRST_PREDEFINED_INDEX;
  return isLate ? 'afterSystemDefined' : 'beforeSystemDefined';
}

export function inOrder(policies: readonly Fields[]): Fields[] {
  return sortBy(policies, [(policy) => numberOf(policy.index) ?? Infinity]);
}

/** The user-made policies of a zone pair, in their order. */
export function policiesOfPair(all: readonly Fields[], pairId: string): Fields[] {
  return inOrder(all.filter((policy) => !policy.predefined && pairIdOf(policy) === pairId));
}

export function orderOfPair(all: readonly Fields[], pairId: string): PolicyOrder {
  const [early, late] = partition(
    policiesOfPair(all, pairId),
    (policy) => sectionOf(policy) === 'beforeSystemDefined',
  );
  const idsOf = (policies: Fields[]): string[] => policies.map(({ _id }) => textOf(_id));
  return { beforeSystemDefined: idsOf(early), afterSystemDefined: idsOf(late) };
}
