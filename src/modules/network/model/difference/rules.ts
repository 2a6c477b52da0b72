import { groupBy } from 'es-toolkit/array';
import { isEqual } from 'es-toolkit/predicate';
import { mapPausing, type Pausable } from '../../../../common/async/pausable.js';
import { hostWithMac } from '../hosts.js';
import { GENERATED_INDEX, type HostFilter, type Rule, type SiteModel } from '../site-model.js';

/** A rule with the name of the site's list that holds it. */
export interface ListedRule {
  readonly list: string;
  readonly rule: Rule;
}

/** The lists in which each packet meets one chain, so that only the order within a chain matters. */
export const FIREWALL_LISTS = ['policies', 'legacyRules'];

/** Found by their shape, so that a list which the model gains is never left out of a comparison. */
export function ruleLists(site: SiteModel): Map<string, readonly Rule[]> {
  const holdsRules = (value: unknown): value is Rule[] =>
    Array.isArray(value) && typeof value[0] === 'object' && 'chain' in value[0];
  const lists = { ...site, objectPolicies: site.objects.policies, objectAcls: site.objects.acls };
  return new Map(
    Object.entries(lists).flatMap(([name, list]) => (holdsRules(list) ? [[name, list]] : [])),
  );
}

export function macsIn({ source, destination }: Rule): readonly string[] {
  if (!source.macs || !destination.macs) return source.macs ?? destination.macs ?? [];
  return [...source.macs, ...destination.macs];
}

/** Without these rules, both sites have the same rules in the same order, for the same hosts. */
export function* changedRules(before: SiteModel, after: SiteModel): Pausable<ListedRule[]> {
  const [earlier, later] = [ruleLists(before), ruleLists(after)];
  const hasMoved = (mac: string): boolean => {
    const [was, is] = [hostWithMac(before, mac), hostWithMac(after, mac)];
    return was?.network?.id !== is?.network?.id || !isEqual(was?.address, is?.address);
  };
  const found: ListedRule[][] = [];
  for (const list of new Set([...earlier.keys(), ...later.keys()])) {
    const [old, now] = [earlier.get(list) ?? [], later.get(list) ?? []];
    const chainOf = ({ chain }: Rule): string => (FIREWALL_LISTS.includes(list) ? chain : '');
    const [was, is] = withoutSharedEnds(old, now).map((rules) => groupBy(rules, chainOf));
    const edited = yield* mapPausing(Object.keys({ ...was, ...is }), (chain) =>
      changedIn(was?.[chain] ?? [], is?.[chain] ?? []),
    );
    const moved = now.filter((rule) => macsIn(rule).some(hasMoved));
    found.push([...edited.flat(), ...moved].map((rule) => ({ list, rule })));
  }
  return found.flat();
}

/** A plan's model holds the very same rules where the plan changes nothing. */
function withoutSharedEnds(one: readonly Rule[], other: readonly Rule[]): Rule[][] {
  const most = Math.min(one.length, other.length);
  let [start, end] = [0, 0];
  while (start < most && one[start] === other[start]) start += 1;
  while (start + end < most && one.at(-1 - end) === other.at(-1 - end)) end += 1;
  return [one, other].map((rules) => rules.slice(start, rules.length - end));
}

function changedIn(before: readonly Rule[], after: readonly Rule[]): Rule[] {
  if (before.length === after.length && before.every((rule, place) => rule === after[place]))
    return [];
  const unmatched = groupBy([...before.entries()], ([, { id }]) => `#${id}`);
  const earlierPlaces = after.map((rule) => {
    const namesakes = unmatched[`#${rule.id}`] ?? [];
    const found = namesakes.findIndex(([, other]) => actsAlike(rule, other));
    return found < 0 ? -1 : (namesakes.splice(found, 1)[0]?.[0] ?? -1);
  });
  const kept = longestRise(earlierPlaces.filter((place) => place >= 0));
  return [
    ...before.filter((_, place) => !kept.has(place)),
    ...after.filter((_, place) => !kept.has(earlierPlaces[place] ?? -1)),
  ];
}

function actsAlike(one: Rule, other: Rule): boolean {
  return one === other || isEqual(behaviourOf(one), behaviourOf(other));
}

/** An index also says on which side of the console's own rules it stands. */
function behaviourOf(rule: Rule): object {
  const byId = ({ networks, exceptNetworks, ...rest }: HostFilter): unknown[] => [
    rest,
    ...[networks, exceptNetworks].map((named) => named?.map(({ id }) => id).join()),
  ];
  const index =
    rule.type === 'firewall_rule' ? String(rule.index)[0] : rule.index < GENERATED_INDEX;
  return {
    ...rule,
    name: '',
    logs: false,
    rejects: false,
    index,
    source: byId(rule.source),
    destination: byId(rule.destination),
  };
}

/** The longest increasing subsequence: the most rules that can count as not moved. */
function longestRise(values: readonly number[]): Set<number> {
  const ends: number[] = [];
  const previous = new Map<number, number | undefined>();
  for (const value of values) {
    const length = ends.findLastIndex((end) => end < value) + 1;
    previous.set(value, ends[length - 1]);
    ends[length] = value;
  }
  const rise = new Set<number>();
  for (let value = ends.at(-1); value !== undefined; value = previous.get(value)) rise.add(value);
  return rise;
}
