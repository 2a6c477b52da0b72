import { partition } from 'es-toolkit/array';
import {
  ALLOW_DHCP,
  ALLOW_DNS,
  builtIn,
  defaultPolicies,
  legacyDefaults,
} from './built-in-rules.js';
import { rulesBetween } from './first-match.js';
import { ANY_FLOW, IPV6, PRIVATE_ADDRESSES } from './flows.js';
import type { Hop } from './outcome.js';
import { union } from './ranges.js';
import {
  type Endpoint,
  EVERY_CHAIN,
  isSwitched,
  type Network,
  type Rule,
  type SiteModel,
  WAN_CHAIN,
  type Zone,
  zonePair,
} from './site-model.js';

/** One list of rules that a packet must pass. The first match wins, and with none it passes. */
export interface Stage extends Pick<Hop, 'stage' | 'name'> {
  readonly rules: readonly Rule[];
  /** Why the packet may never meet this list. */
  readonly doubt?: string;
}

/** One direction of a connection. */
export interface Leg {
  readonly from: Endpoint;
  readonly to: Endpoint;
  readonly isIpv6: boolean;
  readonly isReply?: boolean;
  /** The rule that translated the request, which takes it through the gateway even within a network. */
  readonly redirect?: Rule;
}

const ACL_DOUBT = 'only a switch that has ACLs and lies on the way enforces it';

/** What a packet meets before NAT, as it was sent, or from there on. */
export function stagesOf(site: SiteModel, leg: Leg, part: 'sent' | 'delivered'): Stage[] {
  const { from, to } = leg;
  const isDirect = isSwitched(from, to) && !leg.redirect;
  const between = (stage: Stage): Stage => ({
    ...stage,
    rules: rulesBetween(stage.rules, from, to),
  });
  if (part === 'sent') {
    return [
      between({ stage: 'access_point', name: 'access point', rules: accessPointRules(from, to) }),
    ];
  }
  return [
    ...macStages(site, from, to, isDirect),
    between({ stage: 'switch', name: 'switch ACLs', rules: site.ipAcls, doubt: ACL_DOUBT }),
    ...(isDirect ? [] : gatewayStages(site, from, to, leg.isIpv6).map(between)),
  ];
}

/** A reply follows the translation of its request, so only requests meet these. */
export function redirectsBetween(site: SiteModel, { from, to }: Leg, toAny = false): Rule[] {
  if (from.isGateway || isSwitched(from, to)) return [];
  const rules = inChain(site.redirects, from.network?.id ?? WAN_CHAIN);
  return toAny ? rules : rulesBetween(rules, from, to);
}

function inChain(rules: readonly Rule[], name: string): Rule[] {
  return rules.filter(({ chain }) => chain === name || chain === EVERY_CHAIN);
}

function accessPointRules({ wlan, network }: Endpoint, to: Endpoint): Rule[] {
  if (!wlan) return [];
  const block = (doubt: string, flows = ANY_FLOW): Rule =>
    builtIn(wlan.name, 'block', { type: 'wlan', id: wlan.id, doubt, flows });
  const rules: Rule[] = [];
  if (wlan.isolatesClients && wlan.id === to.wlan?.id) {
    rules.push(block('it separates the clients of one access point'));
  }
  if (wlan.isGuest || network?.kind === 'guest') {
    const flows = { ...ANY_FLOW, destination: union([PRIVATE_ADDRESSES, IPV6]) };
    const doubt = "access points keep guests from private addresses that the hotspot doesn't allow";
    rules.push(ALLOW_DNS, ALLOW_DHCP, block(doubt, flows));
  }
  return rules;
}

/** A MAC rule sees frames, and those of a routed packet go to the gateway and come from it. */
function macStages(site: SiteModel, from: Endpoint, to: Endpoint, isDirect: boolean): Stage[] {
  const stage = ({ id }: Network, sender: Endpoint, receiver: Endpoint): Stage => ({
    stage: 'switch',
    name: 'switch ACLs',
    rules: rulesBetween(inChain(site.macAcls, id), sender, receiver),
    doubt: ACL_DOUBT,
  });
  const gatewayIn = ({ gatewayAddresses, gatewayMac }: Network): Endpoint => ({
    addresses: gatewayAddresses,
    macs: gatewayMac ? [gatewayMac] : undefined,
  });
  const [first, last] = [from, to].map((end) => (end.isGateway ? undefined : end.network));
  if (first && isDirect) return [stage(first, from, to)];
  return [
    ...(first ? [stage(first, from, gatewayIn(first))] : []),
    ...(last ? [stage(last, gatewayIn(last), to)] : []),
  ];
}

function gatewayStages(site: SiteModel, from: Endpoint, to: Endpoint, isIpv6: boolean): Stage[] {
  const stages =
    site.zones.length > 0 ? [policies(site, from, to)] : legacyRules(site, from, to, isIpv6);

  const foreign = [from, to].find((end) => end.network?.isRoutedByGateway === false)?.network;
  if (!foreign) return stages;
  const doubt = `the gateway does not route network '${foreign.name}'`;
  return [
    ...stages.map((stage) => ({ ...stage, doubt })),
    { stage: 'route', name: 'routing', rules: [networkDoubt(foreign, doubt)] },
  ];
}

function networkDoubt({ id, name }: Network, doubt: string): Rule {
  return builtIn(name, 'block', { type: 'network', id, doubt });
}

function policies(site: SiteModel, from: Endpoint, to: Endpoint): Stage {
  const zoneOf = ({ isGateway, network }: Endpoint): Zone => {
    if (network?.zone && !isGateway) return network.zone;
    const kind = isGateway ? 'gateway' : network ? 'internal' : 'external';
    return site.zones.find((zone) => zone.kind === kind) ?? { id: kind, name: kind, kind };
  };
  const [source, destination] = [zoneOf(from), zoneOf(to)];
  const rules = [
    ...inChain(site.policies, zonePair(source, destination)),
    ...defaultPolicies(source.kind, destination.kind),
  ];
  return { stage: 'firewall', name: `${source.name} to ${destination.name}`, rules };
}

const RULESET_PREFIXES = { lan: 'LAN', vpn: 'LAN', guest: 'GUEST', wan: 'WAN' };

/** A forwarded packet must pass IN where it enters and OUT where it leaves. */
function legacyRules(site: SiteModel, from: Endpoint, to: Endpoint, isIpv6: boolean): Stage[] {
  const ruleset = ({ network }: Endpoint, way: string): Stage => {
    const name = `${RULESET_PREFIXES[network?.kind ?? 'wan']}${isIpv6 ? 'v6' : ''}_${way}`;
    const { middle, last } = legacyDefaults(site, name);
    // An index of 4000 or 40000 and up puts a rule behind the console's own.
    const [late, early] = partition(inChain(site.legacyRules, name), ({ index }) =>
      String(index).startsWith('4'),
    );
    const switches = way === 'IN' ? legacySwitches(from, to) : [];
    return { stage: 'firewall', name, rules: [...early, ...switches, ...middle, ...late, last] };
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
