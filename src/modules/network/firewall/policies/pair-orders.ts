import { uniq } from 'es-toolkit/array';
import { mapValues, pick } from 'es-toolkit/object';
import { type Fields, itemsIn, textOf } from '../../../../index.js';
import { leavesOf } from '../../../../internal.js';
import { patched, type Resource, type SiteApi, updateOnly, valuesAt } from '../../core/index.js';
import { requireZoneFirewall } from '../firewall-model.js';
import { orderOfPair, pairIdOf, type PolicyOrder } from './evaluation-order.js';
import { policyStore, writeOrder } from './policy-store.js';

export const RELATIVE_ORDER_STEP = 'network.policy-relative-order';

const LISTS = ['before_predefined_ids', 'after_predefined_ids'];

/** The order of the user-made policies from one zone to another, as a record of its own. */
export const pairOrders: Resource = {
  type: 'firewall_policy_order',
  unorderedLists: false,
  noun: 'policy order',
  at: {
    ...updateOnly('v2', 'An order'),
    async list(site) {
      const all = (await policyStore.list(site)).filter((policy) => !policy.predefined);
      return uniq(all.map(pairIdOf)).map((id) => ({ id, ...orderFields(orderOfPair(all, id)) }));
    },
    read: orderOf,
    update: (site, current, patch) =>
      writeOrder(site, textOf(current.id), orderIn(patched(current, patch))),
  },
  tools: { update: 'reorder_firewall_policies' },
  summary: LISTS,
  requires: requireZoneFirewall,
};

export async function orderOf(site: SiteApi, id: string): Promise<Fields> {
  return { id, ...orderFields(orderOfPair(await policyStore.list(site), id)) };
}

export function orderFields(order: PolicyOrder): Fields {
  return {
    before_predefined_ids: order.beforeSystemDefined,
    after_predefined_ids: order.afterSystemDefined,
  };
}

export function orderIn(fields: Fields): PolicyOrder {
  return {
    beforeSystemDefined: valuesAt(fields, 'before_predefined_ids'),
    afterSystemDefined: valuesAt(fields, 'after_predefined_ids'),
  };
}

/** An order with only these policies. */
export function among(order: Fields, ids: readonly unknown[]): Fields {
  const kept = new Set(ids);
  return mapValues(order, (list) => itemsIn(list).filter((id) => kept.has(id)));
}

/** `held` with the policies of `wanted` in that order. The others keep their places. */
export function withOrder(held: Fields, wanted: Fields): Fields {
  const moved = new Set(leavesOf(wanted));
  return mapValues(pick(held, LISTS), (ids, list) => {
    const order = leavesOf(wanted[list]);
    for (const [place, other] of leavesOf(ids).entries()) {
      if (!moved.has(other)) order.splice(place, 0, other);
    }
    return order;
  });
}
