import { type Change, type Fields, NOT_YET_DRAWN, ToolError } from '../../../../index.js';
import type { Site } from '../../core/index.js';
import { apGroups, isDefaultApGroup } from './ap-groups.js';
import { passphraseSecret } from './new-passphrase.js';

interface NewWlan {
  readonly name: string;
  /** Without one, the server makes it: see `withNewPassphrase`. */
  readonly passphrase?: string | null;
  /** An id, a name or an earlier step's placeholder. */
  readonly network_id: string;
  readonly enabled?: boolean;
  readonly security?: string;
  readonly wpa_mode?: string;
  readonly is_guest?: boolean;
  readonly hide_ssid?: boolean;
  readonly wlan_band?: string;
  readonly ap_group_ids?: readonly string[] | null;
  readonly ap_group_mode?: string;
  readonly radiusprofile_id?: string;
}

/** The fields of a new WLAN: by default WPA2 on both bands of every access point. */
export async function newWlan(site: Site, wlan: NewWlan): Promise<Fields> {
  const {
    security = 'wpapsk',
    wpa_mode = 'wpa2',
    wlan_band = 'both',
    ap_group_mode = 'all',
  } = wlan;
  return {
    name: wlan.name,
    enabled: wlan.enabled ?? true,
    security,
    wpa_mode,
    networkconf_id: wlan.network_id,
    is_guest: wlan.is_guest ?? false,
    hide_ssid: wlan.hide_ssid ?? false,
    wlan_band,
    ap_group_ids: wlan.ap_group_ids?.length ? wlan.ap_group_ids : [await defaultGroupId(site)],
    ap_group_mode,
    radiusprofile_id: wlan.radiusprofile_id || undefined,
    x_passphrase: security === 'wpapsk' ? (wlan.passphrase ?? NOT_YET_DRAWN) : undefined,
  };
}

/** Has the server make the passphrase of the change's new WLAN, if it was given none. */
export function withNewPassphrase(change: Change): Change {
  const step = change.steps.findIndex(({ after }) => after?.x_passphrase === NOT_YET_DRAWN);
  const wlan = change.steps[step]?.after;
  return wlan ? { ...change, newSecrets: [{ ...passphraseSecret(wlan), step }] } : change;
}

async function defaultGroupId(site: Site): Promise<unknown> {
  const groups = await site.list(apGroups);
  const group = groups.find(isDefaultApGroup) ?? groups[0];
  if (!group) throw new ToolError('conflict', 'The site has no AP group to broadcast a WLAN on.');
  return group._id;
}
