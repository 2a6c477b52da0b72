import { uniq } from 'es-toolkit/array';
import { type Fields, textOf } from '../../../../index.js';
import { patched, type Resource, type SiteApi, updateOnly, valuesAt } from '../../core/index.js';
import { requireOfficialFirewall } from '../firewall-model.js';
import { orderLockout } from '../lockout.js';
import { policies } from './policies.js';
import {
  type PolicyOrder,
  readOrder,
  SECTIONS,
  writeOrder,
  type ZonePair,
} from './policy-order.js';
import { policyVerdict } from './policy-verdict.js';

/** The order of the user-made policies from one zone to another, as a record of its own. */
export const pairOrders: Resource = {
  type: 'firewall_policy_order',
  noun: 'policy order',
  at: {
    ...updateOnly('integration', 'An order'),
    async list(site) {
      const ids = uniq((await policies.at.list(site)).map(pairIdOf));
      return Promise.all(ids.map((id) => orderOf(site, id)));
    },
    read: orderOf,
    update: (site, current, patch) =>
      writeOrder(site, pairOf(textOf(current.id)), sectionsOf(patched(current, patch))),
  },
  tools: { update: 'reorder_firewall_policies' },
  summary: SECTIONS,
  requires: requireOfficialFirewall,
  async impact({ site, before = {}, after = {} }) {
    const all = await site.list(policies);
    const inOrder = (order: Fields): Fields[] =>
      SECTIONS.flatMap((section) => valuesAt(order, section)).flatMap((id) =>
        all.filter((policy) => policy.id === id),
      );
    return orderLockout(inOrder(before), inOrder(after), await policyVerdict(site));
  },
};

export function pairIdOf(policy: Fields): string {
  return ['source', 'destination'].flatMap((side) => valuesAt(policy, `${side}.zoneId`)).join('/');
}

export async function orderOf(site: SiteApi, id: string): Promise<Fields & PolicyOrder> {
  return { id, ...(await readOrder(site, pairOf(id))) };
}

function pairOf(id: string): ZonePair {
  const [sourceFirewallZoneId, destinationFirewallZoneId] = id.split('/');
  return { sourceFirewallZoneId, destinationFirewallZoneId };
}

function sectionsOf(order: Fields): PolicyOrder {
  return {
    beforeSystemDefined: valuesAt(order, 'beforeSystemDefined'),
    afterSystemDefined: valuesAt(order, 'afterSystemDefined'),
  };
}
