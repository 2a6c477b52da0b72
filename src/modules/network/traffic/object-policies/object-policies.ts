import { omit } from 'es-toolkit/object';
import { recordPath, textOf, ToolError } from '../../../../index.js';
import {
  type Collection,
  crud,
  formats,
  patched,
  type Resource,
  targetedClients,
  v2,
  viewed,
} from '../../core/index.js';
import { networks } from '../../networks/vlans/networks.js';

const PATH = 'object-oriented-network-config';

/** Some versions call a policy's id `id`, others `_id`. */
const stored: Collection = {
  ...viewed(v2(PATH, { listPath: `${PATH}s`, ids: ['_id', 'id'] }), (policy) => ({
    _id: policy.id,
    ...policy,
  })),
  async create(site, fields) {
    const { _id, id } = await site.send('v2', 'POST', PATH, fields);
    return textOf(_id ?? id);
  },
  update(site, current, patch) {
    const body = omit(patched(current, patch), current.id ? ['_id'] : []);
    return site.send('v2', 'PUT', recordPath(PATH, current._id), body);
  },
};

export const objectPolicies: Resource = {
  type: 'object_policy',
  section: 'object_policies',
  noun: 'object policy',
  at: stored,
  tools: crud('object_policy'),
  summary: ['_id', 'name', 'enabled', 'target_type', 'targets', 'secure', 'qos', 'route'],
  required: ['name', 'target_type'],
  strict: true,
  formats: { name: formats.trimmed, target_type: formats.upperCase },
  inputFormats: { secure: formats.object, qos: formats.object, route: formats.object },
  refs: { 'route.network_id': networks, 'qos.network_id': networks },
  validate({ after, changes }) {
    const isEmpty = Array.isArray(after.targets) && after.targets.length === 0;
    if (isEmpty && changes('targets')) throw new ToolError('invalid', 'A policy needs a target.');
  },
  impact: (edit) => targetedClients(edit, 'targets'),
};
