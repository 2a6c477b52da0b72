import { type Fields, fieldsIn } from '../../../../index.js';
import { type Resource, requireIntegration, updateOnly, valuesAt } from '../../core/index.js';
import { orderLockout } from '../lockout.js';
import { aclRules } from './acl-rules.js';
import { aclVerdict } from './acl-verdict.js';

const PATH = 'acl-rules/ordering';

export const ACL_ORDER_ID = 'acl';

/** The site's one list of the Integration ids of its ACL rules. */
export const aclOrder: Resource = {
  type: 'acl_order',
  noun: 'rule order',
  at: {
    ...updateOnly('integration', 'An order'),
    async list(site) {
      const reply = await site.read('integration', PATH);
      return [{ id: ACL_ORDER_ID, name: 'ACL', ...fieldsIn(reply) }];
    },
    update: (site, _, patch) => site.send('integration', 'PUT', PATH, patch),
  },
  tools: { update: 'reorder_acl_rules' },
  summary: ['orderedAclRuleIds'],
  requires: requireIntegration('acl-rules', 'The order of ACL rules'),
  async impact({ site, before = {}, after = {} }) {
    const rules = await site.list(aclRules);
    const inOrder = (order: Fields): Fields[] =>
      valuesAt(order, 'orderedAclRuleIds').flatMap((id) =>
        rules.filter((rule) => rule.external_id === id),
      );
    return orderLockout(inOrder(before), inOrder(after), await aclVerdict(site));
  },
};
