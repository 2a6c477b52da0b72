import { groupBy } from 'es-toolkit/array';
import { mapValues } from 'es-toolkit/object';
import { isEqual } from 'es-toolkit/predicate';
import { type Fields, textOf } from '../../../../index.js';
import { revision } from '../../core/index.js';
import {
  orderOfPair,
  pairIdOf,
  type PolicyOrder,
  sectionOf,
} from '../../firewall/policies/evaluation-order.js';
import {
  orderFields,
  orderIn,
  pairOrders,
  RELATIVE_ORDER_STEP,
} from '../../firewall/policies/pair-orders.js';
import { plannedOrder } from '../../firewall/policies/planned-policies.js';
import type { Section } from './sections.js';
import type { Task, Wanted } from './tasks.js';

/** If a policy's create is put off, later new ones may exist before it. It names this many to go ahead of. */
const LOOK_AHEAD = 50;

/** A patch may leave out the fields that choose the list. */
const wholeOf = ({ saved, existing }: Wanted): Fields => ({ ...existing, ...saved });

const isInPair = (record: Wanted): boolean =>
  !!record.existing && pairIdOf(record.existing) === pairIdOf(wholeOf(record));

/**
 * The place of each policy that its zone pair lacks. These are made first to last, each ahead of the
 * next one that exists by then.
 */
export function placesOf({ order }: Section, records: readonly Wanted[]): Map<Wanted, Fields> {
  const places = new Map<Wanted, Fields>();
  if (!order) return places;
  const listOf = (record: Fields): string => `${order.listOf(record)} ${order.sectionOf(record)}`;
  for (const list of Object.values(groupBy(records, (each) => listOf(wholeOf(each))))) {
    const stays = list.map(isInPair);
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

/** One task for each zone pair whose policies are out of order. They keep their ids and fields. */
export function orderTasks(
  section: Section,
  records: readonly Wanted[],
  held: readonly Fields[],
): Task[] {
  if (!section.order) return [];
  const names = new Map(held.map(({ _id, name }) => [_id, textOf(name)]));
  const named = ({
    beforeSystemDefined: early,
    afterSystemDefined: late,
  }: PolicyOrder): unknown[] => [
    ...early.map((id) => names.get(id)),
    ...(late.length > 0 ? ['(built-in policies)', ...late.map((id) => names.get(id))] : []),
  ];
  const pairs = groupBy(records.filter(isInPair), (each) => pairIdOf(wholeOf(each)));
  return Object.entries(pairs).flatMap(([pairId, list]): Task[] => {
    const present = orderOfPair(
      list.flatMap(({ existing }) => (existing ? [existing] : [])),
      pairId,
    );
    if (isEqual(arranged(present, list), present)) return [];
    const name = `around ${names.get(list[0]?.id)}`;
    const plan: Task['plan'] = async (site) => {
      const current = await plannedOrder(site, pairId);
      const [before, after] = [orderIn(current), arranged(orderIn(current), list)];
      const step = revision(pairOrders, { ...current, name }, orderFields(after));
      return {
        steps: [{ ...step, kind: RELATIVE_ORDER_STEP }],
        fields: { order: named(after) },
        formerOrder: named(before),
      };
    };
    return [{ action: 'update', section, name: `order ${name}`, plan }];
  });
}

/** A policy moves up only as far as it must, so it passes few of those that are not listed. */
function arranged(order: PolicyOrder, list: readonly Wanted[]): PolicyOrder {
  const sections = new Map(list.map((each) => [each.id, sectionOf(wholeOf(each))]));
  return mapValues(order, (held, section) => {
    const ids = held.filter((id) => (sections.get(id) ?? section) === section);
    let limit = ids.length;
    for (const { id } of list.filter((each) => sections.get(each.id) === section).toReversed()) {
      const place = ids.indexOf(id);
      if (place !== -1 && place < limit) limit = place;
      else {
        if (place !== -1) ids.splice(place, 1);
        ids.splice(limit, 0, id);
      }
    }
    return ids;
  });
}
