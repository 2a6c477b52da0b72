import { xor } from 'es-toolkit/array';
import { type Fields, textOf } from '../../../index.js';
import { clientImpact, crud, formats, type Resource, v2, valuesAt } from '../core/index.js';

export const clientGroups: Resource = {
  type: 'client_group',
  section: 'client_groups',
  noun: 'client group',
  at: v2('network-members-group', { listPath: 'network-members-groups', ids: ['id'] }),
  tools: crud('client_group'),
  summary: ['id', 'name', 'type', 'members'],
  required: ['name'],
  formats: { name: formats.trimmed, members: formats.listOf(formats.macAddress) },
  impact({ site, before = {}, after = {} }) {
    const membersOf = (group: Fields): string[] => valuesAt(group, 'members');
    const moved = new Set(xor(membersOf(before), membersOf(after)));
    return clientImpact(site, ({ mac }) => moved.has(textOf(mac)));
  },
};
