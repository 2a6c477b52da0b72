import { numberOf, textOf, type Fields } from '../../common/json.js';
import type { Row } from '../simulated-app.js';
import { fillIn } from './defaults.js';
import { Rejection } from './replies.js';
import type { Site } from './site.js';

const LAN_DEFAULTS = {
  enabled: true,
  networkgroup: 'LAN',
  is_nat: true,
  mdns_enabled: true,
  auto_scale_enabled: false,
  internet_access_enabled: true,
  network_isolation_enabled: false,
  lte_lan_enabled: false,
  dhcpd_leasetime: 86400,
  dhcpd_conflict_checking: true,
  ipv6_interface_type: 'none',
};

export function isLan({ purpose }: Fields): boolean {
  return purpose === 'corporate' || purpose === 'guest' || purpose === 'vlan-only';
}

export function settleNetwork(next: Row, site: Site, before?: Fields): void {
  if (isLan(next)) fillIn(next, LAN_DEFAULTS);
  const others = site.rows('networkconf').filter((other) => other._id !== next._id);
  if (next.vlan_enabled) {
    const vlan = numberOf(next.vlan) ?? 0;
    if (vlan < 1 || vlan > 4094) throw new Rejection('InvalidValue');
    const taken = others.some((other) => other.vlan_enabled && numberOf(other.vlan) === vlan);
    if (taken) throw new Rejection('VlanUsed');
  }
  if (next.vpn_type === 'wireguard-server' && !next.x_wireguard_private_key) {
    throw new Rejection('WireguardMissingPrivateKey');
  }
  if (before && next.purpose === 'wan') checkWanIpv6(next);
  if (next.ipv6_interface_type === 'pd') checkDelegation(next, others);
  if (site.zoneBased && next.purpose !== 'vlan-only') placeInZone(next, site);
}

/** The zone decides whether a network is for guests, whatever purpose was asked for. */
function placeInZone(next: Row, site: Site): void {
  const usual = isLan(next) ? 'internal' : next.purpose === 'wan' ? 'external' : 'vpn';
  next.firewall_zone_id ??= site.find('firewall/zone', usual, 'zone_key')?._id;
  const zone = site.find('firewall/zone', next.firewall_zone_id);
  if (!zone) throw new Rejection('IdInvalid');
  if (isLan(next)) next.purpose = zone.zone_key === 'hotspot' ? 'guest' : 'corporate';
}

function checkWanIpv6(wan: Fields): void {
  const delegation = textOf(wan.ipv6_wan_delegation_type);
  const sizeMissing = wan.wan_dhcpv6_pd_size_auto === false && !wan.wan_dhcpv6_pd_size;
  if (sizeMissing || !['', 'none', 'pd', 'single_network'].includes(delegation)) {
    throw new Rejection('InvalidValue');
  }
}

function checkDelegation(lan: Fields, others: readonly Fields[]): void {
  const uplink = others.find(
    (wan) =>
      wan.purpose === 'wan' && textOf(wan.wan_networkgroup).toLowerCase() === lan.ipv6_pd_interface,
  );
  if (uplink?.wan_type_v6 !== 'dhcpv6') throw new Rejection('PdRequiresAssignedDhcpv6Wan');
  if (!lan.ipv6_pd_start || !lan.ipv6_pd_stop) throw new Rejection('InvalidIpv6Addr');
}
