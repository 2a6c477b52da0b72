import { memoize } from 'es-toolkit/function';
import { pick } from 'es-toolkit/object';
import { upperFirst } from 'es-toolkit/string';
import { type Fields, textOf, type ToolCall } from '../../../../index.js';
import { inBackground } from '../../../../internal.js';
import { idsOf, ifOffered, setting, type Site, valuesAt } from '../../core/index.js';
import { trafficView } from '../../diagnosis/security/check.js';
import { exposuresOf } from '../../diagnosis/security/exposure.js';
import { natRules } from '../../firewall/nat/nat-rules.js';
import { readPolicies } from '../../firewall/policies/policies.js';
import { portForwards } from '../../firewall/port-forwards/port-forwards.js';
import { firewallRules } from '../../firewall/rules/rules.js';
import { readZones } from '../../firewall/zones/zones.js';
import { legacyStates, policyStates } from '../../model/index.js';
import { isWan, networks } from '../../networks/vlans/networks.js';
import { readSiteModel } from '../../reachability/site/site-records.js';
import { isExternal, zoneHolding } from '../../firewall/zones/zone-lookup.js';

/** `WAN_OUT` is traffic that leaves. */
const INBOUND_RULESET = /^WAN(v6)?_(IN|LOCAL)$/;

const isOn = (record: Fields): boolean => record.enabled !== false;

/** Everything through which the internet can open a connection to the site. */
export async function openPorts(site: Site, call: ToolCall): Promise<Fields> {
  const reaching = inBackground(reachableIn(site, call));
  const model = await site.firewallModel();
  const hasZones = model === 'zones';
  // Undefined where the caller is denied the tool that lists the records.
  const unlessDenied = <T>(tool: string, read: () => Promise<T>): Promise<T> | undefined =>
    call.mayRead(tool) ? read() : undefined;
  const [forwards, rules, listed, allZones, allNetworks, nat, upnp_enabled, reachable] =
    await Promise.all([
      unlessDenied('list_port_forwards', () => site.list(portForwards)),
      unlessDenied('list_firewall_rules', async () =>
        hasZones
          ? ((await ifOffered(firewallRules.at.list(site))) ?? [])
          : site.list(firewallRules),
      ),
      hasZones ? unlessDenied('list_firewall_policies', () => readPolicies(site)) : [],
      hasZones ? readZones(site) : [],
      site.list(networks),
      unlessDenied('list_nat_rules', () => site.listIfAny(natRules)),
      unlessDenied('get_site_settings', async () => {
        const gateway = await ifOffered(setting('usg').list(site));
        return gateway?.[0]?.upnp_enabled === true;
      }),
      reaching,
    ]);
  const { result: policies, note } = Array.isArray(listed) ? { result: listed } : { ...listed };
  const servers = call.mayRead('list_vpn_servers') ? allNetworks : undefined;
  const wanZones = allZones.filter(
    (zone) => isExternal(zone) || allNetworks.some((wan) => isWan(wan) && zoneHolding([zone], wan)),
  );
  const zoneOn = (policy: Fields, side: string): Fields | undefined =>
    allZones.find((zone) => valuesAt(policy, `${side}.zone_id`).includes(textOf(zone._id)));
  const inbound = (policies ?? []).filter((policy) => {
    const source = zoneOn(policy, 'source');
    // Where the WAN's zone is not known, any zone may be it.
    const fromWan = wanZones.length === 0 || wanZones.some((zone) => zone === source);
    return isOn(policy) && textOf(policy.action).toUpperCase() === 'ALLOW' && fromWan;
  });
  const accepting = inbound
    .filter((policy) => policyStates(policy).includes('new'))
    .map((policy) => ({
      ...policy,
      source_zone: zoneOn(policy, 'source')?.name ?? null,
      destination_zone: zoneOn(policy, 'destination')?.name ?? null,
      duplicates_port_forward:
        policy.origin_type === 'port_forward' ||
        (forwards ?? []).some(({ _id }) => _id === policy.origin_id),
    }));

  const found = {
    port_forwards: (forwards ?? []).filter(isOn),
    wan_accept_rules: (rules ?? []).filter(acceptsFromWan),
    // A forward's policy shows all that the forward does.
    wan_accept_policies: accepting.filter((policy) => forwards || !policy.duplicates_port_forward),
    wan_nat_rules: (nat ?? []).filter((rule) => redirectsFromWan(rule, allNetworks)),
    vpn_servers: (servers ?? [])
      .filter((network) => network.purpose === 'remote-user-vpn' && isOn(network))
      .map((server) => pick(server, ['_id', 'name', 'vpn_type', 'local_port'])),
  };
  const mirrors = accepting.filter((policy) => policy.duplicates_port_forward).length;
  const count = (source: unknown, { length }: readonly unknown[], less = 0): string =>
    source ? String(length - less) : 'an unknown number of';
  const summary = [
    `Open to the internet: ${count(forwards, found.port_forwards)} port forward(s), ${count(nat, found.wan_nat_rules)} NAT rule(s), ${count(rules, found.wan_accept_rules)} accept rule(s), ${count(policies, accepting, mirrors)} other allow policy(ies) and ${count(servers, found.vpn_servers)} VPN server(s).`,
    upnp_enabled && 'UPnP is on, so clients can open further ports.',
    model === 'zones' &&
      wanZones.length === 0 &&
      "The WAN's zone is not known, so the allow policies of every zone are listed.",
    note,
  ];
  return {
    reachable,
    ...found,
    upnp_enabled: upnp_enabled ?? null,
    firewall_model: model === 'legacy' ? 'legacy' : rules?.length ? 'mixed' : 'zone-based',
    wan_zone_resolved: wanZones.length > 0,
    return_traffic_policies_excluded: inbound.length - accepting.length,
    port_forward_mirror_policies: mirrors,
    summary: summary.filter(Boolean).join(' '),
    ...(note && { complete: false, note }),
  };
}

/** What gets in once the rules' order is counted. Null if the model lacks a list. */
async function reachableIn(site: Site, call: ToolCall): Promise<string[] | null> {
  const { records, model, unread } = await readSiteModel(site);
  if (unread.length > 0 || !call.mayRead('list_networks')) return null;
  const view = trafficView({ records, model, mayRead: memoize(call.mayRead) });
  return exposuresOf(view).flatMap(({ subject, finding, evidence }) =>
    evidence.length > 0 ? evidence : `${upperFirst(subject)}: ${finding}`,
  );
}

function redirectsFromWan(rule: Fields, all: readonly Fields[]): boolean {
  const wanIds = all.filter(isWan).flatMap((wan) => idsOf(networks, wan));
  return (
    isOn(rule) &&
    rule.type === 'DNAT' &&
    !rule.exclude &&
    wanIds.includes(textOf(rule.in_interface))
  );
}

function acceptsFromWan(rule: Fields): boolean {
  return (
    isOn(rule) &&
    rule.action === 'accept' &&
    INBOUND_RULESET.test(textOf(rule.ruleset)) &&
    legacyStates(rule).includes('new')
  );
}
