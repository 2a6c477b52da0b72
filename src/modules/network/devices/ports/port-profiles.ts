import {
  type Fields,
  type Impact,
  numberOf,
  recordsIn,
  textOf,
  ToolError,
} from '../../../../index.js';
import { quotedName } from '../../../../internal.js';
import {
  changesMoreThan,
  classic,
  clientImpact,
  crud,
  type Edit,
  formats,
  idsOf,
  lostToAuto,
  type Preference,
  type Resource,
  serverPath,
  type Site,
  withManual,
} from '../../core/index.js';
import { admitsNobody } from '../../model/index.js';
import { networks } from '../../networks/vlans/networks.js';
import { isShut, shutting } from './port-shutdown.js';
import { migrateTagging, withTagging } from './tagged-vlans.js';

const ADVANCED: Preference = {
  field: 'setting_preference',
  unset: 'manual',
  governs: [
    ...['autoneg', 'isolation', 'stp_port_mode', 'egress_rate_limit_kbps_enabled'],
    ...['lldpmed_enabled', 'lldpmed_notify_enabled', 'port_keepalive_enabled'],
    ...['bcast', 'mcast', 'ucast'].map((kind) => `stormctrl_${kind}_enabled`),
  ],
  automatic: { autoneg: true, stp_port_mode: true, lldpmed_enabled: true },
};

export const portProfiles: Resource = {
  type: 'port_profile',
  section: 'port_profiles',
  noun: 'port profile',
  at: classic('rest/portconf'),
  idKey: 'profile_id',
  tools: crud('port_profile'),
  summary: [
    '_id',
    'name',
    'native_networkconf_id',
    'forward',
    'tagged_vlan_mgmt',
    'tagged_networkconf_ids',
    'poe_mode',
  ],
  required: ['name'],
  formats: {
    name: formats.trimmed,
    tagged_vlan_mgmt: formats.oneOf('auto', 'block_all', 'custom'),
    forward: formats.oneOf('all', 'native', 'customize', 'disabled'),
  },
  inputFormats: {
    poe_mode: formats.format('auto or off (set_port_state gives a port other modes)', (value) =>
      ['auto', 'off'].find((mode) => mode === textOf(value).trim().toLowerCase()),
    ),
    tagged_networkconf_ids: formats.filterOf(formats.trimmed),
  },
  refs: {
    native_networkconf_id: networks,
    voice_networkconf_id: networks,
  },
  looseRefs: { excluded_networkconf_ids: networks },
  adjust: async (patch, current, site) =>
    withManual([ADVANCED], await withNetworks(patch, current, site), current),
  migrate: migrateTagging,
  impact,
};

async function withNetworks(
  patch: Fields,
  current: Fields | undefined,
  site: Site,
): Promise<Fields> {
  const { tagged_networkconf_ids: _, ...stored } = patch;
  if (patch.forward === 'disabled') return { ...stored, ...shutting(current ?? {}) };
  const fields = await withTagging(site, patch, current);
  const givesNetworks = fields.forward || fields.native_networkconf_id;
  if (!current || !isShut(current) || !givesNetworks) return fields;
  if (!fields.forward || !(fields.native_networkconf_id ?? current.native_networkconf_id)) {
    const problem = 'The profile is disabled, which erased its networks';
    throw new ToolError('conflict', `${problem}. Give both forward and native_networkconf_id.`);
  }
  return { ...(admitsNobody(current) && { port_security_enabled: false }), ...fields };
}

async function impact(edit: Edit): Promise<Impact> {
  const { site, before } = edit;
  if (!before) return {};
  const ids = idsOf(portProfiles, before);
  const devices = await site.classic('stat/device');
  const usesProfile = (mac: unknown, port: unknown): boolean =>
    recordsIn(devices.find((device) => device.mac === mac)?.port_overrides).some(
      (entry) =>
        numberOf(entry.port_idx) === numberOf(port) && ids.includes(textOf(entry.portconf_id)),
    );
  const { clients } = await clientImpact(site, (client) =>
    usesProfile(client.sw_mac, client.sw_port),
  );
  const path = changesMoreThan(edit, 'name') ? await serverPath(site) : [];
  const onPath = path.some(({ mac, ports }) => ports.some((port) => usesProfile(mac, port)));
  const reason = `This server reaches the console through a port with profile ${quotedName(textOf(before.name))}.`;
  const needsConfirmation = lostToAuto([ADVANCED], edit);
  return { clients, cutsOffServer: onPath ? reason : undefined, needsConfirmation };
}
