import { isEqual } from 'es-toolkit/predicate';
import type { Fields } from '../../../../index.js';
import { hasExactly, type OfficialRoute, type SiteApi } from '../../core/index.js';
import { networks } from '../../networks/vlans/networks.js';
import { apGroups, isDefaultApGroup } from './ap-groups.js';

const FREE_FIELDS = [
  'name',
  'enabled',
  'networkconf_id',
  'hide_ssid',
  'ap_group_ids',
  'x_passphrase',
];
const FIXED_FIELDS = {
  security: 'wpapsk',
  wpa_mode: 'wpa2',
  is_guest: false,
  wlan_band: 'both',
  ap_group_mode: 'all',
};

/** Integration writes are known to work only for WPA2 personal on every access point. */
export const officialWlans: OfficialRoute = {
  path: 'wifi/broadcasts',
  handles: (wlan) =>
    wlan.security === 'wpapsk' && wlan.wpa_mode === 'wpa2' && !wlan.wpa3_support && !wlan.is_guest,
  body: bodyOf,
};

async function bodyOf(fields: Fields, site: SiteApi): Promise<Fields | undefined> {
  if (!hasExactly(fields, FREE_FIELDS, FIXED_FIELDS)) return undefined;
  const everyAp = (await apGroups.at.list(site)).find(isDefaultApGroup);
  const network = (await networks.at.list(site)).find(({ _id }) => _id === fields.networkconf_id);
  if (!isEqual(fields.ap_group_ids, [everyAp?._id])) return undefined;
  if (!network?.external_id || network.purpose !== 'corporate') return undefined;
  return {
    type: 'STANDARD',
    name: fields.name,
    enabled: fields.enabled,
    hideName: fields.hide_ssid,
    network: network.vlan_enabled
      ? { type: 'SPECIFIC', networkId: network.external_id }
      : { type: 'NATIVE' },
    securityConfiguration: {
      type: 'WPA2_PERSONAL',
      passphrase: fields.x_passphrase,
      fastRoamingEnabled: false,
    },
    broadcastingFrequenciesGHz: [2.4, 5],
    advertiseDeviceName: false,
    arpProxyEnabled: false,
    bssTransitionEnabled: true,
    channel2gLockedTo6: false,
    clientIsolationEnabled: false,
    dtimPeriod2gLockedTo3: false,
    multicastToUnicastConversionEnabled: false,
    uapsdEnabled: false,
  };
}
