import { isNull } from 'es-toolkit/predicate';
import { omit, omitBy, pickBy } from 'es-toolkit/object';
import {
  type Fields,
  fieldsIn,
  isFields,
  recordsIn,
  textOf,
  ToolError,
} from '../../../../index.js';
import { formats, type Site, withAdjusted, withManual } from '../../core/index.js';
import { SHUT } from '../../devices/ports/port-shutdown.js';
import { withTaggingMode } from '../../devices/ports/tagged-vlans.js';
import { completeSide as aclSide } from '../../firewall/acl/acl-side.js';
import { completeFilter } from '../../firewall/nat/nat-filter.js';
import type { Side } from '../../firewall/policies/evaluation-order.js';
import { completeSide } from '../../firewall/policies/policy-side.js';
import { inFieldsOfFamily } from '../../firewall/rules/rule-family.js';
import { freeIndex, firewallRules } from '../../firewall/rules/rules.js';
import { ALWAYS } from '../../firewall/schedule.js';
import { networkHolding } from '../../networks/dhcp/lease-address.js';
import { NETWORK_PREFERENCES } from '../../networks/vlans/adjust-network.js';
import { dhcpSwitches } from '../../networks/vlans/dhcp-options.js';
import { isLan } from '../../networks/vlans/networks.js';
import { newVlan } from '../../networks/vlans/new-vlan.js';
import type { VlanSettings } from '../../networks/vlans/vlan-settings.js';
import { qosDestination, qosSource } from '../../traffic/qos/qos-match.js';
import { WLAN_PREFERENCES } from '../../wifi/wlans/adjust-wlan.js';
import { wlanBands } from '../../wifi/wlans/bands.js';
import { withWpa3 } from '../../wifi/wlans/security.js';

/** The name of a section's record that comes with the console. */
export type BuiltInName = (section: string) => string | undefined;

/**
 * What a section needs to be written in a file, beyond its description. All of these use the
 * console's field names, with names in place of ids.
 */
export interface FileRules {
  /** The paths that tell one record from another. The first is its name. Defaults to `name`. */
  readonly identity?: (entry: Fields) => readonly string[];
  /**
   * Fields that no two records share. With `prune`, a record that holds one is renamed: it could not
   * be deleted while in use, nor its successor made beside it.
   */
  readonly successorBy?: readonly string[];
  /** The fields that an export sorts by, before the identity. */
  readonly sortBy?: readonly string[];
  /** The only fields that a file has. Defaults to those of the field rules. */
  readonly only?: readonly string[];
  /** Fields that mean nothing on another site, or that the console derives. */
  readonly hidden?: readonly string[];
  /** Fields with no default. An export always states them, and `prune` leaves them if a file does not. */
  readonly kept?: readonly string[];
  /** References that the description does not list, each with the section that it leads to. */
  readonly refs?: Readonly<Record<string, string | ((entry: Fields) => string | undefined)>>;
  /** The file's key for a field, where it is not the usual one. */
  readonly keys?: Readonly<Record<string, string>>;
  /** A record as it behaves, where the console leaves out what the defaults would fill in. */
  readonly view?: (record: Fields) => Fields;
  /** An entry as it was typed, in the form that an export has. */
  readonly respell?: (entry: Fields) => Fields;
  /** What a left-out field means, beyond the field rules' usual values. A new record is sent these. */
  readonly defaults?: (entry: Fields, builtIn: BuiltInName) => Fields;
  /** Adds the switches that follow from an entry's other fields. An export leaves out `implied`. */
  readonly complete?: (entry: Fields) => Fields;
  readonly implied?: readonly string[];
  /** The secret, or the list with secrets, that a new record needs and does not have. */
  readonly lacks?: (entry: Fields) => string | undefined;
  /** What a new record gets where the entry is silent. `fields` has ids. */
  readonly forNew?: (fields: Fields, site: Site, vlans: VlanSettings) => Fields | Promise<Fields>;
}

const ON = { enabled: true };
const MATCH_LISTS = { domains: [], ip_addresses: [], ip_ranges: [], regions: [] };
const NO_FILTER = {
  filter_type: 'NONE',
  firewall_group_ids: [],
  invert_address: false,
  invert_port: false,
};
const STATES = ['state_new', 'state_established', 'state_related', 'state_invalid'];
const PORT_REFS = {
  voice_networkconf_id: 'networks',
  multicast_router_networkconf_ids: 'networks',
};
const NUMBERS_OF = new Map<unknown, string[]>([
  ['MX', ['priority']],
  ['SRV', ['port', 'priority', 'weight']],
]);
const NETWORK_SECRETS = new Map<unknown, string>([
  ['pppoe', 'x_wan_password'],
  ['wireguard-server', 'x_wireguard_private_key'],
  ['l2tp-server', 'x_ipsec_pre_shared_key'],
  ['ipsec-vpn', 'x_ipsec_pre_shared_key'],
]);

const by =
  (...paths: string[]): (() => string[]) =>
  () =>
    paths;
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
/** The console ignores `forward: disabled` by itself. */
const withPortModes = (port: Fields): Fields =>
  withTaggingMode(
    port.forward === 'disabled'
      ? { ...SHUT, portconf_id: null, voice_networkconf_id: null, ...port }
      : port,
  );
const PORT: FileRules = {
  view: withTaggingMode,
  respell: withPortModes,
  complete: (port) => omitBy(withPortModes(port), isNull),
};

const isAddressRecord = ({ record_type }: Fields): boolean =>
  /^(A|AAAA|CNAME)$/.test(textOf(record_type));
const isIpv6 = ({ ruleset }: Fields): boolean => textOf(ruleset).includes('v6');
const unless = (entry: Fields, field?: string): string | undefined =>
  field && !entry[field] ? field : undefined;

export const FILE_RULES: Readonly<Record<string, FileRules>> = {
  networks: {
    hidden: ['dpigroup_id', 'remote_site_id', 'sdwan_remote_site_id', 'wireguard_public_key'],
    kept: ['purpose', 'vlan', 'ip_subnet', 'dhcpd_start', 'dhcpd_stop', 'firewall_zone_id'],
    refs: {
      firewall_zone_id: 'firewall_zones',
      usergroup_id: 'bandwidth_groups',
      single_network_lan: 'networks',
      local_vpn_networkconf_ids: 'networks',
      igmp_proxy_downstream_networkconf_ids: 'networks',
    },
    successorBy: ['vlan', 'ip_subnet'],
    keys: { ip_subnet: 'subnet', firewall_zone_id: 'zone' },
    view: (network) => (isLan(network) ? { dhcpd_enabled: false, ...network } : network),
    defaults: ({ purpose = 'corporate', vlan, ip_subnet, dhcp_relay_enabled }) => ({
      ...ON,
      purpose,
      ...(isLan({ purpose }) && {
        vlan_enabled: !!vlan,
        dhcpd_enabled: !!ip_subnet && purpose !== 'vlan-only' && !dhcp_relay_enabled,
        dhcpd_conflict_checking: true,
        mdns_enabled: false,
      }),
    }),
    complete: (entry) => ({
      ...withManual(NETWORK_PREFERENCES, withoutPreferences(entry)),
      ...dhcpSwitches(entry),
      ...entry,
    }),
    lacks: (entry) => unless(entry, NETWORK_SECRETS.get(entry.wan_type ?? entry.vpn_type)),
    forNew({ dhcpd_enabled, ip_subnet }, _site, vlans) {
      if (!dhcpd_enabled || !ip_subnet) return {};
      const subnet = textOf(ip_subnet);
      const { dhcpd_start, dhcpd_stop } = newVlan({ name: '', vlan_id: 0, subnet }, vlans);
      return { dhcpd_start, dhcpd_stop };
    },
  },
  wlans: {
    hidden: [
      'x_iapp_key',
      'wlangroup_id',
      'dpigroup_id',
      'roam_cluster_id',
      'passphrase_autogenerated',
    ],
    // A console holds the bands twice, and only the list can say 6 GHz.
    view: ({ wlan_band, ...wlan }) => ({
      ...(!!wlan_band && { wlan_bands: wlanBands([wlan_band], 'wlan_band') }),
      ...wlan,
    }),
    respell: ({ wlan_band, ...entry }) => ({
      ...(!!wlan_band && { wlan_bands: wlanBands([wlan_band], 'wlan_band') }),
      ...(entry.wpa_mode === 'wpa3' ? withWpa3(entry) : entry),
    }),
    defaults: (_, builtIn) => ({
      ...ON,
      security: 'wpapsk',
      wpa_mode: 'wpa2',
      wlan_bands: ['2g', '5g'],
      ap_group_mode: 'all',
      ap_group_ids: [builtIn('ap_groups') ?? []].flat(),
      usergroup_id: builtIn('bandwidth_groups'),
      mac_filter_policy: 'allow',
      bss_transition: true,
      minrate_setting_preference: 'auto',
      minrate_ng_enabled: false,
      minrate_na_enabled: false,
      minrate_ng_data_rate_kbps: 1000,
      minrate_na_data_rate_kbps: 6000,
    }),
    complete: (entry) => ({
      ...withManual(WLAN_PREFERENCES, withoutPreferences(entry)),
      ...(!!entry.minrate_ng_data_rate_kbps && { minrate_ng_enabled: true }),
      ...(!!entry.minrate_na_data_rate_kbps && { minrate_na_enabled: true }),
      ...withWpa3(omit(entry, ['wpa_mode'])),
      ...(!!entry.ap_group_ids && { ap_group_mode: 'groups' }),
      ...entry,
    }),
    lacks: (wlan) =>
      wlan.security === 'wpapsk' && wlan.enabled
        ? unless(
            wlan,
            wlan.private_preshared_keys_enabled ? 'private_preshared_keys' : 'x_passphrase',
          )
        : undefined,
  },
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
        protocol: (isIpv6(rule) ? protocol_v6 : protocol) || 'all',
      }),
    }),
    complete: (rule) => inFieldsOfFamily(rule),
    implied: ['protocol'],
    defaults: (rule) => ({
      ...ON,
      [isIpv6(rule) ? 'protocol_v6' : 'protocol']: 'all',
      ...(!!rule.src_networkconf_id && { src_networkconf_type: 'NETv4' }),
      ...(!!rule.dst_networkconf_id && { dst_networkconf_type: 'NETv4' }),
      ...(STATES.some((state) => rule[state]) && { setting_preference: 'manual' }),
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
  static_routes: { defaults: () => ({ ...ON, type: 'static-route' }) },
  dns_records: {
    // A name has one address, as a rule, but any number of TXT or MX records.
    identity: (record) =>
      isAddressRecord(record) ? ['key', 'record_type'] : ['key', 'record_type', 'value'],
    // A console shows 0 for the numbers that a record's type does not have.
    view: (record) =>
      omitBy(
        record,
        (value, field) => value === 0 && !NUMBERS_OF.get(record.record_type)?.includes(field),
      ),
    defaults: (record) => ({ ...ON, ...(isAddressRecord(record) && { ttl: 0 }) }),
  },
  dynamic_dns: { identity: by('host_name'), lacks: (entry) => unless(entry, 'x_password') },
  dhcp_leases: {
    identity: by('mac'),
    only: ['mac', 'name', 'fixed_ip', 'network_id', 'local_dns_record', 'local_dns_record_enabled'],
    kept: ['name', 'network_id'],
    respell: (lease) =>
      lease.mac ? { ...lease, mac: formats.macAddress(lease.mac, 'mac') } : lease,
    defaults: ({ local_dns_record }) =>
      local_dns_record ? { local_dns_record_enabled: true } : {},
    async forNew({ network_id, fixed_ip }, site) {
      if (network_id || !fixed_ip) return {};
      const network = await networkHolding(site, fixed_ip);
      if (network) return { network_id: network._id };
      throw new ToolError('not_found', `No network holds ${textOf(fixed_ip)}.`);
    },
  },
  radius_accounts: {
    hidden: ['ulp_user_id'],
    kept: ['vlan', 'tunnel_type', 'tunnel_medium_type'],
    lacks: (entry) => unless(entry, 'x_password'),
  },
  radius_profiles: {
    lacks: (profile) =>
      ['auth_servers', 'acct_servers'].find((list) =>
        recordsIn(profile[list]).some((server) => !server.x_secret),
      ),
  },
  ap_groups: { defaults: () => ({ device_macs: [], for_wlanconf: false }) },
  client_groups: { defaults: () => ({ type: 'CLIENTS', members: [] }) },
  port_profiles: {
    kept: ['native_networkconf_id'],
    ...PORT,
    refs: PORT_REFS,
    defaults: () => ({ forward: 'all', poe_mode: 'auto' }),
  },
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
  switch_ports: {
    ...PORT,
    identity: by('parent_id', 'port_idx'),
    refs: { ...PORT_REFS, parent_id: 'devices' },
    keys: { parent_id: 'device', port_idx: 'port' },
    defaults: ({ port_idx }) => ({
      name: `Port ${textOf(port_idx)}`,
      forward: 'all',
      op_mode: 'switch',
      poe_mode: 'auto',
    }),
  },
};

/** The switches that say whether the console or the user chooses other fields. */
export function withoutPreferences(fields: Fields): Fields {
  return omit(
    fields,
    Object.keys(fields).filter((field) => field.endsWith('_preference')),
  );
}
