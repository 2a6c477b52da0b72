import { groupBy } from 'es-toolkit/array';
import { hiddenBy, type DeadRule, inSections, whyUnused } from './dead-rules.js';
import { mayOverlap, RuleList } from './rule-list.js';
import { type RuleSpace, spacesOf } from './rule-space.js';
import { SCHEDULE_DOUBT } from './schedule.js';
import type { Rule, SiteModel, State } from './site-model.js';

// Where a rule must stand to take effect, and whether it does where it stands.

export { type DeadRule, isUserMade } from './dead-rules.js';
export { stopsReplies } from './stopped-replies.js';
export { mayOverlap, RuleList };

/** The lists that hold the rules with these ids. A disabled rule is in none. */
export function listsHolding(site: SiteModel, ids: ReadonlySet<string>): RuleList[] {
  return [site.policies, site.legacyRules, site.macAcls, site.ipAcls].flatMap((all) =>
    Object.values(groupBy(all, ({ chain }) => chain))
      .filter((rules) => rules.some(({ id }) => ids.has(id)))
      .map((rules) => new RuleList(site, all === site.legacyRules ? inSections(rules) : rules)),
  );
}

/**
 * The rule that a new one must go ahead of, of those that would come before it. That is a wider rule
 * with the other action: a narrower one is an exception to the new rule, and stays ahead.
 */
export function widerRule(site: SiteModel, earlier: readonly Rule[], rule: Rule): Rule | undefined {
  const rivals = earlier.filter((other) => mayOverlap(site, rule, other));
  // A wider rule with a schedule would hide it for hours.
  const inForce = rivals.map((other) =>
    other.doubt === SCHEDULE_DOUBT && other.action !== rule.action
      ? { ...other, doubt: undefined }
      : other,
  );
  const list = new RuleList(site, inForce);
  const states = decidingStates(rule);
  let place = inForce.length;
  for (const only of spacesOf(site)) {
    const covers = (outer: Rule, inner: Rule): boolean =>
      !!new RuleList(site, [outer]).hiders(inner, { place: 1, states, only });
    const isWider = (other: Rule): boolean => other.action !== rule.action && !covers(rule, other);
    for (;;) {
      const hiders = list.hiders(rule, { place, states, only });
      const wider =
        hiders &&
        (inForce.slice(0, place).find((other) => covers(other, rule) && isWider(other)) ??
          hiders.find(isWider));
      if (!wider) break;
      place = inForce.indexOf(wider);
    }
  }
  return rivals[place];
}

/** Why the rule at a place does nothing. An allow that no connection can open through does nothing. */
export function whyWithoutEffect(list: RuleList, rule: Rule, place: number): DeadRule | undefined {
  const unused = whyUnused(list, rule, place);
  if (unused || rule.action === 'block' || !rule.states.includes('new')) return unused;
  const counts = ({ action, states }: Rule): boolean =>
    action === 'block' || states.includes('established');
  const causes = list.hiders(rule, { place, states: ['new'], counts });
  return causes && hiddenBy(rule, causes);
}

/** The earlier rules with the other action that decide all of its connections in an IP version. */
export function overriders(list: RuleList, rule: Rule, place: number): Rule[] {
  const counts = ({ action }: Rule): boolean => action !== rule.action;
  const inVersion = (only: RuleSpace): Rule[] | undefined =>
    list.hiders(rule, { place, states: decidingStates(rule), only, counts });
  return spacesOf(list.site).map(inVersion).find(Boolean) ?? [];
}

function decidingStates({ states }: Rule): readonly State[] {
  return states.includes('new') ? ['new'] : states;
}
