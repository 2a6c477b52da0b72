import type { Row } from '../simulated-app.js';
import { devicesActingAs, gatewayOf } from './roles.js';
import type { Site } from './site.js';
import { connectedVpns } from './vpns.js';
import { activeWan, wansOf } from './wans.js';

export function health(site: Site): Row[] {
  const clients = site.connectedUsers();
  const subsystem = (name: string, type: string, countKey: string, wired?: boolean): Row => {
    const devices = devicesActingAs(site, type);
    const down = devices.filter((device) => device.state !== 1).length;
    const served = clients.filter((client) => client.is_wired === wired);
    const guests = served.filter((client) => client.is_guest).length;
    return {
      subsystem: name,
      status: devices.length === 0 ? 'unknown' : down > 0 ? 'warning' : 'ok',
      [countKey]: devices.length - down,
      num_adopted: devices.length,
      num_disconnected: down,
      num_pending: 0,
      ...(wired !== undefined && { num_user: served.length - guests, num_guest: guests }),
    };
  };
  const test = site.rows('speedtest').at(-1);
  return [
    subsystem('wlan', 'uap', 'num_ap', false),
    {
      ...subsystem('wan', 'udm', 'num_gw'),
      wan_ip: gatewayOf(site)?.last_wan_ip,
      uptime_stats: Object.fromEntries(
        wansOf(site).map(({ group, status }) => [
          String(group),
          { availability: status === 'online' ? 100 : 0 },
        ]),
      ),
      isp_name: 'Example Fibre',
      asn: 64500,
    },
    {
      subsystem: 'www',
      status: 'ok',
      latency: activeWan(site)?.latency,
      drops: 0,
      speedtest_status: 'Success',
      speedtest_lastrun: Math.floor(Number(test?.time) / 1000),
      speedtest_ping: test?.latency,
      xput_up: test?.xput_upload,
      xput_down: test?.xput_download,
    },
    subsystem('lan', 'usw', 'num_sw', true),
    vpnHealth(site),
  ];
}

/** A site without any VPN gets a warning, and one with a tunnel that is down an error. */
function vpnHealth(site: Site): Row {
  const isTunnel = ({ purpose, enabled }: Row): boolean =>
    purpose === 'site-vpn' && enabled !== false;
  const tunnels = site.rows('networkconf').filter(isTunnel).length;
  const active = connectedVpns(site).filter(isTunnel).length;
  const hasServer = site.find('networkconf', 'remote-user-vpn', 'purpose') !== undefined;
  return {
    subsystem: 'vpn',
    status: active < tunnels ? 'error' : hasServer || tunnels > 0 ? 'ok' : 'warning',
    remote_user_enabled: hasServer,
    site_to_site_enabled: tunnels > 0,
    ...(tunnels > 0 && {
      site_to_site_num_active: active,
      site_to_site_num_inactive: tunnels - active,
    }),
  };
}

export function sysinfo({ version, description, timeZone }: Site): Row {
  return {
    version,
    build: `atag_${version}_30000`,
    previous_version: '9.4.19',
    name: description,
    hostname: 'unifi',
    timezone: timeZone,
    uptime: 1_209_600,
    ubnt_device_type: 'UDMPRO',
    udm_version: '5.1.19',
    console_display_version: '5.1.19',
    update_available: false,
    data_retention_days: 90,
  };
}
