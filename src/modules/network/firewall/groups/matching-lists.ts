import { type Fields, ToolError } from '../../../../index.js';
import { crud, formats, integration, requireIntegration, type Resource } from '../../core/index.js';
import { firewallGroups, MEMBERS } from './firewall-groups.js';
import { addressItem, portItems } from './matching-items.js';

const PATH = 'traffic-matching-lists';

/** The type of firewall group that holds the same members as each type of list. */
const GROUP_TYPES: Readonly<Record<string, string>> = {
  IPV4_ADDRESSES: 'address-group',
  IPV6_ADDRESSES: 'ipv6-address-group',
  PORTS: 'port-group',
};

export const LIST_TYPES = Object.keys(GROUP_TYPES);

export const matchingLists: Resource = {
  type: 'traffic_matching_list',
  noun: 'traffic matching list',
  at: integration(PATH),
  twinOf: firewallGroups,
  tools: crud('traffic_matching_list'),
  summary: ['id', 'name', 'type', 'items'],
  required: ['name'],
  formats: { name: formats.trimmed },
  requires: requireIntegration(PATH, 'Traffic matching lists, unlike firewall groups,'),
};

export function itemsFor(type: string, members: readonly string[]): Fields[] {
  const member = MEMBERS[GROUP_TYPES[type] ?? ''];
  if (!member) throw new ToolError('unsupported', `A ${type} list cannot be filled from here.`);
  const entries = formats.listOf(member)(members, 'members');
  if (entries.length === 0) throw new ToolError('invalid', 'A list needs at least one member.');
  return type === 'PORTS' ? portItems(entries.join()) : entries.map(addressItem);
}
