import type { WriteCase } from '../../support/write-case.js';

const block = { action: 'block', source_zone: 'Internal', destination_zone: 'Internal' };

export default [
  {
    tool: 'create_firewall_rule',
    profiles: [9],
    args: {
      name: 'Case DNS',
      ruleset: 'LAN_IN',
      action: 'drop',
      protocol: 'tcp_udp',
      src_networkconf_id: 'IoT',
      dst_port: '53,853',
    },
  },
  {
    tool: 'update_firewall_rule',
    profiles: [9],
    args: { rule_id: 'Block IoT to Staff', updates: { enabled: false } },
  },
  { tool: 'delete_firewall_rule', profiles: [9], args: { rule_id: 'Block Known Scanners' } },
  {
    tool: 'create_firewall_policy',
    profiles: [10, 11],
    args: {
      ...block,
      source_network_ids: ['Cameras'],
      name: 'Case DNS',
      protocol: 'tcp',
      destination_ports: '53,853',
    },
  },
  {
    tool: 'update_firewall_policy',
    profiles: [10, 11],
    args: { policy: 'Allow Guest Printing', action: 'reject', description: 'Paused' },
  },
  { tool: 'delete_firewall_policy', profiles: [10, 11], args: { policy: 'Block Known Scanners' } },
  {
    tool: 'create_firewall_group',
    args: { name: 'Case Ports', group_type: 'port-group', members: ['53', '8000-8010'] },
  },
  { tool: 'update_firewall_group', args: { group_id: 'Known Scanners', members: ['203.0.113.7'] } },
  { tool: 'delete_firewall_group', args: { group_id: 'Web Ports' } },
  {
    tool: 'create_port_forward',
    args: { name: 'Case Game', fwd: '192.168.1.21', fwd_port: '25565', dst_port: '25565' },
  },
  {
    tool: 'update_port_forward',
    args: { forward_id: 'NAS HTTPS', updates: { src: '203.0.113.0/24' } },
  },
  { tool: 'delete_port_forward', args: { forward_id: 'Build SSH' } },
] satisfies WriteCase[];
