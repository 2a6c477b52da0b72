import { type Prompt, provideEverydayTools, providePrompts } from '../../index.js';
import { MONTHLY_REPORT, OFFBOARD_PERSON } from '../../internal.js';

const troubleshootDevice: Prompt = {
  name: 'troubleshoot_device',
  title: 'Troubleshoot a device',
  description:
    'Find out what is wrong with a device, and tell me the likely cause and what to try.',
  arguments: [
    { name: 'device', description: 'Its name, IP address or MAC address', required: true },
    { name: 'problem', description: 'What you notice, such as slow or dropping' },
  ],
  steps: [
    {
      tools: ['diagnose_client'],
      text: 'Call diagnose_client for it. That often gives the whole answer.',
    },
    {
      tools: ['diagnose_site'],
      text: 'If it is an access point, a switch or the gateway, or if others may be affected too, call diagnose_site.',
    },
    {
      tools: ['check_access'],
      text: 'If there is one thing that it cannot reach, ask check_access which rule decides.',
      optional: true,
    },
    {
      tools: ['list_config_history'],
      text: 'If it used to work, look in list_config_history for what changed.',
      optional: true,
    },
  ],
};

const reviewSecurity: Prompt = {
  name: 'review_security',
  title: 'Review security',
  description: "Review the network's security, and list what to fix, worst first.",
  steps: [
    {
      tools: ['audit_security'],
      text: 'Call audit_security, and explain each finding in a sentence.',
    },
    {
      tools: ['get_access_matrix'],
      text: 'From get_access_matrix, point out where guests, smart devices or the internet reach more than they need. Do not count unknown as safe.',
    },
    { tools: ['list_threat_detections'], text: 'Sum up list_threat_detections.', optional: true },
    {
      tools: ['audit_security', 'apply_changes'],
      text: 'Offer the fixes as one apply_changes, with dry_run first.',
      optional: true,
    },
  ],
};

const segmentNetwork: Prompt = {
  name: 'segment_network',
  title: 'Segment a network',
  description: 'Put some devices on a network of their own, which reaches only what they need.',
  arguments: [
    { name: 'devices', description: 'Which devices, such as the smart plugs', required: true },
    { name: 'needs', description: 'What they must still reach, and what must reach them' },
  ],
  steps: [
    {
      tools: ['list_networks', 'list_clients'],
      text: 'Find the devices with list_clients, and a free VLAN id and subnet with list_networks.',
      optional: true,
    },
    {
      tools: ['create_vlan', 'apply_changes'],
      text: 'Plan one apply_changes that begins with create_vlan. A later call can name what an earlier one makes.',
    },
    {
      tools: ['create_wlan'],
      text: 'For wireless devices, add create_wlan on that network.',
      optional: true,
    },
    {
      tools: ['update_switch_port'],
      text: 'For wired ones, add update_switch_port for each port.',
      optional: true,
    },
    {
      tools: ['create_firewall_zone', 'create_firewall_policy', 'create_firewall_rule'],
      text: 'Isolate it with create_firewall_zone and allow each need with create_firewall_policy. On a site without zones, use create_firewall_rule for both.',
      optional: true,
    },
    {
      tools: ['apply_changes'],
      text: 'Preview it with dry_run, and show me what impact.access opens and closes.',
      optional: true,
    },
    {
      tools: ['check_access'],
      text: 'Once it is applied, use check_access to show that each need is allowed and the other networks are blocked.',
      optional: true,
    },
  ],
};

const offboardPerson: Prompt = {
  ...OFFBOARD_PERSON,
  steps: [
    {
      tools: ['list_known_clients', 'block_client'],
      text: 'Search list_known_clients for their devices. Ask me which are theirs, and use block_client on those.',
    },
    {
      tools: ['list_vpn_users', 'delete_vpn_user'],
      text: 'Look for them in list_vpn_users, and use delete_vpn_user.',
    },
    {
      tools: ['list_radius_accounts', 'delete_radius_account'],
      text: 'Look for them in list_radius_accounts, and use delete_radius_account.',
    },
    {
      tools: ['list_wlans', 'remove_wlan_key'],
      text: 'If list_wlans shows a Wi-Fi key that was theirs alone, use remove_wlan_key.',
      optional: true,
    },
    {
      tools: ['rotate_wifi_password'],
      text: 'Ask me whether they knew a shared Wi-Fi password. If so, offer rotate_wifi_password, which disconnects everyone who uses it.',
      optional: true,
    },
  ],
};

const monthlyReport: Prompt = {
  ...MONTHLY_REPORT,
  steps: [
    { tools: ['diagnose_site'], text: 'Report outages and open faults from diagnose_site.' },
    {
      tools: ['get_usage_history'],
      text: 'Report traffic and the number of clients over the month from get_usage_history.',
    },
    {
      tools: ['list_devices'],
      text: 'Name what list_devices shows as offline or due for an upgrade.',
    },
    { tools: ['audit_security'], text: 'Give the worst findings of audit_security.' },
    { tools: ['list_config_history'], text: 'Sum up what changed from list_config_history.' },
  ],
};

/** What Network adds to the core listing and to the prompts. */
export const guidance = [
  provideEverydayTools(
    'diagnose_site',
    'diagnose_client',
    'get_wan_status',
    'list_events',
    'list_top_talkers',
    'list_clients',
    'list_known_clients',
    'block_client',
    'unblock_client',
    'list_devices',
    'restart_device',
    'list_switch_ports',
    'list_networks',
    'list_wlans',
    'rotate_wifi_password',
    'create_vouchers',
    'check_access',
    'get_access_matrix',
    'audit_security',
    'list_firewall_policies',
    'list_port_forwards',
    'list_config_history',
  ),
  providePrompts(troubleshootDevice, reviewSecurity, segmentNetwork, offboardPerson, monthlyReport),
];
