import { type Change, type Fields, type Step, textOf, ToolError } from '../../../../index.js';
import { flatMapInTurns, quotedName } from '../../../../internal.js';
import { assess, type Site, someOf } from '../../core/index.js';
import { decodeSite, type Rule, type SiteModel } from '../../model/index.js';
import {
  type DeadRule,
  isUserMade,
  listsHolding,
  mayOverlap,
  overriders,
  type RuleList,
  whyWithoutEffect,
} from '../../model/rule-order.js';
import { networks } from '../../networks/vlans/networks.js';
import type { OrderedRules } from './ordered-rules.js';

// Tools call this, and no resource does, so that an undo or a restore can bring back a dead rule.

const MAX_WARNINGS = 10;

type Findings = Pick<Change, 'warnings' | 'needsConfirmation'>;

/** Refuses a rule that could never match. */
export class DeadRuleError extends ToolError {
  constructor(
    readonly dead: DeadRule,
    message: string,
  ) {
    super(dead.kind === 'hidden' ? 'conflict' : 'invalid', message);
  }
}

/** The part of the site's model that these rules act in. */
export async function modelAround(
  site: Site,
  kind: OrderedRules,
  rules: readonly Fields[],
): Promise<SiteModel> {
  const [lans, records] = await Promise.all([site.list(networks), kind.records(site, rules)]);
  return decodeSite({ networks: lans, ...records });
}

/**
 * Refuses steps that leave one of the `rules` that they make, edit or move without effect. A rule
 * that had none before can still be edited, and another rule that they hide gets a warning.
 */
export async function checkEffect(
  site: Site,
  kind: OrderedRules,
  steps: readonly Step[],
  rules: readonly Fields[],
): Promise<Findings> {
  const [before, after] = await Promise.all([
    modelAround(site, kind, rules),
    modelAround(site.after(steps), kind, rules),
  ]);
  const ids = new Set(rules.map(({ _id }) => textOf(_id)));
  try {
    const found = await flatMapInTurns(listsHolding(after, ids), (list) =>
      judgeList(kind, before, list, ids),
    );
    return {
      warnings: capped(found.flatMap(({ warnings = [] }) => warnings)),
      needsConfirmation: found.find((each) => each.needsConfirmation)?.needsConfirmation,
    };
  } catch (error) {
    // If the record is not valid at all, that is the better reason.
    for (const [place, step] of steps.entries()) {
      if (step.type !== kind.resource.type) continue;
      await assess(site.after(steps.slice(0, place)), kind.resource, step, []);
    }
    throw error;
  }
}

function judgeList(
  kind: OrderedRules,
  before: SiteModel,
  list: RuleList,
  ids: ReadonlySet<string>,
): Promise<Findings[]> {
  const edited = list.rules.filter(({ id }) => ids.has(id));
  const formerLists = listsHolding(before, new Set(list.rules.map(({ id }) => id)));
  // With another action it is another rule.
  const formerOf = ({ id, action }: Rule): Standing | undefined => {
    const isSame = (rule: Rule): boolean => rule.id === id && rule.action === action;
    return formerLists.map((held) => standingOf(held, held.rules.findIndex(isSame))).find(Boolean);
  };
  return flatMapInTurns(list.rules, (rule, place) => {
    if (ids.has(rule.id)) return judge(kind, standingOf(list, place), formerOf(rule));
    const isNear = isUserMade(rule) && edited.some((each) => mayOverlap(list.site, each, rule));
    const dead = isNear && whyWithoutEffect(list, rule, place);
    if (!dead || formerOf(rule)?.dead) return [];
    return [{ warnings: [`${titleOf(kind, rule)} then never matches: ${dead.reason}.`] }];
  });
}

/** How a rule fares at its place. */
interface Standing {
  readonly rule: Rule;
  readonly dead?: DeadRule;
  readonly winners: readonly Rule[];
}

function standingOf(list: RuleList, place: number): Standing | undefined {
  const rule = list.rules[place];
  if (!rule) return undefined;
  return {
    rule,
    dead: whyWithoutEffect(list, rule, place),
    winners: overriders(list, rule, place),
  };
}

function judge(kind: OrderedRules, now?: Standing, former?: Standing): Findings[] {
  if (!now) return [];
  const { rule, dead, winners } = now;
  const title = titleOf(kind, rule);
  if (dead && dead.kind !== former?.dead?.kind) {
    throw new DeadRuleError(
      dead,
      `${title} would never match: ${dead.reason}.${adviceOn(kind, dead)}`,
    );
  }
  if (dead)
    return [{ warnings: [`${title} never matches: ${dead.reason}.${adviceOn(kind, dead)}`] }];
  if (winners.length === 0) return [];
  const names = someOf(winners.map(({ name }) => quotedName(name)));
  const [verb, outcome] = rule.action === 'block' ? ['stop', 'allowed'] : ['admit', 'blocked'];
  const problem = `${title} would not ${verb} its connections in at least one IP version. They are ${outcome} first by ${names}.`;
  // An allow without effect opens nothing, but a block without effect is a false protection.
  return rule.action === 'block' && !former?.winners.length
    ? [{ needsConfirmation: problem }]
    : [{ warnings: [`${problem} Put it ahead with ${kind.mover}.`] }];
}

function capped(warnings: string[]): string[] {
  const more = warnings.length - MAX_WARNINGS;
  if (more <= 0) return warnings;
  return [...warnings.slice(0, MAX_WARNINGS), `${more} more rule(s) then never match.`];
}

function adviceOn({ mover }: OrderedRules, { rule, causes }: DeadRule): string {
  if (causes.length === 0) return '';
  if (causes.every(({ action }) => action === rule.action)) {
    return ` That traffic is already ${rule.action}ed.`;
  }
  return ` Change or delete what hides it, or put it ahead with ${mover}.`;
}

function titleOf({ resource: { noun } }: OrderedRules, { name }: Rule): string {
  return `The ${noun} ${quotedName(name)}`;
}
