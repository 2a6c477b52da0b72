import type { Fields } from '../../../common/json.js';
import { markMigrated } from '../firewall/policies.js';
import { createRecord } from '../records.js';
import type { Site } from '../site.js';

/** The firewall in the site's model, and traffic rules, routes and filters. */
export function seedPolicies(site: Site): void {
  const group = (name: string, type: string, members: string[]): unknown =>
    createRecord(site, 'firewallgroup', { name, group_type: type, group_members: members })._id;
  const scanners = group('Known Scanners', 'address-group', ['198.51.100.0/25']);
  group('Web Ports', 'port-group', ['80', '443']);
  if (site.zoneBased) seedZonePolicies(site, scanners);
  else seedRules(site, scanners);

  const network = (name: string): unknown => site.idOf('networkconf', name);
  const matching = (description: string, domain: string, from: string): Fields => ({
    description,
    enabled: true,
    matching_target: 'DOMAIN',
    domains: [{ domain, ports: [], port_ranges: [] }],
    ip_addresses: [],
    ip_ranges: [],
    regions: [],
    target_devices: [{ type: 'NETWORK', network_id: network(from) }],
  });
  createRecord(site, 'trafficrules', {
    ...matching('Block telemetry', 'telemetry.example.com', 'IoT'),
    action: 'BLOCK',
    schedule: { mode: 'ALWAYS' },
  });
  createRecord(site, 'trafficroutes', {
    ...matching('Video calls', 'meet.example.com', 'Staff'),
    network_id: network('Internet 1'),
    next_hop: '',
    kill_switch_enabled: false,
  });
  createRecord(site, 'content-filtering', {
    name: 'Guest Filter',
    enabled: true,
    categories: ['ADVERTISEMENT'],
    allow_list: [],
    block_list: ['ads.example.net'],
    client_macs: [],
    network_ids: [network('Guest')],
    safe_search: [],
    schedule: { mode: 'ALWAYS' },
  });
}

function seedZonePolicies(site: Site, scanners: unknown): void {
  const zone = (name: string, fields?: Fields): Fields => ({
    zone_id: site.idOf('firewall/zone', name),
    ...fields,
  });
  const lan = (name: string): Fields =>
    zone('Internal', { matching_target: 'NETWORK', network_ids: [site.idOf('networkconf', name)] });
  const policies = [
    { name: 'Block IoT to Staff', action: 'BLOCK', source: lan('IoT'), destination: lan('Staff') },
    {
      name: 'Block Known Scanners',
      action: 'BLOCK',
      logging: true,
      ip_version: 'IPV4',
      source: zone('External', {
        matching_target: 'IP',
        matching_target_type: 'OBJECT',
        ip_group_id: scanners,
      }),
      destination: zone('Internal'),
    },
    {
      name: 'Allow Guest Printing',
      action: 'ALLOW',
      protocol: 'tcp',
      ip_version: 'IPV4',
      create_allow_respond: true,
      source: zone('Hotspot'),
      destination: zone('Internal', {
        matching_target: 'IP',
        matching_target_type: 'SPECIFIC',
        ips: ['192.168.10.22'],
        port_matching_type: 'SPECIFIC',
        port: '631,9100',
      }),
    },
  ];
  for (const policy of policies) {
    createRecord(site, 'firewall-policies', { ...policy, schedule: { mode: 'ALWAYS' } });
  }
  if (site.options.migrated ?? site.isAtLeast('11')) markMigrated(site);
}

function seedRules(site: Site, scanners: unknown): void {
  const rules = [
    {
      name: 'Block IoT to Staff',
      ruleset: 'LAN_IN',
      action: 'drop',
      src_networkconf_id: site.idOf('networkconf', 'IoT'),
      dst_networkconf_id: site.idOf('networkconf', 'Staff'),
    },
    {
      name: 'Block Known Scanners',
      ruleset: 'WAN_IN',
      action: 'drop',
      src_firewallgroup_ids: [scanners],
    },
    {
      name: 'Allow Guest Printing',
      ruleset: 'GUEST_IN',
      action: 'accept',
      protocol: 'tcp',
      dst_address: '192.168.10.22',
      dst_port: '631,9100',
    },
  ];
  for (const [index, rule] of rules.entries()) {
    createRecord(site, 'firewallrule', {
      enabled: true,
      rule_index: 20_001 + index,
      protocol: 'all',
      logging: false,
      src_networkconf_type: 'NETv4',
      dst_networkconf_type: 'NETv4',
      ...rule,
    });
  }
}
