import { pick } from 'es-toolkit/object';
import { textOf, ToolError } from '../../../../index.js';
import { crud, formats, type Resource } from '../../core/index.js';
import { groupStore } from './group-views.js';

export const MEMBERS: Readonly<Record<string, formats.Format<string>>> = {
  'address-group': formats.span(
    'an IPv4 address, subnet or range',
    ['address', 'subnet', 'range'],
    'ipv4',
  ),
  'ipv6-address-group': formats.span('an IPv6 address or subnet', ['address', 'subnet'], 'ipv6'),
  'port-group': formats.ports,
};

export const GROUP_TYPES = Object.keys(MEMBERS);

const FIELDS = ['name', 'group_type', 'group_members'];

export const firewallGroups: Resource = {
  type: 'firewall_group',
  section: 'firewall_groups',
  noun: 'firewall group',
  at: {
    ...groupStore,
    // Every client that is known to work on hardware sends the whole group.
    update: (site, current, patch) =>
      groupStore.update(site, current, { ...pick(current, FIELDS), ...patch }),
  },
  idKey: 'group_id',
  tools: crud('firewall_group'),
  summary: ['_id', ...FIELDS],
  required: ['name', 'group_type'],
  formats: { name: formats.trimmed },
  adjust(patch, current) {
    const member = MEMBERS[textOf(patch.group_type ?? current?.group_type)];
    if (!member || !patch.group_members) return patch;
    // A member holds one port or range, so `53,853` is two of them.
    const members = formats.listOf(member)(patch.group_members, 'members');
    return { ...patch, group_members: [...new Set(members.flatMap((entry) => entry.split(',')))] };
  },
  validate({ before, changes }) {
    if (!before || !changes('group_type')) return;
    throw new ToolError(
      'invalid',
      "A firewall group's type is fixed. Create another group instead.",
    );
  },
};
