import type { Run, WriteCase } from '../../support/write-case.js';

/** Arguments for a tool that needs a record which another tool makes first. */
const after = (tool: string, made: object, args: object) => async (run: Run) => {
  await run(tool, made);
  return args;
};

const zone = { name: 'Lab' };
const block = { action: 'block', source_zone: 'Internal', destination_zone: 'Internal' };
const srv = { key: '_sip._tcp.example.com', value: 'pbx.example.com', record_type: 'SRV' };

export default [
  { tool: 'create_dns_record', args: { key: 'Wiki.Example.com.', value: '192.168.1.21', ttl: 60 } },
  { tool: 'create_dns_record', title: 'SRV', args: { ...srv, port: 5060, priority: 10 } },
  {
    tool: 'update_dns_record',
    args: { id: 'nas.example.com', updates: { value: '192.168.1.22' } },
  },
  { tool: 'delete_dns_record', args: { id: 'nas.example.com' } },
  {
    tool: 'create_nat_rule',
    args: {
      description: 'IoT DNS',
      type: 'dnat',
      interface: 'IoT',
      protocol: 'tcp_udp',
      destination: '!192.168.1.20',
      destination_port: '53',
      ip_address: '192.168.1.20',
    },
  },
  {
    tool: 'create_nat_rule',
    title: 'masquerade',
    args: { description: 'Out', type: 'MASQUERADE', interface: 'Internet 1', source: 'Cameras' },
  },
  {
    tool: 'update_nat_rule',
    args: { id: 'Keep DNS local', updates: { source_filter: { address: '192.168.1.128/25' } } },
  },
  { tool: 'delete_nat_rule', args: { id: 'Keep DNS local' } },
  {
    tool: 'create_acl_rule',
    args: {
      name: 'No web',
      action: 'block',
      source: ['IoT'],
      destination: ['192.168.10.0/24'],
      protocol: 'tcp',
      destination_ports: [80],
    },
  },
  {
    tool: 'create_acl_rule',
    title: 'MAC',
    args: { name: 'Quiet', action: 'block', network: 'IoT', source: ['AA-BB-CC-00-11-22'] },
  },
  { tool: 'update_acl_rule', args: { id: 'Block SSH to NAS', updates: { enabled: false } } },
  { tool: 'reorder_acl_rules', args: { order: ['Block SSH to NAS'] } },
  { tool: 'delete_acl_rule', args: { id: 'Allow builds to NAS' } },
  {
    tool: 'create_qos_rule',
    args: { name: 'Slow guests', networks: ['Guest'], download_limit_kbps: 5000, port: '443' },
  },
  {
    tool: 'update_qos_rule',
    args: { id: 'Calls first', updates: { objective: 'limit', upload_limit_kbps: 2000 } },
  },
  { tool: 'delete_qos_rule', args: { id: 'Calls first' } },
  {
    tool: 'create_firewall_zone',
    profiles: [10, 11],
    args: { ...zone, networks: ['Cameras', 'Guest'] },
  },
  {
    tool: 'update_firewall_zone',
    profiles: [10, 11],
    args: after('create_firewall_zone', zone, { id: 'Lab', name: 'Bench', add_networks: ['IoT'] }),
  },
  {
    tool: 'update_firewall_zone',
    title: 'built in',
    profiles: [10, 11],
    args: { id: 'Hotspot', add_networks: ['IoT'] },
  },
  {
    tool: 'delete_firewall_zone',
    profiles: [10, 11],
    args: after('create_firewall_zone', zone, { id: 'Lab' }),
  },
  {
    tool: 'reorder_firewall_policies',
    profiles: [10, 11],
    args: after(
      'create_firewall_policy',
      { ...block, name: 'Late', source_network_ids: ['Cameras'] },
      { order: ['Late'] },
    ),
  },
  {
    tool: 'create_traffic_matching_list',
    profiles: [10, 11],
    args: { name: 'Mail', type: 'ports', members: ['25,465', '8000-8010'] },
  },
  {
    tool: 'update_traffic_matching_list',
    profiles: [10, 11],
    args: { id: 'Known Scanners', members: ['203.0.113.7', '203.0.113.16-203.0.113.20'] },
  },
  { tool: 'delete_traffic_matching_list', profiles: [10, 11], args: { id: 'Web Ports' } },
  { tool: 'create_client_group', args: { name: 'Kids', members: ['AABB.CC00.1122'] } },
  { tool: 'update_client_group', args: { id: 'Shared Equipment', members: ['aa:bb:cc:00:11:22'] } },
  { tool: 'delete_client_group', args: { id: 'Shared Equipment' } },
  { tool: 'create_bandwidth_group', args: { name: 'Slow', qos_rate_max_down: 5000 } },
  { tool: 'update_bandwidth_group', args: { id: 'Default', updates: { qos_rate_max_up: 20_000 } } },
  {
    tool: 'delete_bandwidth_group',
    args: after('create_bandwidth_group', { name: 'Slow' }, { id: 'Slow' }),
  },
  { tool: 'create_ap_group', args: { name: 'Front', devices: ['Lobby AP', 'studio ap'] } },
  {
    tool: 'update_ap_group',
    args: after(
      'create_ap_group',
      { name: 'Front', devices: ['Lobby AP'] },
      { id: 'Front', devices: ['Studio AP'] },
    ),
  },
  {
    tool: 'delete_ap_group',
    args: after('create_ap_group', { name: 'Front', devices: ['Lobby AP'] }, { id: 'Front' }),
  },
  { tool: 'create_vpn_server', args: { name: 'Partners', subnet: '10.8.0.0/24', port: 51_821 } },
  {
    tool: 'create_vpn_client',
    args: {
      name: 'Provider',
      address: '10.2.0.2',
      private_key: Buffer.alloc(32, 1).toString('base64'),
      peer_public_key: Buffer.alloc(32, 2).toString('base64'),
      peer_host: 'vpn.example.net',
      dns: '10.2.0.1',
    },
  },
  {
    tool: 'create_vpn_tunnel',
    args: {
      name: 'Branch',
      peer_host: '203.0.113.9',
      pre_shared_key: 'harbour-to-branch',
      remote_subnets: ['10.9.0.0/24'],
    },
  },
  { tool: 'create_vpn_user', args: { name: 'Ana' } },
  { tool: 'delete_vpn_user', args: after('create_vpn_user', { name: 'Ben' }, { id: 'Ben' }) },
  { tool: 'rotate_wifi_password', args: {} },
  { tool: 'update_vpn', args: { id: 'Contractors', updates: { enabled: true } } },
  { tool: 'delete_vpn', args: { id: 'Remote Staff' } },
  {
    tool: 'create_radius_profile',
    args: { name: 'Office', auth_servers: [{ ip: '192.168.1.30', x_secret: 'shared-by-both' }] },
  },
  {
    tool: 'update_radius_profile',
    args: { id: 'Default', updates: { auth_servers: [{ ip: '192.168.1.1', port: 11_812 }] } },
  },
  {
    tool: 'delete_radius_profile',
    args: after(
      'create_radius_profile',
      { name: 'Office', auth_servers: [{ ip: '192.168.1.30', x_secret: 'shared-by-both' }] },
      { id: 'Office' },
    ),
  },
  { tool: 'create_radius_account', args: { name: 'maya', x_password: 'correct horse', vlan: 10 } },
  {
    tool: 'update_radius_account',
    args: { id: 'contractor', updates: { x_password: 'another horse', vlan: 30 } },
  },
  { tool: 'delete_radius_account', args: { id: 'contractor' } },
  { tool: 'set_wan_dns', args: { servers: ['9.9.9.9', ' 1.1.1.1'] } },
  { tool: 'set_smart_queues', args: { download_kbps: 90_000, upload_kbps: 18_000 } },
] satisfies WriteCase[];
