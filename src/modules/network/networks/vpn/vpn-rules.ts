import { type Fields, textOf, ToolError } from '../../../../index.js';
import { type Draft, refuse, type Site, valuesAt } from '../../core/index.js';
import * as ip from '../../addresses/ip.js';
import { wanPortsOf } from '../../model/index.js';
import { radiusProfiles } from '../radius/radius-profiles.js';

/** Refuses what a console refuses in one type of VPN. `others` are all the site's other networks. */
export async function validateType(draft: Draft): Promise<void> {
  const type = draft.after.vpn_type;
  if (type === 'wireguard-client') validateClient(draft);
  if (type === 'openvpn-server') await validateLogins(draft);
  if (type === 'ipsec-vpn') await validateTunnel(draft);
}

function validateClient({ after, changes }: Draft): void {
  const hasDns = after.dhcpd_dns_enabled && after.dhcpd_dns_1;
  if (hasDns || after.wireguard_client_mode !== 'manual') return;
  if (!changes('dhcpd_dns_enabled', 'dhcpd_dns_1', 'wireguard_client_mode')) return;
  refuse('A WireGuard client needs a DNS server: dhcpd_dns_enabled and dhcpd_dns_1.');
}

/** The built-in RADIUS profile is the gateway's own server. */
async function validateLogins({ site, after, changes }: Draft): Promise<void> {
  if (!changes('radiusprofile_id')) return;
  if (!after.radiusprofile_id) refuse('An OpenVPN server needs radiusprofile_id.');
  const profile = await site.get(radiusProfiles, textOf(after.radiusprofile_id));
  if (!profile.attr_hidden_id || (await site.classic('rest/setting/radius'))[0]?.enabled) return;
  const problem = `Profile '${textOf(profile.name)}' uses the gateway, whose RADIUS server is off`;
  throw new ToolError('conflict', `${problem}. Switch it on in the UniFi app first.`);
}

async function validateTunnel({ site, after, others, changes }: Draft): Promise<void> {
  const ends = ['ipsec_peer_ip', 'ipsec_interface', 'ipsec_local_ip'];
  const rival = others.find((other) =>
    ends.every((end) => textOf(other[end]) === textOf(after[end])),
  );
  if (rival && after.ipsec_peer_ip && changes(...ends)) {
    const problem = `A tunnel from this WAN already goes to ${textOf(after.ipsec_peer_ip)}`;
    throw new ToolError('conflict', `${problem}: '${textOf(rival.name)}'.`);
  }
  const local = after.ipsec_local_ip === 'any' ? '' : textOf(after.ipsec_local_ip);
  if (local && changes('ipsec_local_ip') && !(await localAddresses(site, others)).includes(local)) {
    refuse(`ipsec_local_ip must be one of the gateway's addresses, and ${local} is not.`);
  }
  const problem = [
    !!after.ipsec_dynamic_routing &&
      !local &&
      changes('ipsec_dynamic_routing', 'ipsec_local_ip') &&
      'A route-based tunnel (ipsec_dynamic_routing) needs ipsec_local_ip.',
    !!(after.ipsec_dynamic_routing && after.ipsec_separate_ikev2_networks) &&
      changes('ipsec_dynamic_routing', 'ipsec_separate_ikev2_networks') &&
      'ipsec_separate_ikev2_networks is only for a policy-based tunnel.',
    !!after.remote_vpn_dynamic_subnets_enabled &&
      !after.ipsec_tunnel_ip &&
      changes('remote_vpn_dynamic_subnets_enabled', 'ipsec_tunnel_ip') &&
      'remote_vpn_dynamic_subnets_enabled needs ipsec_tunnel_ip.',
    valuesAt(after, 'remote_vpn_subnets').some((subnet) =>
      ip.contains(subnet, after.ipsec_tunnel_ip),
    ) &&
      changes('remote_vpn_subnets', 'ipsec_tunnel_ip') &&
      'ipsec_tunnel_ip must lie outside remote_vpn_subnets.',
  ].find(Boolean);
  if (problem) refuse(problem);
}

/** The gateway's address in each LAN and on each WAN. */
async function localAddresses(site: Site, networks: readonly Fields[]): Promise<string[]> {
  const configured = networks.flatMap((network) =>
    ['ip_subnet', 'wan_ip', 'wan_ip_aliases'].flatMap((field) => valuesAt(network, field)),
  );
  const leased = (await site.classic('stat/device'))
    .flatMap(wanPortsOf)
    .flatMap((wan) => valuesAt(wan, 'ip'));
  return [...configured, ...leased].map((address) => address.replace(/\/.*/, ''));
}
