import { sortBy } from 'es-toolkit/array';
import { type Fields, numberOf } from '../../../../index.js';
import { formats, refuse, type Site } from '../../core/index.js';
import { STATES } from '../../model/index.js';
import { firewallGroups } from '../groups/firewall-groups.js';
import { insertNumbered } from '../order/numbered-rules.js';
import type { OrderedRules } from '../order/ordered-rules.js';
import { planNewRule } from '../order/plan-rule.js';
import { portForwards } from '../port-forwards/port-forwards.js';
import { firstIndexOf } from './rule-family.js';
import { DEFAULT_INDEX, firewallRules } from './rules.js';

export const RULE_NUMBERING = { resource: firewallRules, field: 'rule_index' };

export const indexOf = (rule: Fields): number => numberOf(rule.rule_index) ?? 0;

export const orderedLegacyRules: OrderedRules = {
  resource: firewallRules,
  mover: 'position or a lower rule_index',
  async records(site) {
    const [legacyRules, groups, forwards] = await Promise.all(
      [firewallRules, firewallGroups, portForwards].map((resource) => site.list(resource)),
    );
    return { legacyRules, groups, forwards };
  },
  // An index that begins with 4 puts a rule behind the console's own.
  peers: async (site, { ruleset }) =>
    sortBy(
      (await site.list(firewallRules)).filter(
        (rule) => rule.ruleset === ruleset && String(indexOf(rule)).startsWith('2'),
      ),
      [indexOf],
    ),
  insert(site, { after }, { peers, at, earliest }) {
    const rule = after ?? {};
    const [previous, next] = [peers[earliest - 1], peers[at]];
    const lowest = Math.max(firstIndexOf(rule), previous ? indexOf(previous) + 1 : 0);
    // Behind the last rule, an index that the fields suggest is as good as any.
    const span = next
      ? ([lowest, indexOf(next)] as const)
      : ([Math.max(lowest, indexOf(rule)), Infinity] as const);
    return insertNumbered(site, RULE_NUMBERING, rule, peers, span);
  },
  newOnly: stateFlags(['new', 'invalid']),
};

/** The fields of a rule that matches in these connection states. */
export function stateFlags(states: readonly string[] | null): Fields {
  const named = formats.listOf(formats.oneOf(...STATES))(states ?? [], 'connection_states');
  return Object.fromEntries(named.map((state) => [`state_${state}`, true]));
}

export function planNewLegacyRule(
  site: Site,
  rule: Fields,
  position = '',
): ReturnType<typeof planNewRule> {
  const hasIndex = rule.rule_index !== DEFAULT_INDEX;
  if (hasIndex && position.trim()) refuse('Give position or rule_index, not both.');
  const hasStates = STATES.some((state) => rule[`state_${state}`]);
  return planNewRule(site, orderedLegacyRules, rule, { position, hasIndex, hasStates });
}
