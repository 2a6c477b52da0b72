import { textOf } from '../../../index.js';
import { clientImpact, crud, formats, type Resource, v2, valuesAt } from '../core/index.js';
import { networks } from '../vlans/networks.js';

export const contentFilters: Resource = {
  type: 'content_filter',
  section: 'content_filters',
  noun: 'content filter',
  at: v2('content-filtering', { createPath: 'content-filtering/create' }),
  idKey: 'filter_id',
  tools: crud('content_filter'),
  summary: [
    '_id',
    'name',
    'enabled',
    'categories',
    'allow_list',
    'block_list',
    'client_macs',
    'network_ids',
    'safe_search',
    'schedule',
  ],
  required: ['name'],
  formats: {
    name: formats.trimmed,
    allow_list: formats.listOf(formats.trimmed),
    block_list: formats.listOf(formats.trimmed),
    client_macs: formats.listOf(formats.macAddress),
  },
  looseRefs: { network_ids: networks },
  impact({ site, before = {}, after = {} }) {
    const covered = [before, after].flatMap((filter) => [
      ...valuesAt(filter, 'client_macs'),
      ...valuesAt(filter, 'network_ids'),
    ]);
    return clientImpact(site, ({ mac, network_id }) =>
      [mac, network_id].some((id) => covered.includes(textOf(id))),
    );
  },
};
