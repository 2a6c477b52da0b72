import { upperFirst } from 'es-toolkit/string';
import { deadRules } from '../../model/dead-rules.js';
import { describeRule, maySeeRule } from '../../reachability/words/rule-words.js';
import { type Call, call, type Check } from './check.js';

const DELETES: Readonly<Record<string, (id: string) => Call>> = {
  firewall_policy: (id) => call('delete_firewall_policy', { policy: id }),
  firewall_rule: (id) => call('delete_firewall_rule', { rule_id: id }),
  acl_rule: (id) => call('delete_acl_rule', { id }),
};

export const unusedRules: Check = {
  id: 'dead_rules',
  shows: ['list_networks', 'list_firewall_zones'],
  needs: 'all',
  run: (review) =>
    deadRules(review.model)
      .filter(({ rule, causes }) => [rule, ...causes].every((each) => maySeeRule(review, each)))
      .map(({ rule, kind, reason, causes }) => {
        const isOverruled =
          kind === 'unmatchable' || causes.some(({ action }) => action !== rule.action);
        // Somebody believes that this traffic is blocked.
        const failsToBlock = isOverruled && rule.action === 'block';
        return {
          severity: failsToBlock ? 'medium' : 'low',
          subject: describeRule(review, rule),
          finding: isOverruled
            ? `It never takes effect, so it ${rule.action}s nothing.`
            : 'It is redundant: other rules decide the same.',
          evidence: [`${upperFirst(reason)}.`],
          fix: failsToBlock ? undefined : DELETES[rule.type]?.(rule.id),
          advice: isOverruled
            ? 'If it is meant to act, move or correct it. Otherwise delete it.'
            : undefined,
        };
      }),
};
