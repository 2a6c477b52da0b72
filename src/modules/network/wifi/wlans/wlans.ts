import { difference } from 'es-toolkit/array';
import { type Fields, type Impact, textOf } from '../../../../index.js';
import { quotedName } from '../../../../internal.js';
import { macOf } from '../../clients/clients.js';
import {
  classic,
  clientImpact,
  crud,
  type Edit,
  formats,
  lostToAuto,
  patched,
  refuse,
  type Resource,
  type Site,
  valuesAt,
  withOfficialWrites,
} from '../../core/index.js';
import { radiusProfiles } from '../../networks/radius/radius-profiles.js';
import { isLan, networks } from '../../networks/vlans/networks.js';
import { bandwidthGroups } from '../bandwidth/bandwidth-groups.js';
import { adjustWlan, WLAN_PREFERENCES } from './adjust-wlan.js';
import { apGroups } from './ap-groups.js';
import { keepingSixGhz, wlanBand, wlanBands } from './bands.js';
import { officialWlans } from './official-wlans.js';
import { keysLost, refuseBadKeys } from './private-keys.js';
import {
  checkPassphrase,
  refuseBadPassphrase,
  refuseBadRadius,
  refuseBadWpa3,
  weakening,
} from './security.js';
import { standInPassphrase } from './stand-in.js';

/** Changing one of these can keep a client that is connected now from joining again. */
const JOIN_FIELDS = [
  'name',
  'enabled',
  'security',
  'x_passphrase',
  'wpa_mode',
  'wpa3_support',
  'wpa3_transition',
  'pmf_mode',
  'networkconf_id',
  'is_guest',
  'hide_ssid',
  'wlan_band',
  'wlan_bands',
  'ap_group_ids',
  'mac_filter_enabled',
  'mac_filter_list',
  'mac_filter_policy',
  'schedule_enabled',
  'schedule_with_duration',
  'private_preshared_keys_enabled',
  'radiusprofile_id',
];

const stored = withOfficialWrites(classic('rest/wlanconf'), officialWlans);

export const wlans: Resource = {
  type: 'wlan',
  section: 'wlans',
  noun: 'WLAN',
  at: {
    ...stored,
    create: (site, fields) =>
      stored.create(site, { ...keepingSixGhz(fields), ...standInPassphrase(fields) }),
    update: (site, current, patch) =>
      stored.update(site, current, {
        ...keepingSixGhz(patch, current),
        ...standInPassphrase(patched(current, patch)),
      }),
  },
  tools: crud('wlan'),
  summary: [
    '_id',
    'name',
    'enabled',
    'security',
    'wpa_mode',
    'wpa3_support',
    'networkconf_id',
    'is_guest',
    'hide_ssid',
    'wlan_band',
    'wlan_bands',
    'x_passphrase',
    'private_preshared_keys_enabled',
  ],
  fieldNames: {
    on_hours: 'on_hours',
    schedule: 'on_hours',
    password: 'x_passphrase',
    ssid: 'name',
    network_id: 'networkconf_id',
  },
  required: ['name', 'networkconf_id'],
  lookups: { mac_filter_list: macOf },
  formats: { name: checkSsid, mac_filter_list: formats.listOf(formats.macAddress) },
  inputFormats: {
    x_passphrase: checkPassphrase,
    security: formats.lowerCase,
    wpa_mode: formats.lowerCase,
    pmf_mode: formats.lowerCase,
    wlan_band: wlanBand,
    wlan_bands: wlanBands,
  },
  refs: {
    networkconf_id: networks,
    'private_preshared_keys.networkconf_id': networks,
    ap_group_ids: apGroups,
    usergroup_id: bandwidthGroups,
    radiusprofile_id: radiusProfiles,
  },
  adjust: adjustWlan,
  async validate(draft) {
    refuseBadKeys(draft);
    refuseBadPassphrase(draft);
    refuseBadWpa3(draft);
    await refuseBadRadius(draft);
    for (const id of difference(networkIdsOf(draft.after), networkIdsOf(draft.before)))
      await refuseUplink(draft.site, id);
  },
  impact,
};

export function isClientOf(wlan: Fields): (client: Fields) => boolean {
  return (client) => client.wlanconf_id === wlan._id || client.essid === wlan.name;
}

export async function refuseUplink(site: Site, networkId: string): Promise<void> {
  const network = await site.get(networks, networkId);
  if (!isLan(network))
    refuse(`'${textOf(network.name)}' is a WAN or VPN. A WLAN needs a LAN or VLAN.`);
}

function networkIdsOf(wlan: Fields = {}): string[] {
  return [
    ...valuesAt(wlan, 'networkconf_id'),
    ...valuesAt(wlan, 'private_preshared_keys.networkconf_id'),
  ];
}

function checkSsid(name: unknown): string {
  const ssid = textOf(name);
  if (ssid.trim() !== '' && Buffer.byteLength(ssid) <= 32) return ssid;
  return refuse("A WLAN's name is its SSID, which is 1 to 32 bytes long.");
}

async function impact(edit: Edit): Promise<Impact> {
  const { site, before, changes } = edit;
  if (!before) return {};
  const reason =
    changes(...JOIN_FIELDS) &&
    `This server is connected to WLAN ${quotedName(textOf(before.name))}.`;
  return {
    ...(await clientImpact(site, isClientOf(before), reason)),
    needsConfirmation: weakening(edit) ?? keysLost(edit) ?? lostToAuto(WLAN_PREFERENCES, edit),
  };
}
