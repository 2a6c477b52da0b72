import { type Fields, textOf } from '../../../../index.js';

export const WLAN_BANDS = ['2g', '5g', '6g', 'both'];

const BANDS: Readonly<Record<string, string[]>> = {
  '2g': ['2g'],
  '5g': ['5g'],
  both: ['2g', '5g'],
};
const WPA3_ONLY = { wpa3_support: true, wpa3_transition: false, pmf_mode: 'required' };

/** Adds what a patch needs to take effect, unless the caller set it. */
export function adjustWlan(patch: Fields, current?: Fields): Fields {
  return withBands(withWpa3({ ...minimumRates(patch), ...patch }), current);
}

/** The console keeps the old rate unless rates are manual and that band's minimum is on. */
function minimumRates(patch: Fields): Fields {
  const switches = ['ng', 'na']
    .filter((radio) => patch[`minrate_${radio}_data_rate_kbps`])
    .map((radio) => [`minrate_${radio}_enabled`, true] as const);
  if (switches.length === 0) return {};
  return { minrate_setting_preference: 'manual', ...Object.fromEntries(switches) };
}

/** The console has no `wpa_mode: wpa3`: it keeps `wpa2` there, and WPA3 in flags. */
function withWpa3(patch: Fields): Fields {
  return patch.wpa_mode === 'wpa3' ? { ...WPA3_ONLY, ...patch, wpa_mode: 'wpa2' } : patch;
}

/** The bands are kept twice. The two must agree, and only the list can say 6 GHz. */
function withBands(patch: Fields, current?: Fields): Fields {
  const { wlan_band, ...rest } = patch;
  if (wlan_band === '6g') return { wlan_bands: ['6g'], ...rest };
  const list = BANDS[textOf(wlan_band)];
  return list && current?.wlan_bands && wlan_band !== current.wlan_band
    ? { wlan_bands: list, ...patch }
    : patch;
}
