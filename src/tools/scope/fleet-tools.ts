/**
 * Site Manager's reads belong to no module. Each shows a site only to a caller who may call this
 * tool there, which reads the same facts from the console.
 */
export const JUDGED_AS: ReadonlyMap<string, string> = new Map([
  ['list_fleet_sites', 'get_site_health'],
  ['list_fleet_devices', 'list_devices'],
  ['list_isp_metrics', 'get_wan_status'],
  ['list_sdwan_sites', 'list_vpn_tunnels'],
]);
