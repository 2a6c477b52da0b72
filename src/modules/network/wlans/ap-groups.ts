import type { Fields } from '../../../index.js';
import { type Resource, v2 } from '../core/index.js';

export const apGroups: Resource = {
  type: 'ap_group',
  section: 'ap_groups',
  noun: 'AP group',
  at: v2('apgroups'),
  tools: {},
  summary: ['_id', 'name', 'attr_hidden_id', 'device_macs', 'site_id'],
};

/** The group that holds every access point. */
export function isDefaultApGroup(group: Fields): boolean {
  return group.attr_hidden_id === 'default';
}
