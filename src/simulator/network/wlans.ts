import { type Fields, itemsIn, textOf } from '../../common/json.js';
import { objectId } from '../ids.js';
import type { Row } from '../simulated-app.js';
import { fillIn } from './defaults.js';
import { Rejection } from './replies.js';
import type { Site } from './site.js';

const DEFAULTS = {
  enabled: true,
  security: 'open',
  is_guest: false,
  hide_ssid: false,
  wlan_band: 'both',
  ap_group_mode: 'all',
  l2_isolation: false,
  mcastenhance_enabled: false,
  uapsd_enabled: false,
  proxy_arp: false,
  bss_transition: true,
  fast_roaming_enabled: false,
  mac_filter_enabled: false,
  mac_filter_list: [],
  mac_filter_policy: 'allow',
  minrate_setting_preference: 'auto',
  minrate_ng_enabled: false,
  minrate_ng_data_rate_kbps: 1000,
  minrate_na_enabled: false,
  minrate_na_data_rate_kbps: 6000,
  schedule: [],
};

const RATES = ['minrate_ng_data_rate_kbps', 'minrate_na_data_rate_kbps'] as const;

export function settleWlan(next: Row, site: Site, before?: Fields): void {
  const groups = itemsIn(next.ap_group_ids);
  if (groups.length === 0 || !groups.every((id) => site.find('apgroups', id))) {
    throw new Rejection('ApGroupMissing');
  }
  fillIn(next, {
    ...DEFAULTS,
    networkconf_id: site.find('networkconf', 'LAN', 'attr_hidden_id')?._id,
    x_iapp_key: objectId(`iapp:${textOf(next._id)}`),
  });
  if (!site.find('networkconf', next.networkconf_id)) throw new Rejection('IdInvalid');
  const { length } = textOf(next.x_passphrase);
  if (next.security === 'wpapsk' && (length < 8 || length > 64))
    throw new Rejection('InvalidValue');
  // While the preference is automatic, the console picks the rates and says nothing.
  if (next.minrate_setting_preference === 'auto')
    for (const key of RATES) next[key] = DEFAULTS[key];
  if (before?.wlan_band !== next.wlan_band && before?.wlan_bands === next.wlan_bands) {
    next.wlan_bands = next.wlan_band === 'both' ? ['2g', '5g'] : [next.wlan_band];
  }
}
