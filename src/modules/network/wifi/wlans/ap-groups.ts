import type { Fields } from '../../../../index.js';
import { clientImpact, crud, formats, type Resource, v2, valuesAt } from '../../core/index.js';

export const apGroups: Resource = {
  type: 'ap_group',
  section: 'ap_groups',
  noun: 'AP group',
  at: v2('apgroups'),
  tools: crud('ap_group'),
  summary: ['_id', 'name', 'attr_hidden_id', 'device_macs', 'site_id'],
  required: ['name'],
  formats: { name: formats.trimmed },
  isBuiltIn: isDefaultApGroup,
  async impact({ site, before = {}, after = {} }) {
    const kept = valuesAt(after, 'device_macs');
    const dropped = valuesAt(before, 'device_macs').filter((mac) => !kept.includes(mac));
    if (dropped.length === 0) return {};
    const broadcast = (await site.classic('rest/wlanconf')).filter((wlan) =>
      valuesAt(wlan, 'ap_group_ids').some((id) => id === before._id),
    );
    return clientImpact(
      site,
      ({ ap_mac, essid }) =>
        dropped.some((mac) => mac === ap_mac) && broadcast.some(({ name }) => name === essid),
      'This server is connected through an access point that leaves the group.',
    );
  },
};

/** The group that holds every access point. */
export function isDefaultApGroup(group: Fields): boolean {
  return group.attr_hidden_id === 'default';
}
