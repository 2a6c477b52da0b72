import { Injectable } from '@nestjs/common';
import { type Fields, fieldsIn, type Impact, type Step, textOf } from '../../../../index.js';
import {
  ChecksPlans,
  type PlanCheck,
  type PlanUnderCheck,
  quotedName,
} from '../../../../internal.js';
import {
  idsOf,
  listToolOf,
  locateServer,
  type Resource,
  type Site,
  SitePlanner,
  valuesAt,
} from '../../core/index.js';
import { devices } from '../../devices/devices.js';
import { natRules } from '../../firewall/nat/nat-rules.js';
import { addressesOf, overlap, trafficTargeting, union } from '../../model/index.js';
import { dnsRecords } from '../../networks/dns/dns-records.js';
import { routes } from '../../networks/routing/routes.js';
import { isWan, networks } from '../../networks/vlans/networks.js';
import { groupOf, wansNamed } from '../../networks/vlans/wans.js';
import { vpnClients, vpnTunnels } from '../../networks/vpn/vpns.js';
import { trafficRoutes } from '../../traffic/traffic.js';
import { readWanLinks } from '../../wan/wan-links.js';
import { mayHoldCloud } from '../lockout/cloud-connections.js';
import { placeConsole } from '../lockout/console-place.js';
import { isOfNetwork } from '../site/planned-records.js';

const LABELS = /^(name|description)$/;
/** Fields of a WAN that leave its IPv4 connection as it is. */
const HARMLESS_ON_WAN =
  /v6|^(name|report_wan_event|wan_provider_capabilities|wan_sla|setting_preference|wan_smartq_.*)$/;
/** Fields by which a WAN that stands by can take over. */
const TAKES_OVER = /^wan_(failover_priority|load_balance_.*|networkgroup)$/;
/** Fields of a LAN that tell a host its DNS servers and its router. */
const IN_LEASE = /^dhcpd_(dns|gateway)/;
const WAN_DNS = ['wan_dns1', 'wan_dns2', 'wan_dns3', 'wan_dns4'];
/** The cloud runs under these names, partly on Amazon's servers. A record for `com` covers them. */
const CLOUD_NAMES = /(^|\.)(ui|ubnt|amazonaws)\.com$|^(\*\.)?com$|^\*$/i;

/** One record, before and after a step. A version that is switched off or absent is left out. */
interface Versions {
  readonly site: Site;
  readonly versions: readonly Fields[];
  /** The changed fields of an update. */
  readonly fields?: readonly string[];
}

/** Says what the record does for the site's way to the cloud or to its console, if anything. */
type Judge = (record: Versions) => Promise<string | false> | string | false;

const JUDGES: readonly (readonly [Resource, Judge])[] = [
  [networks, judgeNetwork],
  [routes, (record) => judgeDestinations(record, 'static-route_network')],
  [vpnTunnels, (record) => judgeDestinations(record, 'remote_vpn_subnets')],
  [vpnClients, judgeVpnClient],
  [dnsRecords, judgeDnsRecord],
  [natRules, judgeNatRule],
  [trafficRoutes, judgeTrafficRoute],
];

/** The console is behind the cloud, or is reached directly and stands outside the site. */
const WORDS = {
  cloud: {
    wan: "is the console's way to the internet",
    route: "may steer the console's traffic to the internet",
    loss: "this server cannot reach the console through Ubiquiti's cloud",
  },
  outside: {
    wan: "may be the site's way to its console",
    route: "may steer the site's traffic to its console",
    loss: 'no undo can reach the gateway',
  },
};

const wordsFor = ({ unifi }: Site): typeof WORDS.cloud =>
  unifi.controller.viaCloud ? WORDS.cloud : WORDS.outside;

/**
 * Finds the steps that may cut the site off from the internet in ways that the site model has no
 * rules for: WANs, routes, DNS and source NAT. `lockoutOf` asks it about the rest. That matters
 * through the cloud, and for a console outside the site.
 */
@ChecksPlans()
@Injectable()
export class UplinkCheck implements PlanCheck {
  async assessPlan({ steps, unifi, reversed }: PlanUnderCheck): Promise<Impact> {
    if (reversed) return {};
    const site = new SitePlanner(unifi);
    const impacts = await Promise.all(steps.map((step) => assessStep(site, step)));
    return impacts.find(Boolean) ?? {};
  }
}

async function assessStep(site: Site, step: Step): Promise<Impact | undefined> {
  const [resource, judge] = JUDGES.find(([{ type }]) => type === step.type) ?? [];
  if (!resource || !judge || !isOfNetwork(step)) return undefined;
  const fields = step.action === 'update' ? Object.keys(step.after ?? {}) : undefined;
  if (fields?.every((field) => LABELS.test(field))) return undefined;
  const before = fields ? await site.find(resource, step.id) : step.before;
  const after = step.after && { ...before, ...step.after };
  const versions = [before, after].flatMap((each) =>
    each && each.enabled !== false ? [each] : [],
  );
  const role = await judge({ site, versions, fields });
  // Asked last, since few steps have a role and it may cost a read.
  if (!role || !(await needsInternet(site))) return undefined;
  const { loss } = wordsFor(site);
  return {
    cutsOffServer: `The ${resource.noun} ${quotedName(step.name)} ${role}. Without the internet, ${loss}.`,
    cutOffListTool: listToolOf(resource),
  };
}

async function needsInternet(site: Site): Promise<boolean> {
  if (site.unifi.controller.viaCloud) return true;
  const lists = { devices: await site.list(devices), networks: await site.list(networks) };
  return placeConsole(await site.unifi.route(), lists).place === 'outside';
}

async function judgeNetwork(record: Versions): Promise<string | false> {
  return (await mayBreakWan(record)) ? wordsFor(record.site).wan : judgeLease(record);
}

async function mayBreakWan({ site, versions, fields }: Versions): Promise<boolean> {
  const wan = versions.find(isWan);
  if (!wan || fields?.every((field) => HARMLESS_ON_WAN.test(field))) return false;
  const links = await readWanLinks(site);
  const inUse = links.filter((link) => link.in_use).map((link) => link.wan_networkgroup);
  const standsBy = inUse.length > 0 && !inUse.includes(groupOf(wan));
  const mayTakeOver = fields?.some((field) => TAKES_OVER.test(field));
  return !standsBy || !!mayTakeOver;
}

/** A console that is a host of the LAN, such as a Cloud Key, takes these with its next lease. */
async function judgeLease({ site, versions, fields }: Versions): Promise<string | false> {
  if (!site.unifi.controller.viaCloud || !fields?.some((field) => IN_LEASE.test(field)))
    return false;
  const { host } = await locateServer(site);
  const holdsHost = versions.some((lan) => idsOf(networks, lan).includes(textOf(host?.network_id)));
  return holdsHost && 'tells the console its DNS servers and its router';
}

async function judgeDestinations(
  { site, versions }: Versions,
  field: string,
): Promise<string | false> {
  const addresses = union(versions.flatMap((each) => valuesAt(each, field)).map(addressesOf));
  // The gateway may know its console by another address than this server does.
  const { remoteAddress } = await site.unifi.route();
  if (mayHoldCloud(addresses) || overlap(addresses, addressesOf(remoteAddress)))
    return wordsFor(site).route;
  const servers = (await wansNamed(site, '')).flatMap((wan) => WAN_DNS.map((key) => wan[key]));
  return (
    overlap(addresses, union(servers.map(addressesOf))) &&
    "steers the traffic to a WAN's DNS server"
  );
}

function judgeVpnClient({ versions }: Versions): string | false {
  const takesOver = versions.some(
    (each) => each.vpn_client_default_route || each.vpn_client_pull_dns,
  );
  return takesOver && "sets the gateway's default route or DNS servers";
}

function judgeDnsRecord({ site, versions }: Versions): string | false {
  if (!site.unifi.controller.viaCloud) return false;
  const isCloudName = versions.some(({ key }) => CLOUD_NAMES.test(textOf(key)));
  return isCloudName && 'answers for a name by which the console finds the cloud';
}

/** A rule that names its sources leaves the gateway's own traffic alone. */
async function judgeNatRule({ site, versions }: Versions): Promise<string | false> {
  const broad = versions.filter(
    ({ type, source_filter }) =>
      type !== 'DNAT' && (fieldsIn(source_filter).filter_type ?? 'NONE') === 'NONE',
  );
  const exits = await Promise.all(
    broad.map((rule) => site.find(networks, textOf(rule.out_interface))),
  );
  return exits.some((exit) => exit && isWan(exit)) && 'translates all traffic that leaves by a WAN';
}

/** Traffic routes steer clients, so they matter where this server is one, or else a Cloud Key. */
async function judgeTrafficRoute({ site, versions }: Versions): Promise<string | false> {
  const { viaCloud, host, client } = await locateServer(site);
  const end = viaCloud ? host : client;
  return !!end && versions.some((route) => trafficTargeting(route)(end)) && wordsFor(site).route;
}
