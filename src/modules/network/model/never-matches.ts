import { uniq } from 'es-toolkit/array';
import { locate } from './locate.js';
import { isEmpty } from './rule-space.js';
import type { Network, Rule, SiteModel, Zone } from './site-model.js';

const SIDES = ['source', 'destination'] as const;
type Side = (typeof SIDES)[number];

/** Why no packet can match a rule, wherever it is in its list. */
export function whyNeverMatches(site: SiteModel, rule: Rule): string | undefined {
  if (isEmpty(rule.flows)) return 'no packet has its protocol, ports and addresses together';
  return SIDES.map((side) => whyNoHosts(site, rule, side)).find(Boolean);
}

function whyNoHosts(site: SiteModel, rule: Rule, side: Side): string | undefined {
  const { networks } = rule[side];
  if (networks?.length === 0) return `its ${side} network no longer exists`;
  if (rule.type === 'firewall_policy') return whyOtherZone(site, rule, side);
  if (rule.type !== 'firewall_rule') return undefined;
  // A ruleset sees what enters from its kind of network or, for OUT, what leaves to it.
  const [, kind, way] = /^(LAN|GUEST)(?:v6)?_(\w+)$/.exec(rule.chain) ?? [];
  if (!kind || (way === 'OUT') !== (side === 'destination')) return undefined;
  const [network] = networks ?? [];
  if (network?.kind !== (kind === 'LAN' ? 'guest' : 'lan')) return undefined;
  const ruleset = rule.chain.replace(kind, kind === 'LAN' ? 'GUEST' : 'LAN');
  return `the traffic of network '${network.name}' passes ${ruleset}, not ${rule.chain}`;
}

function whyOtherZone(site: SiteModel, rule: Rule, side: Side): string | undefined {
  const id = rule.chain.split('/')[SIDES.indexOf(side)];
  const zone = site.zones.find((each) => each.id === id);
  if (!zone) return undefined;
  const isElsewhere = (network?: Network): boolean =>
    !!network?.zone && network.isRoutedByGateway && network.zone.id !== zone.id;
  const outside = (homes: readonly (Zone | undefined)[]): string =>
    `in zone ${uniq(homes.map((home) => home?.name)).join(' and ')}, and its ${side} zone is ${zone.name}`;

  // The gateway has an address in every network.
  const { networks } = rule[side];
  if (networks && zone.kind !== 'gateway' && networks.every(isElsewhere)) {
    const names = networks.map(({ name }) => `'${name}'`).join(', ');
    const subject = networks.length > 1 ? `networks ${names} are` : `network ${names} is`;
    return `${subject} ${outside(networks.map((network) => network.zone))}`;
  }
  // A packet's source zone is the one that it comes in from, and anyone can forge a source address.
  if (side === 'source' && (rule.action === 'block' || zone.kind === 'external')) return undefined;
  const places = locate(site, rule.flows[side]);
  const isForeign = places.every(
    ({ network, isGateway }) => isElsewhere(network) && !(isGateway && zone.kind === 'gateway'),
  );
  if (!isForeign) return undefined;
  return `its ${side} addresses are ${outside(places.map(({ network }) => network?.zone))}`;
}
