import { groupBy } from 'es-toolkit/array';
import { once } from 'es-toolkit/function';
import { isEqual } from 'es-toolkit/predicate';
import { atOnce, mapPausing, type Pausable } from '../../../../common/async/pausable.js';
import { memoizeWeakly } from '../../../../common/memoize-weakly.js';
import {
  type ChangedFlows,
  changedFlows,
  changedFlowsOfMoved,
  changedRedirects,
  direct,
  overTime,
} from './outcomes.js';
import {
  addressesAt,
  type BeforeAndAfter,
  byAddress,
  type Group,
  grouped,
  pairsOf,
  type Place,
  withAddresses,
} from './places.js';
import { changedRules, FIREWALL_LISTS } from './rules.js';
import { fromPortsThatCount, sourcePortsOf } from './source-ports.js';
import { ANY_FLOW, type Flows, flowsOverlap, reversed, split } from '../flows.js';
import { mayMeet, zoneOf } from '../stages/gateway-stages.js';
import { locate } from '../locate.js';
import type { Outcome } from '../outcome.js';
import { includes, intersection, overlap, type Ranges, union } from '../ranges.js';
import { reach } from '../reach.js';
import { distinctMoments, type Moment } from '../schedule.js';
import {
  type Endpoint,
  EVERY_CHAIN,
  isSwitched,
  type Rule,
  rulesOf,
  type SiteModel,
  WAN_CHAIN,
  zonePair,
} from '../site-model.js';

/** Connections from any of `from` to any other of `to` whose verdict differs. */
export interface Difference extends ChangedFlows {
  readonly from: readonly Place[];
  /** Empty for what a forward delivers. The outcome's `redirect` then says where that goes. */
  readonly to: readonly Place[];
  /** A schedule limits it to some times. */
  readonly isAtTimes: boolean;
}

type Services = Partial<Pick<Flows, 'protocol' | 'destinationPort'>>;

/**
 * Compares two states of a site. It asks only about the flows that a changed rule matches and the
 * places that changed, so its cost follows the size of the change.
 */
export class SiteDifference {
  /** The changed rules, by the pair of zones that they are in. Those of other lists are under `*`. */
  private readonly changed: Partial<Record<string, Rule[]>>;

  private readonly groupsOf = memoizeWeakly((places: readonly Place[]) =>
    grouped(this.sites, places),
  );
  /** Whether a changed rule is in a list that its hosts' packets can meet, and has their addresses. */
  private readonly isNearChange = memoizeWeakly(({ after }: Group) =>
    Object.entries(this.changed).some(
      ([chain, rules = []]) =>
        after.some(
          (end) => chain === EVERY_CHAIN || chain.includes(zoneOf(this.sites.after, end).id),
        ) &&
        rules.some(({ flows }) =>
          [flows.source, flows.destination].some((side) => overlap(side, addressesAt(after))),
        ),
    ),
  );
  private readonly scheduled: readonly Rule[];
  private readonly sourcePort: Ranges;
  private readonly steady: () => ReadonlySet<string>;

  static *of(sites: BeforeAndAfter<SiteModel>): Pausable<SiteDifference> {
    return new SiteDifference(sites, yield* changedRules(sites.before, sites.after));
  }

  constructor(
    readonly sites: BeforeAndAfter<SiteModel>,
    changed = atOnce(changedRules(sites.before, sites.after)),
  ) {
    const [earlier, later] = [rulesOf(sites.before), rulesOf(sites.after)];
    const scheduledIn = (site: SiteModel, rules: readonly Rule[]): Rule[] =>
      rules.filter(({ schedule }) => schedule).map((rule) => withAddresses(site, rule));
    this.scheduled = [...scheduledIn(sites.before, earlier), ...scheduledIn(sites.after, later)];
    this.sourcePort = sourcePortsOf([...earlier, ...later]);
    this.steady = once(() => {
      const edited = new Set(changed.map(({ rule }) => rule.id));
      return new Set(later.map(({ id }) => id).filter((id) => !edited.has(id)));
    });
    const chains = groupBy(changed, ({ list, rule }) =>
      list === 'policies' ? rule.chain : EVERY_CHAIN,
    );
    this.changed = Object.fromEntries(
      Object.entries(chains).map(([chain, listed]) => [
        chain,
        listed.flatMap(({ list, rule }) =>
          FIREWALL_LISTS.includes(list)
            ? [withAddresses(sites.before, rule), withAddresses(sites.after, rule)]
            : rule,
        ),
      ]),
    );
  }

  /** What differs in the connections that go straight to their target. */
  *between(
    sources: readonly Place[],
    targets: readonly Place[],
    services: Services = {},
  ): Pausable<Difference[]> {
    if (sources.length === 0 || targets.length === 0) return [];
    const to = this.groupsOf(targets);
    const pairs = yield* mapPausing(this.groupsOf(sources), (source) =>
      to
        .filter((target) => this.mayDiffer(source, target))
        .flatMap((target) => pairsOf(source, target)),
    );
    const found = yield* mapPausing(pairs.flat(), ([source, target]) =>
      this.ofPair(source, target, services),
    );
    return found.flat();
  }

  /** What differs in the connections that forwards and other redirects let in from this place. */
  *forwarded(internet: Place): Pausable<Difference[]> {
    const { before, after } = this.sites;
    const entrances = [...before.redirects, ...after.redirects].filter(({ chain }) =>
      [WAN_CHAIN, EVERY_CHAIN].includes(chain),
    );
    if (entrances.length === 0 || (internet.before.length > 0 && !this.touchesForwards()))
      return [];
    const { destination, protocol, destinationPort } = bounds(entrances.map(({ flows }) => flows));
    const delivered = entrances.flatMap(({ sendsTo }) => (sendsTo ? [sendsTo.address] : []));
    const moments = this.momentsOf({
      ...ANY_FLOW,
      destination: union([destination, ...delivered]),
    });
    const { sourcePort } = this;
    const found: ChangedFlows[][] = [];
    for (const at of moments) {
      const service = { protocol, destinationPort, sourcePort, at };
      const [was = [], now = []] = yield* mapPausing(['before', 'after'] as const, (side) => {
        const outside = locate(this.sites[side], destination).filter(({ network }) => !network);
        return reach(this.sites[side], internet[side], outside, service).outcomes;
      });
      found.push(changedRedirects({ before: was, after: now }));
      yield;
    }
    return this.overMoments(found).map((each) => ({ ...each, from: [internet], to: [] }));
  }

  private touchesForwards(): boolean {
    const { before, after } = this.sites;
    const external = zoneOf(after, { addresses: [] }).id;
    const isOnTheWay = (chain: string): boolean =>
      chain === EVERY_CHAIN || chain.split('/').includes(external);
    const isSame = (part: 'networks' | 'hotspot'): boolean =>
      before[part] === after[part] || isEqual(before[part], after[part]);
    return Object.keys(this.changed).some(isOnTheWay) || !isSame('networks') || !isSame('hotspot');
  }

  private mayDiffer(from: Group, to: Group): boolean {
    const kind = from.places[0]?.kind;
    if (kind === to.places[0]?.kind && (kind === 'gateway' || kind === 'internet')) return false;
    // From inside, the gateway's outside address is one more way to what is compared anyway.
    const isWan = ({ after: [end] }: Group): boolean => !!end?.isGateway && !end.network;
    if ([from, to].some(isWan) && ![from, to].some(({ places }) => places[0]?.kind === 'internet'))
      return false;
    if (this.isChanged(from) || this.isChanged(to)) return true;
    return (
      this.isNearChange(from) &&
      this.isNearChange(to) &&
      this.changedFlows(from, to, true).length > 0
    );
  }

  private isChanged({ isChanged, after }: Group): boolean {
    const isGuest = after.some(({ network }) => network?.kind === 'guest');
    return isChanged || (isGuest && !isEqual(this.sites.before.hotspot, this.sites.after.hotspot));
  }

  private ofPair(from: Group, to: Group, services: Services): Difference[] {
    const isSelf =
      from.places.length === 1 && from.places[0]?.id === to.places[0]?.id && to.places.length === 1;
    const exists = from.before.length > 0 && from.after.length > 0;
    if (isSelf && (!exists || from.after.some(({ macs }) => macs))) return [];
    const affected =
      this.isChanged(from) || this.isChanged(to) ? [ANY_FLOW] : this.changedFlows(from, to);
    const asked =
      affected.length > 0 &&
      split(bounds(affected), { ...ANY_FLOW, sourcePort: this.sourcePort, ...services }).inside;
    if (!asked) return [];
    const ends = {
      source: addressesAt([...from.before, ...from.after]),
      destination: addressesAt([...to.before, ...to.after]),
    };
    const found = this.overMoments(
      this.momentsOf(split(asked, { ...ANY_FLOW, ...ends }).inside).map((at) => {
        const outcomes = {
          before: this.ask('before', from, to, asked, at),
          after: this.ask('after', from, to, asked, at),
        };
        return from.isMoved || to.isMoved
          ? changedFlowsOfMoved(outcomes, from, to)
          : changedFlows(outcomes);
      }),
    );
    return found.flatMap((each) => {
      const [sources, targets] = [
        within(from, each.flows.source),
        within(to, each.flows.destination),
      ];
      // A group's answer about one of its networks and itself is wrong, and is asked for apart.
      const isWithinOne =
        !isSelf &&
        sources.length === 1 &&
        targets.length === 1 &&
        sources[0]?.id === targets[0]?.id;
      return isWithinOne ? [] : [{ ...each, from: sources, to: targets }];
    });
  }

  private ask(
    side: 'before' | 'after',
    from: Group,
    to: Group,
    asked: Flows,
    at?: Moment,
  ): Outcome[] {
    const { source, destination, ...service } = asked;
    const narrowed = (group: Group, limit: Flows['source']): Endpoint[] =>
      group[side].map((each) =>
        // What is known of an endpoint's rules is kept for as long as it is the same object.
        includes(limit, each.addresses)
          ? each
          : { ...each, addresses: intersection(each.addresses, limit) },
      );
    const site = byAddress(this.sites[side]);
    return reach(site, narrowed(from, source), narrowed(to, destination), {
      ...service,
      at,
    }).outcomes.map(direct);
  }

  /** The flows between two groups whose request or reply meets a changed rule. */
  private changedFlows(from: Group, to: Group, mayBeRouted = false): Flows[] {
    const site = this.sites.after;
    const met = (sender: Group, receiver: Group): Rule[] =>
      sender.after.flatMap((one) =>
        receiver.after.flatMap((other) => {
          const isRouted = mayBeRouted || !isSwitched(one, other);
          const chain = zonePair(zoneOf(site, one), zoneOf(site, other));
          const others = (this.changed[EVERY_CHAIN] ?? []).filter(
            (rule) =>
              (isRouted || rule.type !== 'firewall_rule') && mayMeet(site, rule, one, other),
          );
          return [...others, ...((isRouted && this.changed[chain]) || [])];
        }),
      );
    const replies = met(to, from).filter(({ states }) => states.includes('established'));
    const requests = met(from, to);
    if (requests.length + replies.length === 0) return [];
    const ends = { source: addressesAt(from.after), destination: addressesAt(to.after) };
    const between = { ...ANY_FLOW, sourcePort: this.sourcePort, ...ends };
    return [
      ...requests.map(({ flows }) => flows),
      ...replies.map(({ flows }) => reversed(flows)),
    ].flatMap((flows) => split(between, flows).inside ?? []);
  }

  /** Takes what differs at each moment. */
  private overMoments(found: readonly ChangedFlows[][]): (ChangedFlows & { isAtTimes: boolean })[] {
    const withSteady = (each: ChangedFlows): ChangedFlows =>
      each.was?.verdict === each.now?.verdict ? { ...each, steady: this.steady() } : each;
    return overTime(found.map((changes) => changes.map(withSteady).flatMap(fromPortsThatCount)));
  }

  /** One moment for each combination of the schedules that can act on these flows. */
  private momentsOf(flows?: Flows): Moment[] {
    if (!flows) return [];
    const replies = reversed(flows);
    return distinctMoments(
      this.scheduled.filter(
        (rule) => flowsOverlap(rule.flows, flows) || flowsOverlap(rule.flows, replies),
      ),
    );
  }
}

/** The smallest set of this shape that holds them all. */
function bounds(all: readonly Flows[]): Flows {
  const of = (field: keyof Flows): Flows[typeof field] => union(all.map((flows) => flows[field]));
  return {
    protocol: of('protocol'),
    destinationPort: of('destinationPort'),
    destination: of('destination'),
    source: of('source'),
    sourcePort: of('sourcePort'),
  };
}

function within({ places }: Group, addresses: Flows['source']): readonly Place[] {
  if (places.length === 1) return places;
  const holds = (endpoint: Endpoint): boolean => overlap(endpoint.addresses, addresses);
  return places.filter(({ before, after }) => after.some(holds) || before.some(holds));
}
