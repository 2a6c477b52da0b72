import type { WriteCase } from '../../support/write-case.js';

const rule = {
  description: 'Case Bedtime',
  enabled: true,
  action: 'BLOCK',
  matching_target: 'INTERNET',
  target_devices: [{ type: 'NETWORK', network_id: 'IoT' }],
};

export default [
  {
    tool: 'create_route',
    args: { name: 'Case Route', destination: '172.21.0.0/24', next_hop: '192.168.1.21' },
  },
  { tool: 'update_route', args: { route_id: 'Lab', updates: { 'static-route_distance': 5 } } },
  { tool: 'delete_route', args: { route_id: 'Lab' } },
  { tool: 'create_traffic_rule', args: { rule } },
  {
    tool: 'update_traffic_rule',
    args: { rule_id: 'Block telemetry', updates: { action: 'allow' } },
  },
  { tool: 'toggle_traffic_rule', args: { rule_id: 'Block telemetry', enabled: false } },
  { tool: 'delete_traffic_rule', args: { rule_id: 'Block telemetry' } },
  {
    tool: 'create_traffic_route',
    args: { description: 'Case Route', network_id: 'Internet 1', source_network_ids: ['IoT'] },
  },
  { tool: 'delete_traffic_route', args: { route_id: 'Video calls' } },
  { tool: 'update_traffic_route', args: { route_id: 'Video calls', kill_switch_enabled: true } },
  { tool: 'toggle_traffic_route', args: { route_id: 'Video calls', enabled: false } },
  {
    tool: 'update_content_filter',
    args: { filter_id: 'Guest Filter', updates: { block_list: ['ads.example.org'] } },
  },
  { tool: 'delete_content_filter', args: { filter_id: 'Guest Filter' } },
  {
    tool: 'create_dynamic_dns',
    args: {
      service: 'noip',
      host_name: 'case.example.com',
      login: 'me',
      password: 'hunter2hunter2',
    },
  },
  {
    tool: 'update_dynamic_dns',
    args: { ddns_id: 'studio.example.com', updates: { x_password: 'another-password' } },
  },
  { tool: 'delete_dynamic_dns', args: { ddns_id: 'studio.example.com' } },
] satisfies WriteCase[];
