import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Glossaries, type Glossary, type NameSource, Wordings } from '../../../index.js';
import { NetworkApi } from '../core/index.js';
import { NETWORK_WORDING } from './network-wording.js';

const DEVICES = [
  ...['ap_mac', 'sw_mac', 'gw_mac', 'device_mac', 'device_macs', 'member_device_macs'],
  ...['uplink_mac', 'last_uplink_mac', 'get_topology.parent', 'get_packet_capture.mac'],
];

const NAMES: readonly NameSource[] = [
  {
    list: 'list_known_clients',
    key: 'mac',
    fields: [
      ...['client_mac', 'client_macs', 'src_mac', 'dst_mac', 'src_mac_address'],
      ...['list_guests.mac', 'get_anomalies.mac', 'get_client_sessions.mac'],
      ...['list_client_groups.members', 'list_object_policies.targets'],
    ],
  },
  {
    list: 'list_networks',
    fields: [
      ...['network_id', 'network_ids', 'networkconf_id', 'networkconf_ids', 'key_network_ids'],
      ...['native_networkconf_id', 'tagged_networkconf_ids', 'excluded_networkconf_ids'],
      ...['voice_networkconf_id', 'src_networkconf_id', 'dst_networkconf_id', 'network_conf_id'],
      ...['last_connection_network_id', 'virtual_network_override_id', 'enabled_networks'],
      ...['in_interface', 'out_interface', 'list_active_routes.interface'],
      'list_object_policies.targets',
    ],
  },
  { list: 'list_client_groups', fields: ['list_object_policies.targets'] },
  { list: 'list_firewall_zones', fields: ['zone_id', 'firewall_zone_id'] },
  {
    list: 'list_firewall_groups',
    fields: [
      ...['src_firewallgroup_ids', 'dst_firewallgroup_ids', 'firewall_group_ids'],
      ...['ip_group_id', 'port_group_id'],
    ],
  },
  { list: 'list_port_forwards', fields: ['origin_id'] },
  { list: 'list_port_profiles', fields: ['portconf_id'] },
  { list: 'list_bandwidth_groups', fields: ['usergroup_id'] },
  { list: 'list_ap_groups', fields: ['ap_group_ids'] },
  { list: 'list_radius_profiles', fields: ['radiusprofile_id'] },
  { list: 'list_wlans', fields: ['wlanconf_id'] },
];

const within = (tools: string[], figures: Record<string, string>): [string, string][] =>
  tools.flatMap((tool) =>
    Object.entries(figures).map(([field, added]): [string, string] => [`${tool}.${field}`, added]),
  );

const WANS = ['wan', 'wan2', 'wan3', 'wan4'].flatMap((wan): [string, string][] => [
  [`${wan}-rx_bytes`, `${wan}_download_bytes`],
  [`${wan}-tx_bytes`, `${wan}_upload_bytes`],
]);

/**
 * A console counts `rx` and `tx` at its own equipment. So a client's `tx` is what the client
 * downloads, while a WAN's `tx` is what the site uploads.
 */
const FIGURES: Glossary['figures'] = {
  uptime: 'uptime_seconds',
  duration: 'duration_seconds',
  signal: 'signal_dbm',
  noise: 'noise_dbm',
  latency: 'latency_ms',
  satisfaction: 'satisfaction_pct',
  availability: 'availability_pct',
  speedtest_ping: 'speedtest_ping_ms',
  xput_down: 'download_mbps',
  xput_download: 'download_mbps',
  xput_up: 'upload_mbps',
  xput_upload: 'upload_mbps',
  bytes_received: 'download_bytes',
  bytes_transmitted: 'upload_bytes',
  qos_rate_max_down: 'download_limit_kbps',
  qos_rate_max_up: 'upload_limit_kbps',
  rxRateLimitKbps: 'downloadLimitKbps',
  txRateLimitKbps: 'uploadLimitKbps',
  speed: 'speed_mbps',
  poe_power: 'poe_power_watts',
  outlet_power: 'outlet_power_watts',
  outlet_voltage: 'outlet_voltage_volts',
  outlet_current: 'outlet_current_amps',
  tx_power: 'tx_power_dbm',
  min_txpower: 'min_txpower_dbm',
  max_txpower: 'max_txpower_dbm',
  min_rssi: 'min_rssi_dbm',
  ht: 'width_mhz',
  bw: 'width_mhz',
  cu_total: 'channel_busy_pct',
  dhcpd_leasetime: 'dhcpd_leasetime_seconds',
  ttl: 'ttl_seconds',
  expire: 'expire_minutes',
  'temperatures.value': 'celsius',
  'list_console_backups.size': 'size_bytes',
  ...Object.fromEntries([
    ...WANS,
    ...within(['get_usage_history'], { cpu: 'cpu_pct', mem: 'mem_pct' }),
    // A mesh uplink has these rates too, but the other way round.
    ...within(['list_clients', 'get_client_stats', 'get_usage_history'], {
      tx_rate: 'download_link_kbps',
      rx_rate: 'upload_link_kbps',
    }),
    ...within(['list_clients', 'get_client_stats', 'list_top_talkers'], {
      tx_bytes: 'download_bytes',
      rx_bytes: 'upload_bytes',
      'tx_bytes-r': 'download_bytes_per_second',
      'rx_bytes-r': 'upload_bytes_per_second',
      wired_tx_bytes: 'wired_download_bytes',
      wired_rx_bytes: 'wired_upload_bytes',
      'wired-tx_bytes': 'download_bytes',
      'wired-rx_bytes': 'upload_bytes',
    }),
    ...within(['get_site_health', 'get_wan_status'], {
      'tx_bytes-r': 'sent_bytes_per_second',
      'rx_bytes-r': 'received_bytes_per_second',
    }),
    ...within(['get_wan_status'], {
      'tx_bytes-r': 'upload_bytes_per_second',
      'rx_bytes-r': 'download_bytes_per_second',
    }),
    // On an uplink, what a port sends is an upload, so these name the two ends instead.
    ...within(['list_switch_ports'], {
      tx_bytes: 'bytes_to_attached',
      rx_bytes: 'bytes_from_attached',
      'tx_bytes-r': 'bytes_per_second_to_attached',
      'rx_bytes-r': 'bytes_per_second_from_attached',
    }),
    ...within(['get_device_stats', 'get_gateway_stats', 'list_devices'], {
      tx_bytes: 'bytes_sent_by_device',
      rx_bytes: 'bytes_received_by_device',
    }),
  ]),
};

/** These use the names above for other things, such as a `duration` in milliseconds. */
const OTHER_UNITS = ['stat', 'reasons_bar_chart', 'reasons_bar_chart_now', 'list_clients.tx_power'];

/** Tells the host what the ids and figures in Network's replies mean, and how its steps read. */
@Injectable()
export class NetworkGlossary implements OnModuleInit {
  constructor(
    private readonly glossaries: Glossaries,
    private readonly wordings: Wordings,
    private readonly network: NetworkApi,
  ) {}

  onModuleInit(): void {
    const devices: NameSource = {
      list: 'list_devices',
      key: 'mac',
      fields: DEVICES,
      inRow: { key: 'last_uplink_mac', name: 'last_uplink_name' },
      // A whole device record runs to tens of kilobytes.
      read: (controller) => this.network.on(controller).classic('stat/device-basic'),
    };
    this.wordings.set('network', NETWORK_WORDING);
    this.glossaries.add('network', {
      names: [devices, ...NAMES],
      figures: FIGURES,
      verbatim: [
        'backup_config',
        'export_config',
        'audit_network_drift',
        'thresholds',
        ...OTHER_UNITS,
      ],
    });
  }
}
