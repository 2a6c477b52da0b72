import { groupBy } from 'es-toolkit/array';
import { memoizeWeakly } from '../../../common/memoize-weakly.js';
import { GLOBAL_IPV6, IPV4 } from './flows.js';
import { hostWithMac } from './hosts.js';
import { memoizeOn } from './memoize-on.js';
import { difference, includes, intersection, overlap, type Ranges, union } from './ranges.js';
import {
  type Endpoint,
  EVERY_CHAIN,
  type HostFilter,
  type Network,
  type Rule,
  type SiteModel,
} from './site-model.js';

type Side = 'source' | 'destination';

const NO_RULES: readonly Rule[] = [];
const MAC_DOUBT = 'it matches by MAC address, and the address of that host is not known';
const PREFIX_DOUBT = "it names IPv6 addresses, and the network's delegated prefix is not known";

const chainsOf = memoizeWeakly(
  (rules: readonly Rule[]) => new Map(Object.entries(groupBy(rules, ({ chain }) => chain))),
);

/** The rules of one chain. It is the same list each time, so that what is derived from it is kept. */
export function inChain(rules: readonly Rule[], name: string): readonly Rule[] {
  const chains = chainsOf(rules);
  if (!chains.has(EVERY_CHAIN)) return chains.get(name) ?? NO_RULES;
  return rules.filter(({ chain }) => chain === name || chain === EVERY_CHAIN);
}

/** The rules that can apply to packets between these two places, as they apply there. */
export function rulesBetween(
  site: SiteModel,
  rules: readonly Rule[],
  from: Endpoint,
  to: Endpoint,
): readonly Rule[] {
  if (rules.length === 0) return rules;
  // A matrix asks about each place many times, so one side is looked up and the other is filtered.
  const [leaving, arriving] = [rulesFrom(site, rules, from), rulesTo(site, rules, to)];
  return leaving.length < arriving.length
    ? forSide(site, leaving, 'destination', to)
    : forSide(site, arriving, 'source', from);
}

const rulesFrom = memoizeOn((site: SiteModel, rules: readonly Rule[], from: Endpoint) =>
  forSide(site, rules, 'source', from),
);

const rulesTo = memoizeOn((site: SiteModel, rules: readonly Rule[], to: Endpoint) =>
  forSide(site, rules, 'destination', to),
);

/** Whether a rule may match a connection that one of these hosts opens. */
export function mayOpenFrom(rule: Rule, hosts: Endpoint): boolean {
  return (
    rule.states.includes('new') &&
    admits(rule.source, hosts) &&
    overlap(rule.flows.source, hosts.addresses)
  );
}

function forSide(site: SiteModel, rules: readonly Rule[], side: Side, end: Endpoint): Rule[] {
  const prefix = end.network?.delegatedPrefix;
  const found: Rule[] = [];
  for (const listed of rules) {
    if (!admits(listed[side], end)) continue;
    if (listed[side].isUnauthorized && !hostWithMac(site, end.macs?.[0])?.isUnauthorized) continue;
    for (const rule of prefix ? withUnknownPrefix(listed, side, prefix) : [listed]) {
      if (!overlap(rule.flows[side], end.addresses)) continue;
      if (rule[side].macs && !end.macs) found.push(...byAddress(site, rule, side, end));
      else found.push(rule);
    }
  }
  return found;
}

export function admits(filter: HostFilter, host: Endpoint): boolean {
  const { macs } = filter;
  return (
    admitsNetwork(filter, host) && (!macs || (host.macs?.some((mac) => macs.includes(mac)) ?? true))
  );
}

export function admitsNetwork({ networks, exceptNetworks }: HostFilter, host: Endpoint): boolean {
  const isHome = ({ id }: Network): boolean => id === host.network?.id;
  return (networks?.some(isHome) ?? true) && !exceptNetworks?.some(isHome);
}

/** Among a network's hosts, a rule on MACs acts on the addresses that those hosts have now. */
function byAddress(site: SiteModel, rule: Rule, side: Side, end: Endpoint): Rule[] {
  const { network } = end;
  const hosts = (rule[side].macs ?? [])
    .filter((mac) => !isGroupMac(mac) && !site.networks.some((each) => each.gatewayMac === mac))
    .map((mac) => hostWithMac(site, mac))
    .filter((host) => !host || (network && (host.network ?? network).id === network.id));
  if (hosts.length === 0) return [];
  const known = union(hosts.map((host) => host?.address ?? []));
  // No list gives a client's IPv6 addresses.
  const rest = difference(end.addresses, hosts.every((host) => host?.address) ? IPV4 : known);
  return [
    ...limited(rule, side, intersection(rule.flows[side], known)),
    ...limited(rule, side, intersection(rule.flows[side], rest), MAC_DOUBT),
  ];
}

/** Broadcast and multicast addresses belong to no host. */
function isGroupMac(mac: string): boolean {
  return Number.parseInt(mac, 16) % 2 === 1;
}

/** The real prefix is some global one, so a rule that names only some of those may match or not. */
function withUnknownPrefix(rule: Rule, side: Side, prefix: Ranges): Rule[] {
  const addresses = rule.flows[side];
  const isSure = !overlap(addresses, GLOBAL_IPV6) || includes(addresses, GLOBAL_IPV6);
  if (isSure || rule.type === 'built_in') return [rule];
  return [
    ...limited(rule, side, difference(addresses, prefix)),
    ...limited(rule, side, prefix, PREFIX_DOUBT),
  ];
}

function limited(rule: Rule, side: Side, addresses: Ranges, doubt?: string): Rule[] {
  if (addresses.length === 0) return [];
  return [{ ...rule, flows: { ...rule.flows, [side]: addresses }, doubt: doubt ?? rule.doubt }];
}
