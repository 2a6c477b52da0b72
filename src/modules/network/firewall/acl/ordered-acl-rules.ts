import { type Fields, numberOf, type Step } from '../../../../index.js';
import { applied, type Site, valuesAt } from '../../core/index.js';
import { insertNumbered } from '../order/numbered-rules.js';
import type { OrderedRules } from '../order/ordered-rules.js';
import { aclOrder } from './acl-order.js';
import { aclRules, inOrder } from './acl-rules.js';

const indexOf = (rule: Fields): number => numberOf(rule.acl_index) ?? 0;

export const orderedAclRules: OrderedRules = {
  resource: aclRules,
  mover: 'position or reorder_acl_rules',
  records: async (site) => ({ aclRules: await plannedAclRules(site) }),
  peers: async (site) => inOrder(await plannedAclRules(site)),
  async insert(site, made, { peers, at }) {
    const [previous, next] = [peers[at - 1], peers[at]];
    if (!next) return [made];
    const span = [previous ? indexOf(previous) + 1 : 0, indexOf(next)] as const;
    const numbering = { resource: aclRules, field: 'acl_index' };
    return insertNumbered(site, numbering, made.after ?? {}, peers, span);
  },
};

async function plannedAclRules(site: Site): Promise<readonly Fields[]> {
  return site.pending.reduce<readonly Fields[]>(afterAclStep, await aclRules.at.list(site));
}

/** The same list for a step that concerns no ACL rule. */
export function afterAclStep(held: readonly Fields[], step: Step): readonly Fields[] {
  if (step.type === aclRules.type) return applied(aclRules, held, [step]);
  if (step.type !== aclOrder.type) return held;
  const order = valuesAt(step.after ?? {}, 'orderedAclRuleIds');
  const indexes = new Map<unknown, number>(order.map((id, index) => [id, index]));
  return held.map((rule) => ({
    ...rule,
    acl_index: indexes.get(rule.external_id) ?? rule.acl_index,
  }));
}
