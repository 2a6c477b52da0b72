import { type Fields, type Step, textOf } from '../../../../index.js';
import { quotedName } from '../../../../internal.js';
import { ifOffered, type Site, valuesAt } from '../../core/index.js';
import * as ip from '../../addresses/ip.js';
import { firewallGroups } from '../../firewall/groups/firewall-groups.js';
import { insertNumbered } from '../../firewall/order/numbered-rules.js';
import { indexOf, RULE_NUMBERING, stateFlags } from '../../firewall/rules/plan-legacy-rule.js';
import { firstIndexOf } from '../../firewall/rules/rule-family.js';
import { firewallRules, freeIndex, newRule } from '../../firewall/rules/rules.js';
import {
  addressesOf,
  decodeLegacyRule,
  decodeNamedRecords,
  IPV6,
  mayOpenFrom,
  type Rule,
  trafficTargeting,
  union,
} from '../../model/index.js';
import { routes } from '../../networks/routing/routes.js';
import { isWan, networks } from '../../networks/vlans/networks.js';

const MAIN_LAN = 'Main LAN';
const MAX_GROUP_NAME = 64;

export function blockName(network: Step, target = MAIN_LAN): string {
  return `Block ${network.name} -> ${target}`;
}

export function isIsolationBlock({ name }: Pick<Rule, 'name'>): boolean {
  return name.endsWith(` -> ${MAIN_LAN}`);
}

/** The legacy rules that drop a new network's connections in these states, or in all if none is named. */
export async function dropRules(
  site: Site,
  made: Step,
  states: readonly string[],
): Promise<{ steps: Step[]; warnings: string[]; exceptions: string[] }> {
  const network = made.after ?? {};
  const group = await site.createStep(firewallGroups, {
    name: `Blocked for ${made.name}`.slice(0, MAX_GROUP_NAME),
    group_type: 'address-group',
    group_members: await innerRanges(site),
  });
  // IPv6 prefixes come later and may change, so these name the network and catch its packets as
  // they leave for another one. Its way to the internet stays open.
  const ipv6 = { src_networkconf_id: made.id, src_networkconf_type: 'NETv4' };
  const rules = [
    {
      name: blockName(made),
      // A guest network's traffic never passes the LAN rules.
      ruleset: network.purpose === 'guest' ? 'GUEST_IN' : 'LAN_IN',
      src_address: ip.networkOf(network.ip_subnet),
      dst_firewallgroup_ids: [group.id],
    },
    { name: blockName(made, 'LANs (IPv6)'), ruleset: 'LANv6_OUT', ...ipv6 },
    { name: blockName(made, 'guests (IPv6)'), ruleset: 'GUESTv6_OUT', ...ipv6 },
  ];
  const steps = [group];
  for (const rule of rules) {
    const fields = newRule({ ...rule, ...stateFlags(states), action: 'drop' });
    steps.push(...(await aheadOfAccepts(site.after(steps), fields, network)));
  }
  const untested = `No report from a real console confirms the IPv6 rules. Test them if you give ${quotedName(made.name)} IPv6.`;
  return { steps, warnings: [untested], exceptions: await openTrafficRules(site) };
}

/** Makes a rule ahead of each one that may admit the network. Those move back if no index is free. */
async function aheadOfAccepts(site: Site, rule: Fields, network: Fields): Promise<Step[]> {
  const others = (await site.list(firewallRules)).filter(({ ruleset }) => ruleset === rule.ruleset);
  const opening = Math.min(...others.filter(await admitsFrom(site, network)).map(indexOf));
  const first = firstIndexOf(rule);
  const usual = first + Number(network.vlan);
  const lowest = freeIndex(others, { ...rule, rule_index: usual }) < opening ? usual : first;
  return insertNumbered(site, RULE_NUMBERING, rule, others, [lowest, opening]);
}

/** Tells whether a rule, once enabled, may accept new connections from a network. */
async function admitsFrom(site: Site, network: Fields): Promise<(rule: Fields) => boolean> {
  const named = decodeNamedRecords({ groups: await site.list(firewallGroups) });
  // No rule can name the network yet, and it may get any IPv6 prefix.
  const hosts = { addresses: union([addressesOf(network.ip_subnet), IPV6]) };
  return (record) => {
    const rule = decodeLegacyRule(record, named);
    return rule.action === 'allow' && mayOpenFrom(rule, hosts);
  };
}

/** Traffic rules have an order of their own, and no firewall rule can be put ahead of them. */
async function openTrafficRules(site: Site): Promise<string[]> {
  return ((await ifOffered(site.v2('trafficrules'))) ?? [])
    .filter(
      (rule) =>
        rule.enabled &&
        rule.action === 'ALLOW' &&
        ['LOCAL_NETWORK', 'IP'].includes(textOf(rule.matching_target)) &&
        trafficTargeting(rule)({}),
    )
    .map(({ description }) => `traffic rule ${quotedName(textOf(description))}`);
}

/** The private ranges, and what the site's networks, tunnels and routes use outside them. */
async function innerRanges(site: Site): Promise<string[]> {
  const [held, routed] = await Promise.all([site.list(networks), site.list(routes)]);
  const subnets = [
    ...held
      .filter((network) => !isWan(network))
      .flatMap((network) => [network.ip_subnet, ...valuesAt(network, 'remote_vpn_subnets')]),
    ...routed.map((route) => route['static-route_network']),
  ];
  const outside = subnets.filter(
    (subnet) =>
      ip.parseSpan(subnet)?.family === 'ipv4' &&
      // Anything wider is a default route, which leads to the internet.
      ip.prefixOf(subnet) >= 8 &&
      !ip.PRIVATE_RANGES.some((range) => ip.contains(range, subnet)),
  );
  return [...ip.PRIVATE_RANGES, ...outside.map(ip.networkOf)];
}
