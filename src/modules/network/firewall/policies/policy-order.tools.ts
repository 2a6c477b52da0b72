import { difference, union } from 'es-toolkit/array';
import { Arg, type Change, textOf, Tool, ToolError, WriteArgs } from '../../../../index.js';
import { leadersOf, NetworkApi, NetworkArea, orderSummary } from '../../core/index.js';
import { checkEffect } from '../order/check-effect.js';
import { pairIdOf } from './evaluation-order.js';
import { orderFields, orderIn, pairOrders } from './pair-orders.js';
import { plannedOrder } from './planned-policies.js';
import { orderedPolicies } from './plan-policy.js';
import { policies, policyToWrite } from './policies.js';

class OrderArgs extends WriteArgs {
  @Arg.list('string', 'Ids or names', { maxItems: 500 }) order!: string[];
  @Arg.flag("Place them behind the console's own policies") after_built_in: boolean = false;
}

@NetworkArea('firewall', pairOrders)
export class PolicyOrderTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'reorder_firewall_policies',
    effect: 'write',
    description: 'Put these policies of one zone pair first, in this order. The first match wins.',
    keywords: 'rule move priority above',
  })
  async reorder({ controller, order, after_built_in }: OrderArgs): Promise<Change> {
    const site = this.network.on(controller);
    const named = await Promise.all(order.map((reference) => policyToWrite(site, reference)));
    const leaders = await leadersOf(
      site,
      policies,
      named.map(({ _id }) => textOf(_id)),
    );
    const current = await plannedOrder(site, pairIdOf(leaders[0]));
    const { beforeSystemDefined: early, afterSystemDefined: late } = orderIn(current);
    const first = leaders.map(({ _id: id, name }) => {
      if ([...early, ...late].includes(textOf(id))) return textOf(id);
      const problem = `'${textOf(name)}' is built in, or between other zones than the first policy.`;
      throw new ToolError('invalid', problem);
    });
    const name = `around ${textOf(leaders[0].name)}`;
    const change = await site.planUpdate(
      pairOrders,
      { ...current, name },
      orderFields({
        beforeSystemDefined: after_built_in ? difference(early, first) : union(first, early),
        afterSystemDefined: after_built_in ? union(first, late) : difference(late, first),
      }),
    );
    const place = after_built_in ? ' behind the built-in ones' : '';
    const findings = await checkEffect(site, orderedPolicies, change.steps, leaders);
    return { ...change, ...findings, summary: orderSummary(policies, leaders) + place };
  }
}
