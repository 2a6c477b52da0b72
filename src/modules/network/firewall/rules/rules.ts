import { type Fields, numberOf, textOf, ToolError } from '../../../../index.js';
import { macOf } from '../../clients/clients.js';
import { classic, crud, type Draft, formats, given, type Resource } from '../../core/index.js';
import { networks } from '../../networks/vlans/networks.js';
import { requireLegacyFirewall } from '../firewall-model.js';
import { firewallGroups } from '../groups/firewall-groups.js';
import { firstLockout, lockout } from '../lockout.js';
import { ruleVerdict } from './rule-verdict.js';

const SIDES = ['src', 'dst'];
const RULESETS = ['LAN', 'WAN', 'GUEST', 'LANv6', 'WANv6', 'GUESTv6'].flatMap((origin) =>
  ['IN', 'OUT', 'LOCAL'].map((direction) => `${origin}_${direction}`),
);
export const FIRST_INDEX = 20_000;

export const firewallRules: Resource = {
  type: 'firewall_rule',
  section: 'firewall_rules',
  noun: 'firewall rule',
  at: classic('rest/firewallrule'),
  idKey: 'rule_id',
  tools: crud('firewall_rule'),
  summary: [
    '_id',
    'name',
    'ruleset',
    'rule_index',
    'action',
    'enabled',
    'protocol',
    ...SIDES.flatMap((side) =>
      ['address', 'port', 'networkconf_id', 'networkconf_type', 'firewallgroup_ids'].map(
        (field) => `${side}_${field}`,
      ),
    ),
    'src_mac_address',
  ],
  required: ['name', 'ruleset', 'action'],
  lookups: { src_mac_address: macOf },
  formats: {
    name: formats.trimmed,
    ruleset: formats.oneOf(...RULESETS),
    action: formats.oneOf('accept', 'drop', 'reject'),
    protocol: formats.lowerCase,
    src_address: formats.addresses,
    dst_address: formats.addresses,
    src_port: formats.ports,
    dst_port: formats.ports,
    src_mac_address: formats.macAddress,
  },
  refs: {
    src_networkconf_id: networks,
    dst_networkconf_id: networks,
    src_firewallgroup_ids: firewallGroups,
    dst_firewallgroup_ids: firewallGroups,
  },
  requires: requireLegacyFirewall,
  async adjust(patch, current, site) {
    // From Network 9 a rule that names a network must also say which of its addresses it means.
    const types = SIDES.filter(
      (side) => patch[`${side}_networkconf_id`] && !current?.[`${side}_networkconf_type`],
    ).map((side) => [`${side}_networkconf_type`, 'NETv4'] as const);
    const fields = { ...Object.fromEntries(types), ...patch };
    if (current || patch.rule_index !== FIRST_INDEX) return fields;
    // The default index can be had only once in a ruleset.
    return { ...fields, rule_index: freeIndex(await site.list(firewallRules), patch) };
  },
  async validate(draft) {
    refusePortsWithoutProtocol(draft);
    refuseTakenIndex(draft);
    await refuseLowIndex(draft);
  },
  impact: async (edit) => lockout(firewallRules, edit, await ruleVerdict(edit.site)),
  cutsOffThrough: (rules, ...sites) => firstLockout(firewallRules, rules, sites, ruleVerdict),
};

/** The fields of a new rule, from those that were given. */
export function newRule(fields: Fields): Fields {
  return given({
    enabled: true,
    protocol: 'all',
    ...fields,
    logging: fields.logging || null,
    src_networkconf_type: fields.src_networkconf_id ? fields.src_networkconf_type : null,
    dst_networkconf_type: fields.dst_networkconf_id ? fields.dst_networkconf_type : null,
  });
}

/** A rule with no state ticked matches them all. */
export function opensConnections(rule: Fields): boolean {
  return !!rule.state_new || !(rule.state_established || rule.state_related || rule.state_invalid);
}

function refusePortsWithoutProtocol({ after, changes }: Draft): void {
  if (!(after.src_port || after.dst_port) || !changes('protocol', 'src_port', 'dst_port')) return;
  if (['tcp', 'udp', 'tcp_udp', '6', '17'].includes(textOf(after.protocol))) return;
  throw new ToolError('invalid', 'A rule with ports needs protocol tcp, udp or tcp_udp.');
}

/** The rule's own index, or the first after it that its ruleset has free. */
export function freeIndex(others: readonly Fields[], { ruleset, rule_index }: Fields): number {
  const taken = new Set(
    others.filter((rule) => rule.ruleset === ruleset).map((rule) => numberOf(rule.rule_index)),
  );
  let index = numberOf(rule_index) ?? FIRST_INDEX;
  while (taken.has(index)) index += 1;
  return index;
}

function refuseTakenIndex({ after, others, changes }: Draft): void {
  const [asked, free] = [numberOf(after.rule_index), freeIndex(others, after)];
  if (!changes('rule_index', 'ruleset') || (asked ?? free) === free) return;
  throw new ToolError(
    'conflict',
    `rule_index ${asked} is taken in ${textOf(after.ruleset)}. The next free one is ${free}.`,
  );
}

async function refuseLowIndex({ site, after, changes }: Draft): Promise<void> {
  if (!changes('rule_index') || (numberOf(after.rule_index) ?? 0) >= FIRST_INDEX) return;
  const [system] = await site.classic('stat/sysinfo');
  if (Number.parseInt(textOf(system?.version)) < 9) return;
  throw new ToolError('invalid', `From Network 9 on, rule_index must be ${FIRST_INDEX} or more.`);
}
