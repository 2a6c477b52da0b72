import { groupBy, intersection } from 'es-toolkit/array';
import type { Fields } from '../../../../index.js';
import { isSameValue, leavesOf, type OwnWrite } from '../../../../internal.js';
import { orderOfPair, pairIdOf, sectionOf } from '../../firewall/policies/evaluation-order.js';
import { among, orderFields, pairOrders } from '../../firewall/policies/pair-orders.js';
import type { FileSection } from '../config/file-sections.js';
import { madeBy, type RecordChange } from './record-change.js';

// The console renumbers policies as others come and go, so only their order among each other counts.

/** A change for each time that the policies of a zone pair were put in another order. */
export function orderChanges(
  file: FileSection,
  earlier: readonly Fields[],
  later: readonly Fields[],
  writes: readonly OwnWrite[],
): RecordChange[] {
  const [then, now] = [byPair(earlier), byPair(later)];
  return [...now].flatMap(([pairId, policies]) => {
    const first = orderFields(orderOfPair(then.get(pairId) ?? [], pairId));
    const last = orderFields(orderOfPair(policies, pairId));
    const stayed = intersection(leavesOf(first), leavesOf(last));
    const own = writes.filter(({ step }) => step.type === pairOrders.type && step.id === pairId);
    const moves: [Fields, OwnWrite?][] = own.flatMap((write): [Fields, OwnWrite?][] => [
      [{ ...first, ...write.step.before }],
      [{ ...first, ...write.step.after }, write],
    ]);
    let state = among(first, stayed);
    return [...moves, [last] as const].flatMap(([order, write]) => {
      const [before, after] = [state, among(order, stayed)];
      state = after;
      if (isSameValue(before, after)) return [];
      const about = { section: file.name, recordId: pairId, isOrder: true };
      return { ...about, before, after, madeBy: write && madeBy(write) };
    });
  });
}

/** Where a policy that was deleted, or moved to other zones, stood. */
export function placeOf(
  earlier: readonly Fields[],
  { recordId, before, after }: RecordChange,
): Fields | undefined {
  if (!before || (after && pairIdOf(after) === pairIdOf(before))) return undefined;
  const section = sectionOf(before);
  const ids = orderOfPair(earlier, pairIdOf(before))[section];
  return { section, followers: ids.includes(recordId) ? ids.slice(ids.indexOf(recordId) + 1) : [] };
}

function byPair(policies: readonly Fields[]): Map<string, Fields[]> {
  return new Map(Object.entries(groupBy(policies, pairIdOf)));
}
