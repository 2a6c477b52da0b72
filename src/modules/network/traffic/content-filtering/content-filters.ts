import { macOf } from '../../clients/clients.js';
import { crud, formats, type Resource, targetedClients, v2 } from '../../core/index.js';
import { networks } from '../../networks/vlans/networks.js';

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
  lookups: { client_macs: macOf },
  formats: {
    name: formats.trimmed,
    allow_list: formats.listOf(formats.trimmed),
    block_list: formats.listOf(formats.trimmed),
    client_macs: formats.listOf(formats.macAddress),
  },
  looseRefs: { network_ids: networks },
  impact: (edit) => targetedClients(edit, 'client_macs', 'network_ids'),
};
