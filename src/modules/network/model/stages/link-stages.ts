import { ALLOW_DHCP, ALLOW_DNS, builtIn, hotspotAllow } from './built-in-rules.js';
import { ANY_FLOW, IPV6 } from '../flows.js';
import { hostOf, type Link, linksOf } from '../hosts.js';
import { unlistedObjects } from './object-rules.js';
import { inChain, rulesBetween } from '../rules-between.js';
import type { Endpoint, Network, Rule, SiteModel, SwitchPort } from '../site-model.js';
import { isDirect, type Leg, type Stage } from './stage.js';

// What a packet meets below the gateway: a blocked client, an access point and the switches.

const ACL_DOUBT = 'only a switch that has ACLs and lies on the way enforces it';

/** From the sender to the gateway, or to a receiver in the same network. */
export function senderStages(site: SiteModel, leg: Leg): Stage[] {
  const { from, to } = leg;
  const stages: Stage[] = [
    { stage: 'client', name: 'connection', rules: cutOffRules(site, from, isDirect(leg)) },
    { stage: 'access_point', name: 'access point', rules: accessPointRules(site, leg) },
  ];
  if (!from.network || from.isGateway) return stages;
  const links = linksOf(site, from);
  if (!isDirect(leg)) {
    return [
      ...stages,
      ...aclStages(site, leg, from.network, [from, gatewayIn(from.network)], links),
    ];
  }
  const { crossed, isWhole, ports } = between(links, linksOf(site, to));
  const isolation = ports.map(({ id, name }) =>
    builtIn(name, 'block', { type: 'port_isolation', id }),
  );
  return [
    ...stages,
    { stage: 'switch', name: 'port isolation', rules: isolation },
    ...aclStages(site, leg, from.network, [from, to], crossed, isWhole),
  ];
}

/** From the gateway to the receiver. */
export function receiverStages(site: SiteModel, leg: Leg): Stage[] {
  const { to } = leg;
  if (!to.network || to.isGateway) return [];
  const frame = [gatewayIn(to.network), to] as const;
  return [
    ...(isDirect(leg) ? [] : aclStages(site, leg, to.network, frame, linksOf(site, to))),
    { stage: 'client', name: 'connection', rules: cutOffRules(site, to, isDirect(leg)) },
  ];
}

function cutOffRules(site: SiteModel, end: Endpoint, staysInNetwork: boolean): Rule[] {
  const host = hostOf(site, end);
  if (!host) return [];
  const shut = linksOf(site, end).flatMap(({ port }) =>
    port?.isOff ? [builtIn(port.name, 'block', { type: 'shut_port', id: port.id })] : [],
  );
  if (!host.isBlocked) return shut;
  const doubt =
    staysInNetwork && host.isWired
      ? 'it is not known whether a blocked wired client is stopped before the gateway'
      : undefined;
  return [...shut, builtIn(host.name, 'block', { type: 'client', id: host.mac, doubt })];
}

function accessPointRules(site: SiteModel, { from, to }: Leg): Rule[] {
  const { wlan, network } = from;
  if (!wlan) return [];
  const block = (doubt?: string, destination = ANY_FLOW.destination): Rule =>
    builtIn(wlan.name, 'block', {
      type: 'wlan',
      id: wlan.id,
      doubt,
      flows: { ...ANY_FLOW, destination },
    });
  const rules: Rule[] = [];
  if (wlan.isolatesClients && wlan.id === to.wlan?.id) {
    const [one, other] = [from, to].map((end) => hostOf(site, end)?.uplink?.mac);
    rules.push(
      block(one && one === other ? undefined : 'it separates the clients of one access point'),
    );
  }
  if (wlan.isGuest || network?.kind === 'guest') {
    const doubt = to.isGateway
      ? 'access points let guests reach only parts of the gateway'
      : undefined;
    rules.push(
      ...[ALLOW_DNS, ALLOW_DHCP, hotspotAllow(site), block(doubt, site.hotspot.restricted)],
      block("access points may drop guests' IPv6", IPV6),
    );
  }
  return rules;
}

/** The devices up to the one at which two hosts' ways meet, and its ports if both are isolated. */
function between(
  one: readonly Link[],
  other: readonly Link[],
): { crossed: Link[]; isWhole: boolean; ports: SwitchPort[] } {
  const up = one.findIndex(({ device }) => device && other.some((link) => link.device === device));
  const down = other.findIndex(({ device }) => device === one[up]?.device);
  const [entry, exit] = [one[up], other[down]];
  if (!entry || !exit) return { crossed: [], isWhole: false, ports: [] };
  // Hosts behind one port meet in a switch that the console does not know.
  const turnsEarly = !!entry.port && entry.port === exit.port;
  const crossed = [...one.slice(0, turnsEarly ? up : up + 1), ...other.slice(0, down)];
  const ports = [entry, exit].flatMap(({ port }) => (port?.isIsolated ? [port] : []));
  return { crossed, isWhole: true, ports: ports.length === 2 && !turnsEarly ? ports : [] };
}

/** A MAC rule sees frames, and those of a routed packet go to the gateway and come from it. */
function aclStages(
  site: SiteModel,
  leg: Leg,
  { id }: Network,
  [sender, receiver]: readonly [Endpoint, Endpoint],
  links: readonly Link[],
  isWhole = !!links.at(-1)?.device?.isGateway,
): Stage[] {
  const macRules = [
    ...inChain(site.macAcls, id),
    ...inChain(unlistedObjects(site).acls, id),
    ...(isDirect(leg) ? inChain(site.isolationAcls, id) : []),
  ];
  if (macRules.length + site.ipAcls.length === 0) return [];
  const switches = isWhole ? links.map(({ device }) => device) : site.devices;
  if (switches.length > 0 && switches.every((device) => device?.hasAcls === false)) {
    // A list of devices without one switch in it may be incomplete.
    if (isWhole || switches.some((device) => device?.isSwitch)) return [];
  }
  const doubt = links.some(({ device }) => device?.hasAcls) ? undefined : ACL_DOUBT;
  return [
    rulesBetween(site, macRules, sender, receiver),
    rulesBetween(site, site.ipAcls, leg.from, leg.to),
  ].map((rules) => ({ stage: 'switch', name: 'switch ACLs', rules, doubt }));
}

function gatewayIn({ gatewayMac }: Network): Endpoint {
  return { addresses: ANY_FLOW.source, macs: gatewayMac ? [gatewayMac] : undefined };
}
