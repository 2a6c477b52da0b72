import { type Fields, numberOf, textOf, ToolError } from '../../../../index.js';
import { macOf } from '../../clients/clients.js';
import {
  classic,
  crud,
  type Draft,
  formats,
  given,
  isAtLeast,
  type Resource,
} from '../../core/index.js';
import { networks } from '../../networks/vlans/networks.js';
import { requireLegacyFirewall } from '../firewall-model.js';
import { firewallGroups } from '../groups/firewall-groups.js';
import {
  firstIndexOf,
  inFieldsOfFamily,
  refuseOtherFamily,
  refusePortsWithoutProtocol,
} from './rule-family.js';

const SIDES = ['src', 'dst'];
const RULESETS = ['LAN', 'WAN', 'GUEST', 'LANv6', 'WANv6', 'GUESTv6'].flatMap((origin) =>
  ['IN', 'OUT', 'LOCAL'].map((direction) => `${origin}_${direction}`),
);
export const STATE_FLAGS = ['state_new', 'state_established', 'state_related', 'state_invalid'];
/** The create tool's default, which leaves the index to be chosen. */
export const DEFAULT_INDEX = 20_000;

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
    'protocol_v6',
    'protocol_match_excepted',
    'icmp_typename',
    'icmpv6_typename',
    ...STATE_FLAGS,
    'ipsec',
    ...SIDES.flatMap((side) =>
      [
        'address',
        'address_ipv6',
        'port',
        'networkconf_id',
        'networkconf_type',
        'firewallgroup_ids',
      ].map((field) => `${side}_${field}`),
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
    protocol_v6: formats.lowerCase,
    src_address_ipv6: formats.addresses,
    dst_address_ipv6: formats.addresses,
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
    // Under `auto` the console chooses the states itself.
    const manual = STATE_FLAGS.some((state) => state in patch) && { setting_preference: 'manual' };
    const fields = { ...Object.fromEntries(types), ...manual, ...inFieldsOfFamily(patch, current) };
    if (current || patch.rule_index !== DEFAULT_INDEX) return fields;
    // The default index can be had only once in a ruleset.
    return {
      ...fields,
      rule_index: freeIndex(await site.list(firewallRules), { ruleset: patch.ruleset }),
    };
  },
  async validate(draft) {
    refusePortsWithoutProtocol(draft);
    refuseOtherFamily(draft);
    refuseTakenIndex(draft);
    await refuseLowIndex(draft);
  },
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

/** The rule's own index, or the first after it that its ruleset has free. */
export function freeIndex(others: readonly Fields[], { ruleset, rule_index }: Fields): number {
  const taken = new Set(
    others.filter((rule) => rule.ruleset === ruleset).map((rule) => numberOf(rule.rule_index)),
  );
  let index = numberOf(rule_index) ?? firstIndexOf({ ruleset });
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
  const first = firstIndexOf(after);
  if (!changes('rule_index', 'ruleset') || (numberOf(after.rule_index) ?? 0) >= first) return;
  if (!(await isAtLeast(site, '9'))) return;
  const problem = `From Network 9 on, rule_index must be ${first} or more`;
  throw new ToolError('invalid', `${problem} in ${textOf(after.ruleset)}.`);
}
