import { union, unionBy } from 'es-toolkit/array';
import {
  type Change,
  ConsoleError,
  type Fields,
  fieldsIn,
  textOf,
  ToolError,
} from '../../../../index.js';
import { fallbackOn } from '../../../../internal.js';
import {
  isAtLeast,
  type Resource,
  requireIntegration,
  type SitePlanner,
  updateOnly,
  valuesAt,
} from '../../core/index.js';
import { aclRules, inOrder } from './acl-rules.js';

const PATH = 'acl-rules/ordering';

const ACL_ORDER_ID = 'acl';

/** The site's one list of the Integration ids of its ACL rules. */
export const aclOrder: Resource = {
  type: 'acl_order',
  unorderedLists: false,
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
};

/** Puts these rules first: in one request where the Integration API can, else rule by rule. */
export async function planOrder(site: SitePlanner, leaders: readonly Fields[]): Promise<Change> {
  const fixed = leaders.find((rule) => rule.predefined);
  if (fixed) {
    throw new ToolError('conflict', `The console decides the place of '${textOf(fixed.name)}'.`);
  }
  const isOfficial = (await isAtLeast(site, '10.1')) && (await site.writesOfficially('acl-rules'));
  const current = isOfficial
    ? await site.get(aclOrder, ACL_ORDER_ID).catch(fallbackOn(ConsoleError, {}))
    : {};
  const held = valuesAt(current, 'orderedAclRuleIds');
  const first = leaders.map((rule) => textOf(rule.external_id));
  if (!first.every((id) => held.includes(id))) return planIndexes(site, leaders);
  return site.planUpdate(aclOrder, current, { orderedAclRuleIds: union(first, held) });
}

/** The console lets two rules share an index for a while, and renumbers none by itself. */
async function planIndexes(site: SitePlanner, leaders: readonly Fields[]): Promise<Change> {
  const order = unionBy(leaders, inOrder(await site.list(aclRules)), (rule) => rule._id);
  const moves = [...order.entries()].filter(
    ([index, rule]) => index === 0 || rule.acl_index !== index,
  );
  const steps = await Promise.all(
    moves.map(([acl_index, rule]) =>
      site.updateStep(aclRules, rule, { acl_index }, { tool: 'reorder_acl_rules' }),
    ),
  );
  const names = order.map(({ name }) => name);
  return {
    summary: 'Reorder the ACL rules',
    steps,
    dryRun: { would_update: { order: names } },
    result: () => ({ order: names }),
  };
}
