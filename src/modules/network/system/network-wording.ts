import {
  epochTime,
  fieldsIn,
  type FieldWording,
  type FindRecord,
  itemsIn,
  quoted,
  recordsIn,
  textOf,
  type Wording,
} from '../../../index.js';
import { ruleEnd } from './rule-end-wording.js';

const BANDS = {
  '2g': '2.4 GHz',
  ng: '2.4 GHz',
  '5g': '5 GHz',
  na: '5 GHz',
  '6g': '6 GHz',
  '6e': '6 GHz',
  both: '2.4 and 5 GHz',
};
const PROTOCOLS = { all: 'all', tcp: 'TCP', udp: 'UDP', tcp_udp: 'TCP and UDP', icmp: 'ICMP' };
const ACTIONS = { ALLOW: 'allow', BLOCK: 'block', REJECT: 'reject' };
const IPV6_RULESETS = Object.fromEntries(
  ['LAN', 'WAN', 'guest'].flatMap((side) =>
    ['in', 'out', 'local'].map((way) => [
      `${side.toUpperCase()}v6_${way.toUpperCase()}`,
      `${side} ${way} (IPv6)`,
    ]),
  ),
);
const ORDER = { label: 'order', says: { '*': 'Put {it} in the order {to}' } };
const MOVES = { '*': 'Move {it} from {from} to {to}' };

const kbps = (label: string): FieldWording => ({
  label,
  unit: 'kbps',
  values: { '-1': 'no limit' },
});
const leftOut = (...fields: string[]): Record<string, false> =>
  Object.fromEntries(fields.map((field) => [field, false]));

const usual = (label: string, ...values: unknown[]): FieldWording => ({ label, usual: values });

const weeklySchedule: FieldWording['format'] = (value) =>
  recordsIn(value)
    .map(({ start_days_of_week: days, start_hour, start_minute, duration_minutes }) => {
      const start = Number(start_hour) * 60 + Number(start_minute);
      return `${itemsIn(days).join(', ')} ${clock(start)} to ${clock(start + Number(duration_minutes))}`;
    })
    .join('; ');

function clock(minutes: number): string {
  const ofDay = minutes === 1440 ? minutes : minutes % 1440;
  return [Math.floor(ofDay / 60), ofDay % 60]
    .map((part) => String(part).padStart(2, '0'))
    .join(':');
}

/** A port's id is its switch's MAC and its number. */
function port({ id, name }: { id: string; name: string }, find: FindRecord): string {
  const [mac = '', number] = id.split('/');
  const device = find(mac);
  const named = [...recordsIn(device?.port_overrides), ...recordsIn(device?.port_table)]
    .filter(({ port_idx }) => String(port_idx) === number)
    .map((entry) => textOf(entry.name))
    .find((label) => label !== '' && label !== `Port ${number}`);
  return `port ${number}${named ? ` (${quoted(named)})` : ''} of ${quoted(name.replace(/ port \d+$/, ''))}`;
}

const the = (noun: string) => (): string => `the ${noun}`;

export const NETWORK_WORDING: Wording = {
  nouns: {
    wlan: 'Wi-Fi network',
    device_settings: 'device',
    dhcp_lease: 'DHCP reservation of',
    guest: 'guest access of',
    ap_group: 'access point group',
    firewall_policy_place: 'firewall policy',
  },
  subjects: {
    port_override: port,
    port_settings: port,
    outlet: ({ id, name }, find) => {
      const [mac = ''] = id.split('/');
      const device = textOf(find(mac)?.name);
      return `the outlet ${quoted(name)} of ${device ? quoted(device) : mac}`;
    },
    radio: ({ name }) =>
      name.replace(
        /^(.*) (\w+)$/s,
        (_, device: string, band: string) =>
          `the ${textOf(fieldsIn(BANDS)[band]) || band} radio of ${quoted(device)}`,
      ),
    wlan_key: ({ name }) => `a private key of the Wi-Fi network ${quoted(name)}`,
    acl_order: the('ACL rules'),
    firewall_policy_order: the('firewall policies'),
    gateway_settings: the('gateway'),
    snmp_settings: the('SNMP service'),
    netflow_settings: the('NetFlow export'),
    auto_backup_settings: the('automatic backup'),
    site_leds_settings: the('site'),
    guest_portal: the('guest portal'),
    mdns_settings: the('mDNS service'),
    threat_management: () => 'threat management',
    teleport: () => 'Teleport',
  },
  terms: {
    ...{ networkconf: 'network', portconf: 'port profile', usergroup: 'bandwidth group' },
    ...{ radiusprofile: 'RADIUS profile', firewallgroup: 'firewall group', conf: '', idx: '' },
    ...{
      dhcpd: 'DHCP',
      dhcpdv6: 'DHCPv6',
      dhcpv6: 'DHCPv6',
      ipv4: 'IPv4',
      ipv6: 'IPv6',
      ips: 'addresses',
    },
    ...{
      leasetime: 'lease time',
      src: 'source',
      dst: 'destination',
      mgmt: 'management',
      op: 'operation',
    },
    ...{
      poe: 'PoE',
      qos: 'QoS',
      stp: 'STP',
      upnp: 'UPnP',
      mdns: 'mDNS',
      ipsec: 'IPsec',
      wpa: 'WPA',
    },
    ...{
      ra: 'router advertisement',
      pd: 'prefix delegation',
      smartq: 'smart queue',
      wlan: 'Wi-Fi',
    },
    ...{
      minrate: 'minimum rate',
      ng: '2.4 GHz',
      na: '5 GHz',
      tx: 'transmit',
      rssi: 'signal',
      min: 'minimum',
    },
    ...{
      autobackup: 'backup',
      jumboframe: 'jumbo frames',
      auth: 'authentication',
      macs: 'list',
    },
    ...{
      wireguard: 'WireGuard',
      ike: 'IKE',
      esp: 'ESP',
      dh: 'DH',
      pfwd: 'WAN',
      nexthop: 'next hop',
    },
  },
  fields: {
    ...leftOut('cmd', 'noted', 'parent_id', 'expire_number', 'expire_unit'),
    ...leftOut(
      'device.mac',
      'device.macs',
      'client.mac',
      'client.macs',
      'alarm.source',
      'dhcp_lease.mac',
    ),
    use_fixedip: usual('fixed address', true),
    vlan_enabled: usual('VLAN tagging', true),
    setting_preference: usual('setting preference', 'auto', 'manual'),
    connection_state_type: usual('connections matched', 'ALL'),
    filter_type: usual('type', 'NONE'),
    src_limiting_enabled: {
      ...usual('limit on sources', true),
      says: { false: 'Open {it} to every source' },
    },
    src_limiting_type: usual('kind of source limit', 'ip'),
    tunnel_type: usual('tunnel type', 13),
    tunnel_medium_type: usual('tunnel medium', 6),
    'static-route_type': usual('kind of route', 'nexthop-route'),
    'route.type': usual('type', 'static-route'),
    src_networkconf_type: usual('source network type', 'NETv4'),
    dst_networkconf_type: usual('destination network type', 'NETv4'),
    ap_group_mode: usual('AP group mode', 'all'),
    match_opposite_protocol: { label: 'match of all other protocols', values: { true: 'all but' } },
    l2_isolation: 'client isolation',
    poe_mode: { values: { pasv24: '24 V passive' } },
    wan_smartq_down_rate: kbps('smart queue download rate'),
    wan_smartq_up_rate: kbps('smart queue upload rate'),
    ruleset: { values: IPV6_RULESETS },
    'wlan.networkconf_id': { label: 'network', says: MOVES },
    native_networkconf_id: { label: 'native network', says: MOVES },
    firewall_zone_id: { label: 'zone', says: { '*': 'Move {it} from the zone {from} to {to}' } },
    forward: {
      label: 'forwarding',
      says: { disabled: 'Turn off {it}', 'from:disabled': 'Turn on {it}' },
    },
    disabled: {
      says: { true: 'Turn off {it}', false: 'Turn on {it}', 'from:true': 'Turn on {it}' },
    },
    relay_state: { label: 'power', says: { true: 'Turn on {it}', false: 'Turn off {it}' } },
    blocked: { says: { true: 'Block {it}', false: 'Unblock {it}', none: 'Unblock {it}' } },
    hide_ssid: { label: 'hidden name', says: { true: 'Hide {it}', false: 'Stop hiding {it}' } },
    in_place: { says: { true: 'Move {it} to its place in the order' } },
    ips_mode: {
      label: 'mode',
      values: { ips: 'detect and block', ids: 'detect only' },
      says: { disabled: 'Turn off {it}', 'from:disabled': 'Turn on {it}, set to {to}' },
    },
    security: {
      values: {
        wpapsk: 'passphrase',
        wpaeap: 'enterprise sign-in',
        open: 'open, with no passphrase',
      },
    },
    wpa_mode: { values: { wpa2: 'WPA2' } },
    wlan_band: { label: 'band', values: BANDS },
    wlan_bands: { label: 'bands', values: BANDS },
    is_guest: 'guest rules',
    schedule_with_duration: { label: 'hours off', format: weeklySchedule },
    ap_group_ids: 'access point groups',
    network_ids: 'networks',
    excluded_networkconf_ids: 'blocked networks',
    device_macs: 'devices',
    member_device_macs: 'devices',
    client_macs: 'clients',
    group_members: 'members',
    enabled_categories: 'categories',
    orderedAclRuleIds: ORDER,
    before_predefined_ids: ORDER,
    after_predefined_ids: ORDER,
    action: { values: ACTIONS },
    protocol: { values: PROTOCOLS },
    proto: { label: 'protocol', values: PROTOCOLS },
    create_allow_respond: usual('return traffic', false),
    log: usual('logging', false),
    logging: usual('logging', false),
    ip_version: { values: { BOTH: 'IPv4 and IPv6', IPV4: 'IPv4', IPV6: 'IPv6' } },
    'firewall_policy.source': { format: ruleEnd },
    'firewall_policy.destination': { format: ruleEnd },
    'qos_rule.source': { format: ruleEnd },
    'qos_rule.destination': { format: ruleEnd },
    'port_forward.fwd': 'inside address',
    'port_forward.fwd_port': 'inside port',
    'port_forward.dst_port': 'outside port',
    'port_forward.src': { label: 'allowed sources', values: { any: 'anywhere' } },
    fixed_ip: 'address',
    ip_subnet: 'address and subnet',
    dhcpd_start: 'first DHCP address',
    dhcpd_stop: 'last DHCP address',
    'static-route_network': 'destination',
    'static-route_nexthop': 'next hop',
    'static-route_distance': 'distance',
    ht: { label: 'channel width', unit: 'MHz' },
    tx_power: { unit: 'dBm' },
    min_rssi: { unit: 'dBm' },
    autobackup_cron_expr: 'schedule (cron)',
    expire: { label: 'access time', unit: 'minutes' },
    qos_rate_max_down: kbps('download limit'),
    qos_rate_max_up: kbps('upload limit'),
    download_limit_kbps: kbps('download limit'),
    upload_limit_kbps: kbps('upload limit'),
    rxRateLimitKbps: kbps('download limit'),
    txRateLimitKbps: kbps('upload limit'),
    dataUsageLimitMBytes: { label: 'data limit', unit: 'MB' },
    'guest.end': { format: epochTime },
  },
  phrases: {
    network: ['on VLAN {vlan}', 'at {ip_subnet}'],
    wlan: ['on the network {networkconf_id}'],
    wlan_key: ['for the network {networkconf_id}'],
    firewall_policy: [
      ', set to {action}',
      '{match_opposite_protocol}',
      '{protocol} traffic',
      'from {source}',
      'to {destination}',
    ],
    port_forward: ['from outside port {dst_port} to {fwd}', 'port {fwd_port}'],
    dhcp_lease: ['at {fixed_ip}'],
    dns_record: ['for {value}'],
    route: ['to {static-route_network}', 'through {static-route_nexthop}'],
    guest: ['lasting {minutes} minutes'],
    voucher: ['worth {timeLimitMinutes} minutes'],
    honeypot: ['on the network {network_id}'],
    vpn_user: ['of {network_id}'],
  },
};
