import type { Fields } from '../../../common/json.js';
import { objectId } from '../../ids.js';
import { createRecord } from '../records.js';
import type { Site } from '../site.js';

const ZONES = ['Internal', 'External', 'Gateway', 'VPN', 'Hotspot', 'DMZ'];

/** With `crowded`, there is also a /16 for clients beyond the named ones. */
export function seedNetworks(site: Site, crowded: boolean): void {
  for (const name of site.zoneBased ? ZONES : []) {
    const zone = { name, zone_key: name.toLowerCase(), default_zone: true, attr_no_edit: true };
    createRecord(site, 'firewall/zone', zone);
  }
  const network = (fields: Fields): unknown => createRecord(site, 'networkconf', fields);
  const lan = (name: string, prefix: string, fields: Fields): unknown =>
    network({
      name,
      purpose: 'corporate',
      vlan_enabled: 'vlan' in fields,
      ip_subnet: `${prefix}.1/24`,
      dhcpd_enabled: true,
      dhcpd_start: `${prefix}.100`,
      dhcpd_stop: `${prefix}.254`,
      ...fields,
    });

  lan('Default', '192.168.1', {
    attr_hidden_id: 'LAN',
    attr_no_delete: true,
    domain_name: 'localdomain',
    setting_preference: 'auto',
  });
  lan('Staff', '192.168.10', { vlan: 10 });
  lan('IoT', '192.168.20', { vlan: 20, igmp_snooping: true });
  lan('Guest', '192.168.30', {
    vlan: 30,
    purpose: 'guest',
    firewall_zone_id: site.idOf('firewall/zone', 'Hotspot'),
  });
  lan('Cameras', '192.168.40', { vlan: 40 });
  if (crowded)
    lan('Campus', '10.64.0', { vlan: 900, ip_subnet: '10.64.0.1/16', dhcpd_stop: '10.64.255.254' });
  network({
    name: 'Internet 1',
    purpose: 'wan',
    enabled: true,
    attr_hidden_id: 'WAN',
    attr_no_delete: true,
    wan_networkgroup: 'WAN',
    wan_type: 'dhcp',
    wan_vlan_enabled: false,
    wan_vlan: '',
    wan_type_v6: 'dhcpv6',
    ipv6_wan_delegation_type: 'pd',
    wan_dhcpv6_pd_size_auto: false,
    wan_dhcpv6_pd_size: 56,
    wan_ipv6_dns_preference: 'auto',
    ipv6_setting_preference: 'manual',
  });
  const keys = (...names: string[]): Fields =>
    Object.fromEntries(names.map((name) => [name, `simulated-${objectId(name)}`]));
  network({
    name: 'Remote Staff',
    purpose: 'remote-user-vpn',
    enabled: true,
    vpn_type: 'wireguard-server',
    ip_subnet: '192.168.200.1/24',
    local_port: 51820,
    x_wireguard_private_key: btoa('simulated-wireguard-key-of-staff'),
  });
  network({
    name: 'Contractors',
    purpose: 'remote-user-vpn',
    enabled: false,
    vpn_type: 'openvpn-server',
    ip_subnet: '192.168.201.1/24',
    local_port: 1194,
    ...keys('x_ca_key', 'x_server_key', 'x_dh_key', 'x_shared_client_key', 'x_auth_key'),
  });
  seedWlans(site);
}

function seedWlans(site: Site): void {
  const builtIn = { attr_hidden_id: 'default', attr_no_delete: true };
  const group = createRecord(site, 'apgroups', {
    name: 'All APs',
    device_macs: [],
    for_wlanconf: false,
    ...builtIn,
  });
  const speed = createRecord(site, 'usergroup', {
    ...builtIn,
    name: 'Default',
    attr_hidden_id: 'Default',
    qos_rate_max_down: -1,
    qos_rate_max_up: -1,
  });
  const wlan = (name: string, network: string, fields: Fields): unknown =>
    createRecord(site, 'wlanconf', {
      name,
      networkconf_id: site.idOf('networkconf', network),
      ap_group_ids: [group._id],
      usergroup_id: speed._id,
      security: 'wpapsk',
      wpa_mode: 'wpa2',
      wpa_enc: 'ccmp',
      ...fields,
    });
  wlan('Harbour', 'Staff', { x_passphrase: 'simulated-tide-lantern' });
  wlan('Harbour IoT', 'IoT', {
    x_passphrase: 'simulated-copper-kettle',
    wlan_band: '2g',
    setting_preference: 'auto',
  });
  wlan('Harbour Guest', 'Guest', {
    x_passphrase: 'simulated-welcome-aboard',
    is_guest: true,
    l2_isolation: true,
  });
  if (!site.options.privateKeys) return;
  wlan('Harbour Shared', 'Default', {
    x_passphrase: 'simulated-filler-passphrase',
    private_preshared_keys_enabled: true,
    private_preshared_keys: [
      { networkconf_id: site.idOf('networkconf', 'Staff'), password: 'simulated-staff-key' },
      { networkconf_id: site.idOf('networkconf', 'Cameras'), password: 'simulated-camera-key' },
    ],
  });
}
