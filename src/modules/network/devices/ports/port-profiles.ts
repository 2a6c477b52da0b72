import { type Impact, numberOf, recordsIn, textOf } from '../../../../index.js';
import {
  changesMoreThan,
  classic,
  clientImpact,
  crud,
  type Edit,
  formats,
  idsOf,
  type Resource,
  serverPath,
} from '../../core/index.js';
import { networks } from '../../networks/vlans/networks.js';

/** The tools say `passive24v`; consoles know it only as `pasv24`. */
export const poeMode: formats.Format<string> = (value, field) =>
  formats.lowerCase(value, field).replace('passive24v', 'pasv24');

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
    poe_mode: poeMode,
    forward: formats.oneOf('all', 'native', 'customize', 'disabled'),
  },
  refs: {
    native_networkconf_id: networks,
    tagged_networkconf_ids: networks,
    voice_networkconf_id: networks,
  },
  looseRefs: { excluded_networkconf_ids: networks },
  impact,
};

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
  const reason = `This server reaches the console through a port with profile '${textOf(before.name)}'.`;
  return { clients, cutsOffServer: onPath ? reason : undefined };
}
