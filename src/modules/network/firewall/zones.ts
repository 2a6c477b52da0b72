import { integration, type Resource, v2 } from '../core/index.js';
import { networks } from '../vlans/networks.js';
import { requireOfficialFirewall } from './firewall-model.js';

export const zones: Resource = {
  type: 'private_firewall_zone',
  section: 'firewall_zones',
  noun: 'firewall zone',
  at: v2('firewall/zone'),
  tools: {},
  summary: ['_id', 'name', 'zone_key', 'default_zone', 'attr_no_edit', 'network_ids'],
  looseRefs: { network_ids: networks },
};

export const officialZones: Resource = {
  type: 'firewall_zone',
  noun: 'firewall zone',
  at: integration('firewall/zones'),
  twinOf: zones,
  tools: {},
  summary: ['id', 'name', 'networkIds'],
  looseRefs: { networkIds: networks },
  requires: requireOfficialFirewall,
};
