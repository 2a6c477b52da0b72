import { type Fields, numberOf, type Step, textOf } from '../../../../index.js';
import { externalIdOf, ip, type Site, valuesAt } from '../../core/index.js';
import { firewallGroups } from '../../firewall/groups/firewall-groups.js';
import { newPolicy } from '../../firewall/policies/new-policy.js';
import { policies } from '../../firewall/policies/policies.js';
import { readOrder, zonePairOf } from '../../firewall/policies/policy-order.js';
import {
  firewallRules,
  FIRST_INDEX,
  freeIndex,
  newRule,
  opensConnections,
} from '../../firewall/rules/rules.js';
import { zones } from '../../firewall/zones/zones.js';
import { routes } from '../../networks/routing/routes.js';
import { isWan, networks } from '../../networks/vlans/networks.js';
import { internalZone, isExternal, zoneHolding } from '../../firewall/zones/zone-lookup.js';

const PRIVATE_RANGES = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16'];
const MAIN_LAN = 'Main LAN';

export interface Isolation {
  readonly steps: Step[];
  readonly warnings: string[];
}

/** Cuts the network that `made` creates off from every other one. `site` has that step pending. */
export async function isolation(site: Site, made: Step, mainLan?: Fields): Promise<Isolation> {
  return (await site.firewallModel()) === 'zones'
    ? { steps: await blockPolicies(site, made, mainLan), warnings: [] }
    : dropRule(site, made);
}

export function isIsolationRule(rule: Fields): boolean {
  return textOf(rule.name).endsWith(` -> ${MAIN_LAN}`);
}

/** One policy for each inner zone, so that networks added to a zone later are covered too. */
async function blockPolicies(site: Site, made: Step, mainLan?: Fields): Promise<Step[]> {
  await policies.requires?.(site, 'write');
  const all = await site.list(zones);
  const inner = all.filter((zone) => !isExternal(zone) && zone.zone_key !== 'gateway');
  const internal = internalZone(all);
  const home = all.find((zone) => zone._id === made.after?.firewall_zone_id) ?? internal;
  const main = (mainLan && zoneHolding(inner, mainLan)) ?? internal;

  const steps = [main, ...inner.filter((zone) => zone !== main)].map(async (zone) => {
    const policy = newPolicy({
      name: `Block ${made.name} -> ${zone === main ? MAIN_LAN : textOf(zone.name)}`,
      action: 'block',
      ip_version: 'IPV4_AND_IPV6',
      source_zone: textOf(home._id),
      source_network_ids: [externalIdOf(made)],
      destination_zone: textOf(zone._id),
    });
    const step = await site.createStep(policies, policy);
    // The first match wins, so an older policy that allows the whole zone must come after.
    const order = await readOrder(site, zonePairOf(step.after ?? {}));
    const followers = order.beforeSystemDefined;
    return followers.length > 0
      ? { ...step, context: { section: 'beforeSystemDefined', followers } }
      : step;
  });
  return Promise.all(steps);
}

async function dropRule(site: Site, made: Step): Promise<Isolation> {
  const network = made.after ?? {};
  // A guest network's traffic never passes the LAN rules.
  const ruleset = network.purpose === 'guest' ? 'GUEST_IN' : 'LAN_IN';
  const rules = (await site.list(firewallRules)).filter((rule) => rule.ruleset === ruleset);
  const indexOf = (rule: Fields): number => numberOf(rule.rule_index) ?? 0;
  const openings = rules.filter((rule) => mayAdmit(rule, network));
  const aheadOf = (index: number): Fields[] => openings.filter((rule) => indexOf(rule) < index);
  const usual = freeIndex(rules, { ruleset, rule_index: FIRST_INDEX + Number(network.vlan) });
  const rule_index = aheadOf(usual).length > 0 ? freeIndex(rules, { ruleset }) : usual;

  const group = await site.createStep(firewallGroups, {
    name: `Blocked for ${made.name}`,
    group_type: 'address-group',
    group_members: await innerRanges(site),
  });
  const rule = newRule({
    name: `Block ${made.name} -> ${MAIN_LAN}`,
    ruleset,
    rule_index,
    action: 'drop',
    src_address: ip.networkOf(network.ip_subnet),
    dst_firewallgroup_ids: [group.id],
  });
  return {
    steps: [group, await site.after([group]).createStep(firewallRules, rule)],
    warnings: [
      ...aheadOf(rule_index).map(
        ({ name }) =>
          `Rule '${textOf(name)}' comes first and may let '${made.name}' through. No index before it is free.`,
      ),
      `The rule covers IPv4, which is all that '${made.name}' has. Before you give it IPv6, add a rule to ${ruleset.replace('_', 'v6_')}.`,
    ],
  };
}

/** Whether a rule may accept new connections from a network that it cannot name yet. */
function mayAdmit(rule: Fields, network: Fields): boolean {
  return (
    rule.enabled !== false &&
    rule.action === 'accept' &&
    !rule.src_networkconf_id &&
    !rule.src_mac_address &&
    (!rule.src_address || ip.overlaps(rule.src_address, network.ip_subnet)) &&
    opensConnections(rule)
  );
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
      !PRIVATE_RANGES.some((range) => ip.contains(range, subnet)),
  );
  return [...PRIVATE_RANGES, ...outside.map(ip.networkOf)];
}
