import { textOf, ToolError } from '../../../../index.js';
import { classic, crud, formats, type Resource } from '../../core/index.js';

export const dynamicDns: Resource = {
  type: 'dynamic_dns',
  section: 'dynamic_dns',
  noun: 'dynamic DNS entry',
  at: classic('rest/dynamicdns'),
  idKey: 'ddns_id',
  tools: crud('dynamic_dns'),
  nameOf: (entry) => textOf(entry.host_name),
  summary: ['_id', 'service', 'host_name', 'login', 'server', 'interface', 'enabled', 'x_password'],
  required: ['service', 'host_name'],
  formats: {
    service: formats.lowerCase,
    interface: formats.lowerCase,
    host_name: formats.trimmed,
    server: formats.trimmed,
  },
  sentTo: { x_password: ['service', 'server'] },
  // The console ignores `password`, which is what the create tool calls it.
  adjust: ({ password, ...patch }) => (password ? { x_password: password, ...patch } : patch),
  validate({ after, changes }) {
    if (after.service !== 'custom' || after.server || !changes('service', 'server')) return;
    throw new ToolError('invalid', "The service 'custom' needs a server.");
  },
};
