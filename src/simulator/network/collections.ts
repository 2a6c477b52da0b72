import { normaliseClient } from './clients.js';
import type { Collection } from './collection.js';
import { normaliseDevice, showDevice } from './devices.js';
import {
  normaliseFirewallGroup,
  normaliseFirewallRule,
  ZONE_COLLECTIONS,
} from './firewall/firewall.js';
import { normaliseNetwork } from './networks.js';
import {
  checkAclRule,
  checkPackage,
  readPackageUpdate,
  readTagUpdate,
  normaliseDnsRecord,
  normaliseNatRule,
} from './firewall/policy-tables.js';
import { normalisePortForward } from './firewall/port-forwards.js';
import { normalisePortProfile } from './ports.js';
import {
  checkContentFilter,
  checkObjectPolicy,
  checkTrafficMatch,
  normaliseQosRule,
} from './firewall/traffic-tables.js';
import { checkVpn } from './vpns.js';
import { readWlanUpdate, normaliseWlan } from './wlans.js';

/** A line here gives a table its routes and a place in the snapshot. */
const COLLECTIONS = {
  networkconf: {
    api: 'classic',
    required: ['name', 'purpose'],
    external: true,
    legacyId: true,
    usedBy: ['wlanconf', 'portconf', 'device', 'firewallrule', 'firewall-policies'],
    normalise(next, site, before) {
      checkVpn(next, site, before);
      normaliseNetwork(next, site, before);
    },
  },
  wlanconf: {
    api: 'classic',
    required: ['name'],
    external: true,
    legacyId: true,
    normalise: normaliseWlan,
    readUpdate: readWlanUpdate,
  },
  user: { api: 'classic', required: ['mac'], without: ['delete'], normalise: normaliseClient },
  device: {
    api: 'classic',
    without: ['create', 'delete'],
    normalise: normaliseDevice,
    show: showDevice,
  },
  firewallrule: {
    api: 'classic',
    required: ['name', 'ruleset', 'action'],
    firewall: 'rules',
    normalise: normaliseFirewallRule,
  },
  firewallgroup: {
    api: 'classic',
    required: ['name', 'group_type'],
    usedBy: ['firewallrule', 'firewall-policies'],
    normalise: normaliseFirewallGroup,
  },
  portforward: { api: 'classic', required: ['name'], normalise: normalisePortForward },
  portconf: {
    api: 'classic',
    required: ['name'],
    usedBy: ['device'],
    normalise: normalisePortProfile,
  },
  routing: { api: 'classic', required: ['name', 'type', 'static-route_network'] },
  dynamicdns: { api: 'classic', required: ['service', 'host_name'] },
  usergroup: { api: 'classic', required: ['name'], usedBy: ['wlanconf', 'user'] },
  radiusprofile: {
    api: 'classic',
    required: ['name'],
    external: true,
    usedBy: ['wlanconf', 'networkconf'],
  },
  account: { api: 'classic', required: ['name', 'x_password'] },
  apgroups: { api: 'v2', required: ['name'], usedBy: ['wlanconf'] },
  trafficrules: {
    api: 'v2',
    required: ['action', 'matching_target'],
    normalise: checkTrafficMatch,
  },
  trafficroutes: {
    api: 'v2',
    required: ['matching_target', 'network_id'],
    normalise: checkTrafficMatch,
  },
  'content-filtering': {
    api: 'v2',
    required: ['name', 'schedule'],
    createAt: 'content-filtering/create',
    normalise: checkContentFilter,
  },
  'static-dns': {
    api: 'v2',
    required: ['key', 'record_type', 'value'],
    normalise: normaliseDnsRecord,
  },
  nat: { api: 'v2', required: ['type', 'protocol', 'rule_index'], normalise: normaliseNatRule },
  'acl-rules': {
    api: 'v2',
    required: ['name', 'type', 'action', 'acl_index'],
    external: true,
    normalise: checkAclRule,
  },
  'qos-rules': { api: 'v2', required: ['name', 'objective'], normalise: normaliseQosRule },
  'network-members-group': {
    api: 'v2',
    required: ['name', 'type', 'members'],
    listAt: 'network-members-groups',
    plainId: true,
  },
  'object-oriented-network-config': {
    api: 'v2',
    required: ['name', 'target_type', 'targets'],
    listAt: 'object-oriented-network-configs',
    normalise: checkObjectPolicy,
  },
  'device-tags': { api: 'v2', required: ['name', 'member_device_macs'], readUpdate: readTagUpdate },
  hotspotpackage: {
    api: 'classic',
    required: ['name'],
    normalise: checkPackage,
    readUpdate: readPackageUpdate,
  },
  dpiapp: { api: 'classic' },
  dpigroup: { api: 'classic', required: ['name'] },
  ...ZONE_COLLECTIONS,
} satisfies Record<string, Collection>;

export type CollectionName = keyof typeof COLLECTIONS;

export const COLLECTION_NAMES = Object.keys(COLLECTIONS) as CollectionName[];

export function collection(name: CollectionName): Collection {
  return COLLECTIONS[name];
}
