import { partition } from 'es-toolkit/array';
import { memoizeWeakly } from '../../../../common/memoize-weakly.js';
import { builtIn, defaultPolicies, legacyDefaults } from './built-in-rules.js';
import { ANY_FLOW, flowsOverlap, IPV6, PRIVATE_ADDRESSES, split } from '../flows.js';
import { unlistedObjects } from './object-rules.js';
import { intersection } from '../ranges.js';
import { admitsNetwork, inChain, rulesBetween } from '../rules-between.js';
import { SCHEDULE_DOUBT } from '../schedule.js';
import {
  type Endpoint,
  GENERATED_INDEX,
  isLate,
  isOutside,
  isSwitched,
  type Network,
  type Rule,
  type Scope,
  type SiteModel,
  type State,
  WAN_CHAIN,
  type Zone,
  zonePair,
} from '../site-model.js';
import { isDirect, type Leg, type Stage } from './stage.js';

const ORDER_DOUBT = "its place among the firewall's rules is not known";

/** A reply follows the translation of its request, so only requests meet these. */
export function redirectsBetween(site: SiteModel, { from, to, version }: Leg): readonly Rule[] {
  if (from.isGateway || isSwitched(from, to) || from.network?.isRoutedByGateway === false)
    return [];
  const address = intersection(from.network?.gatewayAddresses ?? [], version);
  const filters = isOutside(to) && address.length > 0 ? site.dnsFilters : [];
  const rules = [
    ...inChain(site.redirects, from.network?.id ?? WAN_CHAIN),
    ...filters.map((filter) => ({ ...filter, sendsTo: { address } })),
  ];
  return rulesBetween(site, rules, from, to);
}

/** What a packet meets in the gateway once NAT has translated it. */
export function gatewayStages(site: SiteModel, leg: Leg): Stage[] {
  const { from, to, redirect } = leg;
  if (isDirect(leg)) return [];
  const routers = [from, to].map((end) => (end.isGateway ? undefined : end.network?.routingSwitch));
  if (routers[0] && routers[0] === routers[1]) return [];

  const regions = rulesBetween(site, inScope(site, site.regionBlocks, leg), from, to);
  const stages: Stage[] = [
    { stage: 'filter', name: 'region blocking', rules: regions },
    ...(site.zones.length > 0 ? [policies(site, leg)] : legacyRules(site, leg)),
  ];
  if (redirect?.type === 'nat_rule' && isSwitched(from, to)) {
    const doubt = 'it sends the traffic back into its own network, which takes source NAT as well';
    stages.push({
      stage: 'nat',
      name: 'NAT',
      rules: [{ ...builtIn(redirect.name, 'block'), type: redirect.type, id: redirect.id, doubt }],
    });
  }
  const foreign = [from, to].find((end) => end.network?.isRoutedByGateway === false)?.network;
  if (!foreign) return stages;
  const doubt = 'the gateway does not route that network';
  return [
    { stage: 'route', name: 'routing', rules: [networkDoubt(foreign, doubt)] },
    ...stages.map((stage) => ({ ...stage, doubt })),
  ];
}

/** Stops at the rules that decide all of a forward's packets, so that not each forward meets each rule. */
function onLeg(site: SiteModel, rules: readonly Rule[], { from, to, only }: Leg): readonly Rule[] {
  if (!only) return rulesBetween(site, rules, from, to);
  const near: Rule[] = [];
  const undecided = new Set<State>(['new', 'established']);
  for (const rule of rules) {
    if (!flowsOverlap(only, rule.flows)) continue;
    near.push(rule);
    const isSure =
      !rule.doubt &&
      [rule.source, rule.destination].every((side) => !Object.values(side).some(Boolean));
    if (!isSure || split(only, rule.flows).outside.length > 0) continue;
    for (const state of rule.states) undecided.delete(state);
    if (undecided.size === 0) break;
  }
  return rulesBetween(site, near, from, to);
}

function networkDoubt({ id, name }: Network, doubt: string): Rule {
  return builtIn(name, 'block', { type: 'network', id, doubt });
}

export function zoneOf(site: SiteModel, { isGateway, network }: Endpoint): Zone {
  if (network?.zone && !isGateway) return network.zone;
  const kind = isGateway ? 'gateway' : network ? 'internal' : 'external';
  return site.zones.find((zone) => zone.kind === kind) ?? { id: kind, name: kind, kind };
}

type Sees = (from: Endpoint, to: Endpoint, site: SiteModel) => boolean;

const SCOPES = new Map<string, Sees>(
  Object.entries({
    'from-internet': (from) => isOutside(from),
    'to-internet': (from, to) => !isOutside(from) && isOutside(to),
    'to-gateway': (from, to) => !isOutside(from) && !!to.isGateway,
    'to-networks': (from, to) => !isOutside(from) && !isOutside(to) && !to.isGateway,
    'to-other-zones': (from, to, site) =>
      !isOutside(from) && !isOutside(to) && zoneOf(site, from).id !== zoneOf(site, to).id,
    forwarded: (from, to) => !isOutside(from) && !to.isGateway,
  } satisfies Record<Scope, Sees>),
);

/** Of rules that belong to no pair of zones or ruleset, those that see this kind of traffic. */
function inScope(site: SiteModel, rules: readonly Rule[], { from, to }: Leg): Rule[] {
  return from.isGateway ? [] : rules.filter(({ chain }) => SCOPES.get(chain)?.(from, to, site));
}

const idsOf = memoizeWeakly(
  (networks: readonly Network[]) => new Set(networks.map(({ id }) => id)),
);

/** False if a rule's scope, or the networks that it names, keep it from all packets between these places. */
export function mayMeet(site: SiteModel, rule: Rule, from: Endpoint, to: Endpoint): boolean {
  const { chain, source, destination } = rule;
  if (!admitsNetwork(source, from) || !admitsNetwork(destination, to)) return false;
  const scope = SCOPES.get(chain);
  if (scope) return !from.isGateway && scope(from, to, site);
  return !idsOf(site.networks).has(chain) || from.network?.id === chain || to.network?.id === chain;
}

/**
 * The user's first section, with the rules that act before it or after it. Each is in doubt ahead of
 * the section, so that the answer is unknown just where the order would matter.
 */
function withUnplaced(site: SiteModel, leg: Leg, first: readonly Rule[]): Rule[] {
  const between = (rules: readonly Rule[]): readonly Rule[] =>
    rulesBetween(site, inScope(site, rules, leg), leg.from, leg.to);
  const unplaced = between([...site.trafficRules, ...site.upnpAllows]);
  const isSure = ({ doubt }: Rule): boolean => !doubt || doubt === SCHEDULE_DOUBT;
  const isOpposed = (rule: Rule): boolean =>
    first.some(({ action, flows }) => action !== rule.action && flowsOverlap(flows, rule.flows));
  return [
    ...unplaced
      .filter(isOpposed)
      .map((rule) => (isSure(rule) ? { ...rule, doubt: ORDER_DOUBT } : rule)),
    ...first,
    ...unplaced,
    ...between(unlistedObjects(site).policies),
  ];
}

function policies(site: SiteModel, leg: Leg): Stage {
  const [source, destination] = [zoneOf(site, leg.from), zoneOf(site, leg.to)];
  const listed = inChain(site.policies, zonePair(source, destination));
  const [early, late] = partition(onLeg(site, listed, leg), ({ index }) => index < GENERATED_INDEX);
  const defaults = defaultPolicies(source.kind, destination.kind);
  const rules = [...withUnplaced(site, leg, early), ...late, ...defaults];
  return { stage: 'firewall', name: `${source.name} to ${destination.name}`, rules };
}

const RULESET_PREFIXES = { lan: 'LAN', vpn: 'LAN', guest: 'GUEST', wan: 'WAN' };

const UNKNOWN_INTERFACE = builtIn('Unlisted Interface', 'allow', {
  flows: { ...ANY_FLOW, source: PRIVATE_ADDRESSES },
  doubt: 'a private address in no network may come in by an interface that no ruleset covers',
});

const sectionsOf = memoizeWeakly((rules: readonly Rule[]) => partition(rules, isLate));

/** A forwarded packet must pass IN where it enters and OUT where it leaves. */
function legacyRules(site: SiteModel, leg: Leg): Stage[] {
  const { from, to, version } = leg;
  const ruleset = ({ network }: Endpoint, way: string): Stage => {
    const name = `${RULESET_PREFIXES[network?.kind ?? 'wan']}${version === IPV6 ? 'v6' : ''}_${way}`;
    const { middle, last } = legacyDefaults(site, name);
    const [late = [], early = []] = sectionsOf(inChain(site.legacyRules, name)).map((section) =>
      onLeg(site, section, leg),
    );
    const rules = [
      ...(way !== 'OUT' && isOutside(from) ? [UNKNOWN_INTERFACE] : []),
      ...(way === 'OUT' ? early : withUnplaced(site, leg, early)),
      ...(way === 'IN' ? legacySwitches(from, to) : []),
      ...onLeg(site, middle, leg),
      ...late,
      last,
    ];
    return { stage: 'firewall', name, rules };
  };
  if (from.isGateway) return [];
  return to.isGateway ? [ruleset(from, 'LOCAL')] : [ruleset(from, 'IN'), ruleset(to, 'OUT')];
}

/** No list shows the rules that a network's switches make on a legacy site. */
function legacySwitches({ network }: Endpoint, to: Endpoint): Rule[] {
  if (network?.isIsolated && to.network) return [networkDoubt(network, 'it is isolated')];
  if (network?.hasInternet !== false || to.network) return [];
  return [networkDoubt(network, 'its internet access is off')];
}
