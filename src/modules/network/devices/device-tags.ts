import { difference } from 'es-toolkit/array';
import { recordPath } from '../../../index.js';
import { crud, formats, patched, type Resource, v2, valuesAt, viewed } from '../core/index.js';

const PATH = 'device-tags';
const MEMBERS = 'member_device_macs';

export const deviceTags: Resource = {
  type: 'device_tag',
  noun: 'device tag',
  at: {
    // Members are a set, so they are compared in one order.
    ...viewed(v2(PATH), (tag) => ({ ...tag, [MEMBERS]: valuesAt(tag, MEMBERS).toSorted() })),
    update(site, current, patch) {
      const after = patched(current, patch);
      const [held, wanted] = [valuesAt(current, MEMBERS), valuesAt(after, MEMBERS)];
      return site.send('v2', 'PUT', recordPath(PATH, current._id), {
        name: after.name,
        device_mac_additions: difference(wanted, held),
        device_mac_removals: difference(held, wanted),
      });
    },
  },
  tools: crud('device_tag'),
  summary: ['_id', 'name', MEMBERS],
  required: ['name'],
  formats: {
    name: formats.trimmed,
    [MEMBERS]: (macs, field) => formats.listOf(formats.macAddress)(macs, field).toSorted(),
  },
};
