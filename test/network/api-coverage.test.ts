import { describe, expect, it } from 'vitest';
import { readReference, withoutReference } from '../support/reference.js';
import { useResetServer } from '../support/reset-server.js';
import { sampleReads } from '../support/sample-reads.js';
import { toolsOf } from '../support/whole-catalogue.js';
import { argsOf, type WriteCase, writeCases } from '../support/write-case.js';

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

/** Where a tool does not send the operation itself, the request that it sends in its place. */
const DONE_THROUGH: Record<string, string> = {
  getInfo: 'GET stat/sysinfo',

  getAdoptedDeviceOverviewPage: 'GET stat/device',
  getAdoptedDeviceDetails: 'GET stat/device',
  getAdoptedDeviceLatestStatistics: 'GET stat/device',
  adoptDevice: 'POST cmd/devmgr adopt',
  removeDevice: 'POST cmd/sitemgr delete-device',
  executeAdoptedDeviceAction: 'POST cmd/devmgr restart',
  executePortAction: 'POST cmd/devmgr power-cycle',
  getDeviceTagPage: 'GET device-tags',
  getSwitchStack: 'GET /v1/sites/{site}/switching/switch-stacks',
  getMcLagDomain: 'GET /v1/sites/{site}/switching/mc-lag-domains',
  getLag: 'GET /v1/sites/{site}/switching/lags',

  getConnectedClientOverviewPage: 'GET stat/sta',
  getConnectedClientDetails: 'GET stat/sta/{mac}',
  executeConnectedClientAction: 'POST cmd/stamgr (un)?authorize-guest',
  getVoucher: 'GET /v1/sites/{site}/hotspot/vouchers',
  deleteVouchers: 'DELETE /v1/sites/{site}/hotspot/vouchers/{id}',

  getNetworksOverviewPage: 'GET rest/networkconf',
  getNetworkDetails: 'GET rest/networkconf',
  updateNetwork: 'PUT rest/networkconf/{id}',
  getWifiBroadcastPage: 'GET rest/wlanconf',
  getWifiBroadcastDetails: 'GET rest/wlanconf',
  updateWifiBroadcast: 'PUT rest/wlanconf/{id}',
  getWansOverviewPage: 'GET rest/networkconf',
  getVpnServerPage: 'GET rest/networkconf',
  getSiteToSiteVpnTunnelPage: 'GET rest/networkconf',
  getRadiusProfileOverviewPage: 'GET rest/radiusprofile',
  getDnsPolicy: 'GET /v1/sites/{site}/dns/policies',

  getFirewallZones: 'GET firewall/zone',
  getFirewallZone: 'GET firewall/zone',
  getFirewallPolicies: 'GET firewall-policies',
  getFirewallPolicy: 'GET firewall-policies',
  getFirewallPolicyOrdering: 'GET firewall-policies',
  createFirewallPolicy: 'POST firewall-policies',
  updateFirewallPolicy: 'PUT firewall-policies/{id}',
  patchFirewallPolicy: 'PUT firewall-policies/{id}',
  updateFirewallPolicyOrdering: 'PUT firewall-policies/batch-reorder',
  deleteFirewallPolicy: 'DELETE firewall-policies/{id}',
  getTrafficMatchingList: 'GET /v1/sites/{site}/traffic-matching-lists',
  getAclRulePage: 'GET acl-rules',
  getAclRule: 'GET acl-rules',
  getAclRuleOrdering: 'GET acl-rules',
  createAclRule: 'POST acl-rules',
  updateAclRule: 'PUT acl-rules/{id}',
  deleteAclRule: 'DELETE acl-rules/{id}',
};

/** Uses of a read that its sample does not reach. */
const FURTHER_READS = [{ tool: 'list_dpi_catalog', args: { kind: 'categories' } }];

const API_ROOT = /^\/proxy\/network\/(integration|(api\/s|v2\/api\/site)\/default\/)/;

const matching = (request: string) =>
  expect.stringMatching(`^${request.replaceAll(/{\w+}/g, '[\\da-f:-]+')}$`);

const UNCACHED = { env: { MCP_UNIFI_CACHE_TTL_MS: '0' } };

const EFFECTS: Record<string, string[]> = {
  get: ['read'],
  post: ['write', 'destructive'],
  put: ['write', 'destructive'],
  patch: ['write', 'destructive'],
  delete: ['destructive'],
};

describe.skipIf(withoutReference)("the operations of Ubiquiti's Network document", () => {
  const fresh = useResetServer();
  const operations = () =>
    new Map<string, { method: string; path: string }>(
      Object.entries<object>(readReference('unifi', 'openapi', 'network.json').paths).flatMap(
        ([path, methods]) =>
          Object.entries<any>(methods).map(([method, { operationId }]) => [
            operationId,
            { method, path },
          ]),
      ),
    );

  it('each have a tool', () => {
    const covered = new Set(Object.values(OPERATIONS_BY_TOOL).flat());
    expect([...covered].sort()).toEqual([...operations().keys()].sort());
  });

  it.for(Object.entries(OPERATIONS_BY_TOOL))('are done by %s', async ([name, ids]) => {
    const tool = (await toolsOf(await fresh(UNCACHED))).find((each) => each.name === name)!;
    const sent = await requestsOf(tool);
    for (const id of ids) {
      const { method, path } = operations().get(id)!;
      expect(EFFECTS[method], id).toContain(tool.effect);
      const own = `${method.toUpperCase()} ${path}`;
      const wanted = DONE_THROUGH[id] ?? own;
      expect(sent, id).toContainEqual(matching(wanted));
      // The table must not excuse an operation that the tool has since come to use.
      expect(id in DONE_THROUGH ? sent : [], id).not.toContainEqual(matching(own));
    }
  });

  /** What the tool sends for its sample read, or for each of its write cases. */
  async function requestsOf(tool): Promise<string[]> {
    const sent: string[] = [];
    const sample = async (run) => (await sampleReads([tool], run))[0]![1];
    const uses: WriteCase[] =
      tool.effect === 'read' ? [{ tool: tool.name, args: sample }, ...FURTHER_READS] : writeCases;
    for (const each of uses) {
      if (each.tool !== tool.name || each.profiles?.includes(10) === false) continue;
      const server = await fresh(UNCACHED);
      const args = await argsOf(server, each);
      server.simulator.requests.length = 0;
      await server.run(tool.name, args);
      for (const { method, path, body } of server.simulator.requests) {
        sent.push(
          [method, path.replace(API_ROOT, ''), (body as any)?.cmd].filter(Boolean).join(' '),
        );
      }
    }
    return sent;
  }
});
