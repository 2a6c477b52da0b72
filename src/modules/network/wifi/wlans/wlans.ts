import { textOf, ToolError } from '../../../../index.js';
import { macOf } from '../../clients/clients.js';
import {
  bandIn,
  classic,
  clientImpact,
  crud,
  type Draft,
  formats,
  patched,
  type Resource,
  withOfficialWrites,
} from '../../core/index.js';
import { isLan, networks } from '../../networks/vlans/networks.js';
import { bandwidthGroups } from '../bandwidth/bandwidth-groups.js';
import { radiusProfiles } from '../radius/radius-profiles.js';
import { adjustWlan, WLAN_BANDS } from './adjust-wlan.js';
import { apGroups } from './ap-groups.js';
import { officialWlans } from './official-wlans.js';
import { isStandIn, standInPassphrase } from './stand-in.js';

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
];

const stored = withOfficialWrites(classic('rest/wlanconf'), officialWlans);

export const wlans: Resource = {
  type: 'wlan',
  section: 'wlans',
  noun: 'WLAN',
  at: {
    ...stored,
    create: (site, fields) => stored.create(site, { ...fields, ...standInPassphrase(fields) }),
    update: (site, current, patch) =>
      stored.update(site, current, { ...patch, ...standInPassphrase(patched(current, patch)) }),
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
  ],
  fieldNames: { password: 'x_passphrase', ssid: 'name', network_id: 'networkconf_id' },
  required: ['name', 'networkconf_id'],
  lookups: { mac_filter_list: macOf },
  formats: { mac_filter_list: formats.listOf(formats.macAddress) },
  inputFormats: {
    x_passphrase: formats.format('text', (value) => textOf(value) || undefined),
    security: formats.lowerCase,
    wpa_mode: formats.lowerCase,
    wlan_band: (value, field) => formats.oneOf(...WLAN_BANDS)(bandIn(value), field),
  },
  refs: {
    networkconf_id: networks,
    ap_group_ids: apGroups,
    usergroup_id: bandwidthGroups,
    radiusprofile_id: radiusProfiles,
  },
  adjust: adjustWlan,
  async validate(draft) {
    refuseBadName(draft);
    refuseBadPassphrase(draft);
    await refuseUplink(draft);
  },
  impact: ({ site, before, changes }) =>
    before
      ? clientImpact(
          site,
          (client) => client.wlanconf_id === before._id || client.essid === before.name,
          changes(...JOIN_FIELDS) && `This server is connected to WLAN '${textOf(before.name)}'.`,
        )
      : {},
};

function refuseBadName({ after, changes }: Draft): void {
  const name = textOf(after.name);
  if (changes('name') && (name.trim() === '' || Buffer.byteLength(name) > 32)) {
    throw new ToolError('invalid', "A WLAN's name is its SSID, which is 1 to 32 bytes long.");
  }
}

function refuseBadPassphrase({ before, after, changes }: Draft): void {
  if (
    before &&
    after.security === 'open' &&
    after.x_passphrase &&
    changes('x_passphrase') &&
    !changes('security')
  ) {
    throw new ToolError(
      'invalid',
      "This WLAN is open, so a passphrase would not protect it. Also set security to 'wpapsk'.",
    );
  }
  if (after.security !== 'wpapsk' || after.private_preshared_keys_enabled) return;
  // A WLAN restored from a backup has no passphrase, and may exist so as long as it stays off.
  if (after.enabled === false && !after.x_passphrase) return;
  if (!changes('security', 'x_passphrase', 'enabled')) return;
  if (before && after.enabled && isStandIn(after.x_passphrase)) {
    throw new ToolError(
      'invalid',
      'This WLAN was restored without its passphrase. Give x_passphrase too.',
    );
  }
  if (/^(.{8,63}|[\da-f]{64})$/i.test(textOf(after.x_passphrase))) return;
  throw new ToolError(
    'invalid',
    'A WPA passphrase (x_passphrase) must be 8 to 63 characters long.',
  );
}

async function refuseUplink({ site, after, changes }: Draft): Promise<void> {
  if (!changes('networkconf_id') || !after.networkconf_id) return;
  const network = await site.get(networks, textOf(after.networkconf_id));
  if (isLan(network)) return;
  throw new ToolError(
    'invalid',
    `'${textOf(network.name)}' is a WAN or VPN. A WLAN needs a LAN or VLAN.`,
  );
}
