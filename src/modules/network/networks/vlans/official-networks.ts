import { type Fields, numberOf } from '../../../../index.js';
import { hasExactly, ip, type OfficialRoute } from '../../core/index.js';

const FREE_FIELDS = ['name', 'enabled', 'vlan', 'ip_subnet', 'dhcpd_start', 'dhcpd_stop'];
const FIXED_FIELDS = { purpose: 'corporate', vlan_enabled: true, dhcpd_enabled: true };
const LEASE_SECONDS = 86_400;

/** The Integration API has no guest, WAN or VPN networks. */
export const officialNetworks: OfficialRoute = {
  path: 'networks',
  handles: ({ purpose, vlan }) => {
    const tag = numberOf(vlan) ?? 0;
    return purpose === 'corporate' && tag >= 2 && tag <= 4009;
  },
  body: (fields) => (hasExactly(fields, FREE_FIELDS, FIXED_FIELDS) ? bodyOf(fields) : undefined),
};

/** Consoles refuse a body without the flags, though they are documented as optional. */
function bodyOf(fields: Fields): Fields {
  return {
    management: 'GATEWAY',
    name: fields.name,
    enabled: fields.enabled,
    vlanId: fields.vlan,
    internetAccessEnabled: true,
    cellularBackupEnabled: false,
    isolationEnabled: false,
    ipv4Configuration: {
      autoScaleEnabled: false,
      hostIpAddress: ip.gatewayOf(fields.ip_subnet),
      prefixLength: ip.prefixOf(fields.ip_subnet),
      dhcpConfiguration: {
        mode: 'SERVER',
        ipAddressRange: { start: fields.dhcpd_start, stop: fields.dhcpd_stop },
        leaseTimeSeconds: LEASE_SECONDS,
        pingConflictDetectionEnabled: true,
      },
    },
  };
}
