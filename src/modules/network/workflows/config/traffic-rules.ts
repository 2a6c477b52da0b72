import { omit, pickBy } from 'es-toolkit/object';
import { type Fields, fieldsIn, isFields } from '../../../../index.js';
import { withAdjusted } from '../../core/index.js';
import { completeSide as aclSide } from '../../firewall/acl/acl-side.js';
import { completeFilter } from '../../firewall/nat/nat-filter.js';
import type { Side } from '../../firewall/policies/evaluation-order.js';
import { completeSide } from '../../firewall/policies/policy-side.js';
import { inFieldsOfFamily } from '../../firewall/rules/rule-family.js';
import { firewallRules, freeIndex, STATE_FLAGS } from '../../firewall/rules/rules.js';
import { ALWAYS } from '../../firewall/schedule.js';
import { isIpv6Rule } from '../../model/index.js';
import { qosDestination, qosSource } from '../../traffic/qos/qos-match.js';
import { by, type FileRules, ON } from './file-rules.js';

const MATCH_LISTS = { domains: [], ip_addresses: [], ip_ranges: [], regions: [] };
const NO_FILTER = {
  filter_type: 'NONE',
  firewall_group_ids: [],
  invert_address: false,
  invert_port: false,
};

type Completer = Parameters<typeof withAdjusted>[2][string];

/** Completes each nested part as the plain tools do, unless it states what it matches by. */
function withParts(
  entry: Fields,
  selectors: readonly string[],
  parts: Record<string, Completer>,
): Fields {
  const isOpen = (_: Completer, part: string): boolean =>
    isFields(entry[part]) && selectors.some((selector) => !fieldsIn(entry[part])[selector]);
  return withAdjusted(entry, {}, pickBy(parts, isOpen) as Record<string, Completer>);
}

const policySide: Completer = (side, asked) => completeSide(side as Side, asked, {});

/** The sections that filter, translate and shape traffic. */
export const TRAFFIC_RULES: Readonly<Record<string, FileRules>> = {
  firewall_zones: { only: ['name'] },
  firewall_groups: { keys: { group_members: 'members', group_type: 'type' } },
  firewall_policies: {
    identity: by('name', 'source.zone_id', 'destination.zone_id'),
    sortBy: ['source.zone_id', 'destination.zone_id'],
    hidden: ['predefined'],
    defaults: () => ({
      ...ON,
      protocol: 'all',
      ip_version: 'BOTH',
      icmp_typename: 'ANY',
      icmp_v6_typename: 'ANY',
      connection_state_type: 'ALL',
      connection_states: [],
      create_allow_respond: false,
      logging: false,
      schedule: ALWAYS,
    }),
    implied: ['matching_target', 'matching_target_type', 'port_matching_type'],
    complete: (entry) => ({
      ...(Array.isArray(entry.connection_states) &&
        entry.connection_states.length > 0 && { connection_state_type: 'CUSTOM' }),
      ...withParts(entry, ['matching_target', 'port_matching_type'], {
        source: policySide,
        destination: policySide,
      }),
    }),
  },
  firewall_rules: {
    identity: by('name', 'ruleset'),
    sortBy: ['ruleset', 'rule_index'],
    kept: ['rule_index'],
    view: ({ protocol, protocol_v6, ...rule }) => ({
      ...omit(
        rule,
        ['src', 'dst']
          .filter((side) => !rule[`${side}_networkconf_id`])
          .map((side) => `${side}_networkconf_type`),
      ),
      ...inFieldsOfFamily({
        ruleset: rule.ruleset,
        protocol: (isIpv6Rule(rule) ? protocol_v6 : protocol) || 'all',
      }),
    }),
    complete: (rule) => inFieldsOfFamily(rule),
    implied: ['protocol'],
    defaults: (rule) => ({
      ...ON,
      [isIpv6Rule(rule) ? 'protocol_v6' : 'protocol']: 'all',
      ...(!!rule.src_networkconf_id && { src_networkconf_type: 'NETv4' }),
      ...(!!rule.dst_networkconf_id && { dst_networkconf_type: 'NETv4' }),
      ...(STATE_FLAGS.some((state) => rule[state]) && { setting_preference: 'manual' }),
    }),
    forNew: async ({ ruleset, rule_index }, site) => ({
      rule_index: rule_index ?? freeIndex(await site.list(firewallRules), { ruleset }),
    }),
  },
  acl_rules: {
    sortBy: ['acl_index'],
    kept: ['acl_index'],
    hidden: ['predefined', 'origin_id', 'origin_type'],
    defaults: () => ({ ...ON, specific_enforcers: [] }),
    complete: (rule) =>
      withParts(rule, ['type'], { traffic_source: aclSide, traffic_destination: aclSide }),
  },
  nat_rules: {
    identity: by('description'),
    sortBy: ['rule_index'],
    kept: ['rule_index'],
    hidden: ['is_predefined'],
    complete: (rule) =>
      withParts(rule, ['filter_type'], {
        source_filter: completeFilter,
        destination_filter: completeFilter,
      }),
    defaults: () => ({
      ...ON,
      ip_version: 'IPV4',
      setting_preference: 'manual',
      exclude: false,
      logging: false,
      source_filter: NO_FILTER,
      destination_filter: NO_FILTER,
    }),
  },
  port_forwards: {
    refs: { src_firewall_group_id: 'firewall_groups' },
    kept: ['proto'],
    defaults: () => ({ ...ON, src: 'any', pfwd_interface: 'wan', log: false }),
  },
  client_groups: { kept: ['members'], defaults: () => ({ type: 'CLIENTS', members: [] }) },
  content_filters: {
    defaults: () => ({
      ...ON,
      allow_list: [],
      block_list: [],
      client_macs: [],
      network_ids: [],
      safe_search: [],
      schedule: ALWAYS,
    }),
  },
  qos_rules: {
    sortBy: ['index'],
    kept: ['index'],
    implied: ['matching_target', 'matching_target_type', 'port_matching_type'],
    complete: (rule) =>
      withParts(
        withParts(rule, ['matching_target'], { source: qosSource }),
        ['matching_target', 'port_matching_type'],
        { destination: qosDestination },
      ),
    defaults: () => ({
      ...ON,
      download_burst: 'OFF',
      upload_burst: 'OFF',
      source: { matching_target: 'ANY' },
      destination: { matching_target: 'ANY', port_matching_type: 'ANY' },
      schedule: ALWAYS,
    }),
  },
  object_policies: {
    refs: {
      targets: ({ target_type }) =>
        target_type === 'GROUPS'
          ? 'client_groups'
          : target_type === 'NETWORKS'
            ? 'networks'
            : undefined,
    },
    defaults: () => ({
      ...ON,
      secure: { enabled: false },
      qos: { enabled: false },
      route: { enabled: false },
    }),
  },
  traffic_rules: {
    identity: by('description'),
    defaults: () => ({
      ...ON,
      ...MATCH_LISTS,
      schedule: ALWAYS,
      bandwidth_limit: { enabled: false, download_limit_kbps: 1024, upload_limit_kbps: 1024 },
    }),
  },
  traffic_routes: {
    identity: by('description'),
    defaults: () => ({ ...ON, ...MATCH_LISTS, next_hop: '', kill_switch_enabled: false }),
  },
};
