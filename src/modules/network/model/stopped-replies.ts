import { partition } from 'es-toolkit/array';
import { builtIn, legacyDefaults } from './stages/built-in-rules.js';
import { defaultsOfPair, turned } from './dead-rules.js';
import { EPHEMERAL_PORTS } from './flows.js';
import { intersection } from './ranges.js';
import { RuleList } from './rule-list.js';
import { spacesOf } from './rule-space.js';
import {
  type HostFilter,
  isLate,
  type Network,
  reversePair,
  type Rule,
  type SiteModel,
} from './site-model.js';

const RULESET_KINDS = { LAN: ['lan', 'vpn'], GUEST: ['guest'], WAN: [] };
type Prefix = keyof typeof RULESET_KINDS;

/** Whether the block at a place may drop the replies to connections that the site lets open. */
export function stopsReplies(list: RuleList, block: Rule, place: number): boolean {
  const { site } = list;
  if (!block.states.includes('established')) return false;
  if (list.hiders(block, { place, states: ['established'] })) return false;
  const destinationPort = intersection(block.flows.destinationPort, EPHEMERAL_PORTS);
  const request = turned({ ...block, flows: { ...block.flows, destinationPort } });
  if (block.type === 'firewall_rule') return mayOpenOnLegacySite(site, request);
  if (block.type === 'acl_rule') {
    return mayOpen(site, [...list.rules, builtIn('Allow', 'allow')], request);
  }
  const back = reversePair(block.chain);
  const policies = site.policies.filter(({ chain }) => chain === back);
  return mayOpen(site, [...policies, ...defaultsOfPair(site, back)], request);
}

/** False only if the rules are sure to block each such request. */
function mayOpen(site: SiteModel, rules: readonly Rule[], request: Rule): boolean {
  const exists = spacesOf(site).some((space) => space(request));
  return exists && !new RuleList(site, rules).substitutes(request, { place: -1, states: ['new'] });
}

/** A request meets the IN ruleset of the kind of network that it comes from. */
function mayOpenOnLegacySite(site: SiteModel, request: Rule): boolean {
  const [, own, version = '', way] = /^([A-Z]+)(v6)?_(\w+)$/.exec(request.chain) ?? [];
  // No rule stands in the way of the gateway's own connections.
  if (way === 'LOCAL' || !own) return mayOpen(site, [], request);
  const origins = way === 'OUT' ? [own] : Object.keys(RULESET_KINDS).filter(isRouted(own));
  const destination = way === 'IN' ? within(site, request.destination, own) : request.destination;
  return origins.some((prefix) => {
    const ruleset = `${prefix}${version}_IN`;
    const { middle, last } = legacyDefaults(site, ruleset);
    const [late, early] = partition(
      site.legacyRules.filter(({ chain }) => chain === ruleset),
      isLate,
    );
    const source = within(site, request.source, prefix);
    return mayOpen(site, [...early, ...middle, ...late, last], { ...request, source, destination });
  });
}

/** Nothing is routed from the internet to the internet. */
function isRouted(to: string): (from: string) => boolean {
  return (from) => from !== 'WAN' || to !== 'WAN';
}

function within({ networks }: SiteModel, filter: HostFilter, prefix: string): HostFilter {
  if (prefix === 'WAN') return { ...filter, exceptNetworks: networks };
  const kinds: readonly string[] = RULESET_KINDS[prefix as Prefix];
  const named = filter.networks ?? networks;
  const isMeant = ({ kind, addresses }: Network): boolean =>
    kinds.includes(kind) && addresses.length > 0;
  return { ...filter, networks: named.filter(isMeant) };
}
