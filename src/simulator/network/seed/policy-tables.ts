import { createRecord } from '../records.js';
import { writeSetting } from '../settings.js';
import type { Site } from '../site.js';
import { hasTypedTargets } from '../firewall/traffic-tables.js';
import { macAt } from './values.js';

/** NAT, ACL and QoS rules, groups and RADIUS users. */
export function seedPolicyTables(site: Site): void {
  const lan = site.idOf('networkconf', 'Default');
  const filter = { firewall_group_ids: [], invert_address: false, invert_port: false };
  createRecord(site, 'nat', {
    description: 'Keep DNS local',
    enabled: true,
    type: 'DNAT',
    rule_index: 1,
    protocol: 'tcp_udp',
    ip_version: 'IPV4',
    in_interface: lan,
    ip_address: '192.168.1.1',
    port: '53',
    source_filter: { ...filter, filter_type: 'NONE' },
    destination_filter: { ...filter, filter_type: 'ADDRESS_AND_PORT', port: '53' },
    setting_preference: 'manual',
    is_predefined: false,
    exclude: false,
    logging: false,
  });
  const acls = [
    ['Allow builds to NAS', 'ALLOW', '192.168.1.21'],
    ['Block SSH to NAS', 'BLOCK', '192.168.1.0/24'],
  ];
  for (const [acl_index, [name, action, source]] of acls.entries()) {
    createRecord(site, 'acl-rules', {
      name,
      action,
      acl_index,
      enabled: true,
      type: 'IPV4',
      ip_acl_protocol: 'TCP',
      specific_enforcers: [],
      traffic_source: { type: 'IP_OR_SUBNET', ips_or_subnets: [source] },
      traffic_destination: { type: 'IP_OR_SUBNET', ips_or_subnets: ['192.168.1.20'], ports: [22] },
    });
  }
  createRecord(site, 'qos-rules', {
    name: 'Calls first',
    enabled: true,
    objective: 'PRIORITIZE',
    download_burst: 'OFF',
    upload_burst: 'OFF',
    source: { matching_target: 'ANY' },
    destination: {
      matching_target: 'WEB',
      matching_target_type: 'SPECIFIC',
      web_domains: ['meet.example.com'],
      port_matching_type: 'ANY',
    },
    schedule: { mode: 'ALWAYS' },
  });
  createRecord(site, 'network-members-group', {
    name: 'Shared Equipment',
    type: 'CLIENTS',
    members: [macAt(site, 1, 1), macAt(site, 1, 2)],
  });
  createRecord(site, 'account', { name: 'contractor', x_password: 'simulated-radius-password' });
  seedExtras(site);
}

function seedExtras(site: Site): void {
  const printer = macAt(site, 1, 2);
  createRecord(site, 'object-oriented-network-config', {
    name: 'Offline printer',
    enabled: false,
    target_type: 'CLIENTS',
    targets: [hasTypedTargets(site) ? { type: 'MAC', value: printer } : printer],
    secure: {
      enabled: true,
      internet: { mode: 'TURN_OFF_INTERNET', schedule: { mode: 'ALWAYS' } },
    },
    qos: { enabled: false },
    route: { enabled: false },
  });
  const member_device_macs = site
    .rows('device')
    .slice(0, 2)
    .map(({ mac }) => mac);
  createRecord(site, 'device-tags', { name: 'Core', member_device_macs });
  createRecord(site, 'hotspotpackage', {
    name: 'Free half hour',
    amount: 0,
    currency: 'USD',
    trial_duration_minutes: 30,
  });
  const { _id } = createRecord(site, 'dpiapp', {
    apps: [],
    cats: ['4'],
    blocked: true,
    enabled: false,
    log: true,
  });
  createRecord(site, 'dpigroup', { name: 'No Media', dpiapp_ids: [_id] });

  writeSetting(site, 'mgmt', { led_enabled: true });
  writeSetting(site, 'snmp', { enabled: false, community: 'simulated-snmp-community' });
  writeSetting(site, 'netflow', {
    enabled: false,
    port: 2055,
    version: 10,
    sampling_mode: 'hash',
    sampling_rate: 512,
  });
  writeSetting(site, 'super_mgmt', {
    autobackup_enabled: true,
    autobackup_cron_expr: '30 0 1 * *',
    autobackup_timezone: 'UTC',
    autobackup_days: 0,
  });
}
