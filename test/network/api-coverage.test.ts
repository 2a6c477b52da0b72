import { describe, expect, it, onTestFinished } from 'vitest';
import { readReference, withoutReference } from '../support/reference.js';
import { startWholeServer, toolsOf } from '../support/whole-catalogue.js';

/** The tool that does each operation's job, through that endpoint or a private one. */
const OPERATIONS_BY_TOOL: Record<string, string[]> = {
  get_system_info: ['getInfo'],
  list_sites: ['getSiteOverviewPage'],
  list_countries: ['getCountries'],
  list_dpi_catalog: ['getDpiApplications', 'getDpiApplicationCategories'],

  list_devices: ['getAdoptedDeviceOverviewPage', 'getAdoptedDeviceDetails'],
  get_device_stats: ['getAdoptedDeviceLatestStatistics'],
  list_pending_devices: ['getPendingDevicePage'],
  adopt_device: ['adoptDevice'],
  remove_device: ['removeDevice'],
  restart_device: ['executeAdoptedDeviceAction'],
  power_cycle_port: ['executePortAction'],
  list_device_tags: ['getDeviceTagPage'],
  list_switch_groups: [
    'getSwitchStackPage',
    'getSwitchStack',
    'getMcLagDomainPage',
    'getMcLagDomain',
    'getLagPage',
    'getLag',
  ],

  list_clients: ['getConnectedClientOverviewPage'],
  get_client_stats: ['getConnectedClientDetails'],
  authorize_guest: ['executeConnectedClientAction'],
  unauthorize_guest: ['executeConnectedClientAction'],
  list_vouchers: ['getVouchers', 'getVoucher'],
  create_vouchers: ['createVouchers'],
  delete_vouchers: ['deleteVouchers', 'deleteVoucher'],

  list_networks: ['getNetworksOverviewPage'],
  get_network_details: ['getNetworkDetails'],
  list_network_references: ['getNetworkReferences'],
  create_vlan: ['createNetwork'],
  update_vlan: ['updateNetwork'],
  delete_vlan: ['deleteNetwork'],
  list_wlans: ['getWifiBroadcastPage', 'getWifiBroadcastDetails'],
  create_wlan: ['createWifiBroadcast'],
  update_wlan: ['updateWifiBroadcast'],
  delete_wlan: ['deleteWifiBroadcast'],
  list_wans: ['getWansOverviewPage'],
  list_vpn_servers: ['getVpnServerPage'],
  list_vpn_tunnels: ['getSiteToSiteVpnTunnelPage'],
  list_radius_profiles: ['getRadiusProfileOverviewPage'],
  list_dns_records: ['getDnsPolicyPage', 'getDnsPolicy'],
  create_dns_record: ['createDnsPolicy'],
  update_dns_record: ['updateDnsPolicy'],
  delete_dns_record: ['deleteDnsPolicy'],

  list_firewall_zones: ['getFirewallZones', 'getFirewallZone'],
  create_firewall_zone: ['createFirewallZone'],
  update_firewall_zone: ['updateFirewallZone'],
  delete_firewall_zone: ['deleteFirewallZone'],
  list_firewall_policies: ['getFirewallPolicies', 'getFirewallPolicy', 'getFirewallPolicyOrdering'],
  create_firewall_policy: ['createFirewallPolicy'],
  update_firewall_policy: ['updateFirewallPolicy', 'patchFirewallPolicy'],
  reorder_firewall_policies: ['updateFirewallPolicyOrdering'],
  delete_firewall_policy: ['deleteFirewallPolicy'],
  list_traffic_matching_lists: ['getTrafficMatchingLists', 'getTrafficMatchingList'],
  create_traffic_matching_list: ['createTrafficMatchingList'],
  update_traffic_matching_list: ['updateTrafficMatchingList'],
  delete_traffic_matching_list: ['deleteTrafficMatchingList'],
  list_acl_rules: ['getAclRulePage', 'getAclRule', 'getAclRuleOrdering'],
  create_acl_rule: ['createAclRule'],
  update_acl_rule: ['updateAclRule'],
  reorder_acl_rules: ['updateAclRuleOrdering'],
  delete_acl_rule: ['deleteAclRule'],
};

const EFFECTS: Record<string, string[]> = {
  get: ['read'],
  post: ['write', 'destructive'],
  put: ['write', 'destructive'],
  patch: ['write', 'destructive'],
  delete: ['destructive'],
};

describe.skipIf(withoutReference)("the operations of Ubiquiti's Network document", () => {
  const methods = () =>
    new Map<string, string>(
      Object.values<object>(readReference('unifi', 'openapi', 'network.json').paths)
        .flatMap((path) => Object.entries<any>(path))
        .map(([method, { operationId }]) => [operationId, method]),
    );

  it('each have a tool', () => {
    const covered = new Set(Object.values(OPERATIONS_BY_TOOL).flat());
    expect([...covered].sort()).toEqual([...methods().keys()].sort());
  });

  it('have tools that exist, with the effect that the method calls for', async () => {
    const server = await startWholeServer();
    onTestFinished(() => server.close());
    const effects = new Map((await toolsOf(server)).map(({ name, effect }) => [name, effect]));
    const methodOf = methods();
    const misfits = Object.entries(OPERATIONS_BY_TOOL).filter(([tool, operations]) =>
      operations.some((id) => !EFFECTS[methodOf.get(id)!]!.includes(effects.get(tool) as string)),
    );
    expect(misfits.map(([tool]) => tool)).toEqual([]);
  });
});
