import { textOf } from '../../../index.js';
import { classic, entries, ifOffered, recordPath, type Resource } from '../core/index.js';
import { portProfiles } from '../port-profiles/port-profiles.js';
import { networks } from '../vlans/networks.js';

export const devices: Resource = {
  type: 'device',
  noun: 'device',
  at: {
    ...classic('rest/device'),
    ids: ['mac', '_id'],
    list: (site) => site.classic('stat/device'),
    read: async (site, mac) => (await ifOffered(site.classic(recordPath('stat/device', mac))))?.[0],
  },
  tools: {},
  summary: [
    '_id',
    'name',
    'mac',
    'model',
    'type',
    'ip',
    'state',
    'adopted',
    'version',
    'upgradable',
    'uptime',
    'num_sta',
    'uplink.uplink_mac',
  ],
  refs: { mgmt_network_id: networks },
};

export const portOverrides: Resource = {
  type: 'port_override',
  noun: 'switch port',
  at: entries(devices.at, 'port_overrides', 'port_idx'),
  tools: {},
  summary: ['port_idx', 'name', 'portconf_id', 'poe_mode'],
  nameOf: (entry) => `${textOf(entry.parent_id)} port ${textOf(entry.port_idx)}`,
  refs: { portconf_id: portProfiles, native_networkconf_id: networks },
};
