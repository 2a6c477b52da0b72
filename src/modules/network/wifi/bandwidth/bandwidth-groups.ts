import { numberOf, textOf, ToolError } from '../../../../index.js';
import { classic, crud, formats, type Resource } from '../../core/index.js';

export const UNLIMITED = -1;

const rate = formats.format('from 2 to 100000 kbit/s, or -1 for no limit', (value) => {
  const kbps = numberOf(value) ?? NaN;
  return kbps === UNLIMITED || (Number.isInteger(kbps) && kbps >= 2 && kbps <= 100_000)
    ? kbps
    : undefined;
});

export const bandwidthGroups: Resource = {
  type: 'bandwidth_group',
  section: 'bandwidth_groups',
  noun: 'bandwidth group',
  at: classic('rest/usergroup'),
  tools: crud('bandwidth_group'),
  summary: ['_id', 'name', 'qos_rate_max_down', 'qos_rate_max_up'],
  required: ['name'],
  strict: true,
  formats: { name: formats.trimmed, qos_rate_max_down: rate, qos_rate_max_up: rate },
  async impact({ site, before, after }) {
    if (!before || after) return {};
    const clients = (await site.classic('list/user'))
      .filter((client) => client.usergroup_id === before._id)
      .map(({ mac }) => textOf(mac));
    if (clients.length === 0) return {};
    const some = clients.slice(0, 10).join(', ');
    throw new ToolError('conflict', `The group limits ${clients.length} client(s): ${some}.`);
  },
};
