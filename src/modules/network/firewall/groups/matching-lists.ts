import { type Fields, textOf, ToolError } from '../../../../index.js';
import { crud, formats, requireIntegration, type Resource, type Site } from '../../core/index.js';
import { ifWorking } from '../other-route.js';
import { firewallGroups, MEMBERS } from './firewall-groups.js';
import { GROUP_TYPES, itemsOf, LISTS_PATH, listStore } from './group-views.js';

export const LIST_TYPES = Object.keys(GROUP_TYPES);

export const matchingLists: Resource = {
  type: 'traffic_matching_list',
  noun: 'traffic matching list',
  at: listStore,
  viewOf: firewallGroups,
  tools: crud('traffic_matching_list'),
  summary: ['id', 'name', 'type', 'items'],
  required: ['name'],
  formats: { name: formats.trimmed },
  requires: requireIntegration(LISTS_PATH, 'Traffic matching lists, unlike firewall groups,'),
};

/** A reference to a firewall group, from one that may be its id as a matching list. */
export async function groupNamedBy(site: Site, reference: string): Promise<string> {
  if (await site.find(firewallGroups, reference)) return reference;
  const lists = (await ifWorking(matchingLists.at.list(site))) ?? [];
  return textOf(lists.find(({ id }) => id === reference)?.name) || reference;
}

export function itemsFor(type: string, members: readonly string[]): Fields[] {
  const member = MEMBERS[GROUP_TYPES[type] ?? ''];
  if (!member) throw new ToolError('unsupported', `A ${type} list cannot be filled from here.`);
  const entries = formats.listOf(member)(members, 'members');
  if (entries.length === 0) throw new ToolError('invalid', 'A list needs at least one member.');
  return itemsOf(type, entries);
}
