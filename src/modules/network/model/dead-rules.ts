import { groupBy, partition } from 'es-toolkit/array';
import { memoizeWeakly } from '../../../common/memoize-weakly.js';
import { quotedName } from '../../../common/text/name-text.js';
import { someOf } from '../../../common/text/some-of.js';
import { builtIn, defaultPolicies } from './stages/built-in-rules.js';
import { ANY_PORT, EPHEMERAL_PORTS, reversed } from './flows.js';
import { whyNeverMatches } from './never-matches.js';
import { overlap } from './ranges.js';
import { mayOverlap, RuleList } from './rule-list.js';
import {
  EVERY_CHAIN,
  FIRST_PREDEFINED_INDEX,
  isLate,
  reversePair,
  type Rule,
  type SiteModel,
} from './site-model.js';

export interface DeadRule {
  readonly rule: Rule;
  /** `hidden` by earlier rules, `unmatchable` wherever it stands, or `redundant` beside later ones. */
  readonly kind: 'hidden' | 'unmatchable' | 'redundant';
  /** A clause such as `'Wall' comes first and matches all of its traffic`. */
  readonly reason: string;
  /** The rules that take its traffic, in their order. */
  readonly causes: readonly Rule[];
}

const MAX_NAMED = 5;

/** Stands for the console's own legacy rules, which lie between the user's two sections. */
const UNLISTED = (['allow', 'block'] as const).map((action) =>
  builtIn('Unlisted', action, { doubt: 'no list shows it' }),
);

/**
 * The user's policies, legacy rules and ACL rules that change nothing. Any of them can be removed,
 * alone or with the others. A rule that is in doubt is never the cause.
 */
export function deadRules(site: SiteModel): DeadRule[] {
  const pairs = new Map(chainsOf(site.policies).map((rules) => [rules[0]?.chain ?? '', rules]));
  // The console may act on these among its own policies, without listing them.
  const unlisted = [site.objects.policies, site.trafficRules, site.upnpAllows, site.vpnAllows]
    .flat()
    .map((rule) => ({ ...rule, isPredefined: true, doubt: 'no list shows it' }));
  const pairOf = (chain: string): Rule[] => {
    const [early, late] = partition(pairs.get(chain) ?? [], isEarly);
    return [...early, ...unlisted, ...late, ...defaultsOfPair(site, chain)];
  };
  const policies = [...pairs.keys()].flatMap((chain) => {
    const carriesReplies = replyCheck(site, pairOf(chain), pairOf(reversePair(chain)));
    return deadIn(site, pairOf(chain)).filter(({ rule }) => !carriesReplies(rule));
  });
  const others = [
    ...chainsOf(site.legacyRules).map(inSections),
    ...chainsOf(site.macAcls),
    ...chainsOf(site.ipAcls),
  ];
  return [...policies, ...others.flatMap((rules) => deadIn(site, rules))];
}

/** Why the rule at a place in a list gets no packet, if it gets none. */
export function whyUnused(list: RuleList, rule: Rule, place: number): DeadRule | undefined {
  // An unknown field may widen a rule, as a negation does.
  if (rule.doubt?.includes('unknown field')) return undefined;
  const reason = whyNeverMatches(list.site, rule);
  if (reason) return { rule, kind: 'unmatchable', reason, causes: [] };
  const causes = list.hiders(rule, { place, counts: isLasting }) ?? blockedFirst(list, rule, place);
  return causes && hiddenBy(rule, causes);
}

export function hiddenBy(rule: Rule, causes: readonly Rule[]): DeadRule {
  const verb = causes.length > 1 ? 'come first and together match' : 'comes first and matches';
  return { rule, kind: 'hidden', reason: `${namesOf(causes)} ${verb} all of its traffic`, causes };
}

/** A ruleset's rules in the order in which they run, which is not that of their indexes. */
export function inSections(rules: readonly Rule[]): Rule[] {
  const [late, early] = partition(rules, isLate);
  return [...early, ...UNLISTED, ...late];
}

/** Where some rules act in every chain and some in one, the chains are not judged. */
function chainsOf(rules: readonly Rule[]): Rule[][] {
  const chains = groupBy(rules, ({ chain }) => chain);
  const lists = Object.values(chains);
  return EVERY_CHAIN in chains && lists.length > 1 ? [] : lists;
}

export function defaultsOfPair({ zones }: SiteModel, chain: string): Rule[] {
  const [from, to] = chain.split('/').map((id) => zones.find((zone) => zone.id === id));
  return from && to ? defaultPolicies(from.kind, to.kind) : UNLISTED;
}

/** From the last rule to the first, so that none is called redundant beside one that may go too. */
function deadIn(site: SiteModel, rules: readonly Rule[]): DeadRule[] {
  const list = new RuleList(site, rules);
  const dead = new Map<Rule, DeadRule>();
  const counts = (other: Rule): boolean => isLasting(other) && !dead.has(other);
  for (const [place, rule] of [...rules.entries()].reverse()) {
    if (!isUserMade(rule)) continue;
    const unused = whyUnused(list, rule, place);
    const causes = unused || rule.doubt ? undefined : list.substitutes(rule, { place, counts });
    const isRedundant = causes?.every((other) => hasSameSideEffects(rule, other));
    const found = causes && isRedundant ? redundantBeside(rule, causes) : unused;
    if (found) dead.set(rule, found);
  }
  return [...dead.values()].reverse();
}

/** A rule may be there only to log, to spare the log, or to answer the sender. */
function hasSameSideEffects(one: Rule, other: Rule): boolean {
  return !!one.logs === !!other.logs && !!one.rejects === !!other.rejects;
}

function redundantBeside(rule: Rule, causes: readonly Rule[]): DeadRule {
  const reason = `without it, ${namesOf(causes)} would decide its traffic in the same way`;
  return { rule, kind: 'redundant', reason, causes };
}

/** A rule for a service sees no replies, so it sees nothing once each first packet is blocked. */
function blockedFirst(list: RuleList, rule: Rule, place: number): Rule[] | undefined {
  const maySeeReplies = overlap(rule.flows.destinationPort, EPHEMERAL_PORTS);
  if (maySeeReplies || !rule.states.includes('new') || place > firstOpener(list)) return undefined;
  const counts = (other: Rule): boolean =>
    other.action === 'block' || rule.states.every((state) => other.states.includes(state));
  return list.hiders(rule, { place, states: ['new'], counts });
}

/** The first rule that lets connections open, and leaves their later packets to other rules. */
const firstOpener = memoizeWeakly(({ rules }: RuleList): number => {
  const place = rules.findIndex((rule) => opens(rule) && !rule.states.includes('established'));
  return place === -1 ? Infinity : place;
});

/** An allow's return policy has no ports, so it may pass the replies to another allow's traffic. */
function replyCheck(site: SiteModel, out: Rule[], back: Rule[]): (rule: Rule) => boolean {
  const needy = out.filter((rule) => opens(rule) && (!rule.allowsReplies || rule.doubt));
  const blocks = back.filter(
    (rule) => rule.action === 'block' && rule.states.includes('established') && !isEarly(rule),
  );
  return (rule) => {
    if (!rule.allowsReplies) return false;
    const flows = { ...rule.flows, sourcePort: ANY_PORT, destinationPort: ANY_PORT };
    const request = { ...rule, flows };
    const reply = turned(request);
    return (
      blocks.some((block) => mayOverlap(site, reply, block)) &&
      needy.some((other) => mayOverlap(site, request, other))
    );
  };
}

/** The rule for the packets that go the other way. */
export function turned(rule: Rule): Rule {
  const { flows, source, destination } = rule;
  return { ...rule, flows: reversed(flows), source: destination, destination: source };
}

function opens({ action, states }: Rule): boolean {
  return action === 'allow' && states.includes('new');
}

/** Ahead of all that the console generates. */
function isEarly(policy: Rule): boolean {
  return isUserMade(policy) && policy.index < FIRST_PREDEFINED_INDEX;
}

export function isUserMade({ type, isPredefined }: Rule): boolean {
  return !isPredefined && ['firewall_policy', 'firewall_rule', 'acl_rule'].includes(type);
}

/** A return policy goes when its allow does. */
function isLasting(rule: Rule): boolean {
  return !rule.origin || rule.action === 'block' || opens(rule);
}

function namesOf(rules: readonly Rule[]): string {
  return someOf(
    rules.map(({ name }) => quotedName(name)),
    MAX_NAMED,
  );
}
