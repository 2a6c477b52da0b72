import { ToolError } from '../../../../index.js';
import { crud, formats, nextIndex, type Resource, v2, valuesAt } from '../../core/index.js';
import { networks } from '../../networks/vlans/networks.js';
import { lockout } from '../lockout.js';
import { aclSide } from './acl-side.js';
import { aclVerdict } from './acl-verdict.js';

export const ACL_PROTOCOLS = ['ALL', 'TCP', 'UDP', 'TCP_AND_UDP'];

export const aclRules: Resource = {
  type: 'acl_rule',
  section: 'acl_rules',
  noun: 'ACL rule',
  at: v2('acl-rules'),
  tools: crud('acl_rule'),
  summary: [
    '_id',
    'name',
    'enabled',
    'type',
    'action',
    'acl_index',
    'ip_acl_protocol',
    'mac_acl_network_id',
    'traffic_source',
    'traffic_destination',
    'specific_enforcers',
    'predefined',
  ],
  required: ['name', 'type', 'action', 'traffic_source', 'traffic_destination'],
  strict: true,
  formats: {
    name: formats.trimmed,
    description: formats.trimmed,
    action: formats.oneOf('ALLOW', 'BLOCK'),
    acl_index: formats.wholeNumber,
    ip_acl_protocol: formats.oneOf(...ACL_PROTOCOLS),
    specific_enforcers: formats.filterOf(formats.macAddress),
  },
  inputFormats: { traffic_source: aclSide, traffic_destination: aclSide },
  refs: {
    mac_acl_network_id: networks,
    'traffic_source.network_ids': networks,
    'traffic_destination.network_ids': networks,
  },
  isBuiltIn: (rule) => rule.predefined === true,
  adjust: async (patch, current, site) =>
    current ? patch : { acl_index: nextIndex(await site.list(aclRules), 'acl_index', 0), ...patch },
  validate({ after }) {
    const inSides = (field: string): string[] =>
      ['source', 'destination'].flatMap((side) => valuesAt(after, `traffic_${side}.${field}`));
    const isMacRule = after.type === 'MAC';
    const hasProtocol = (after.ip_acl_protocol ?? 'ALL') !== 'ALL';
    const hasPorts = inSides('ports').length > 0;
    const problem = [
      inSides('type').some((type) => (type === 'CLIENT_MAC') !== isMacRule) &&
        'A MAC rule matches only MAC addresses, and an IPV4 rule none.',
      isMacRule && !after.mac_acl_network_id && 'A MAC rule needs mac_acl_network_id.',
      isMacRule && (hasProtocol || hasPorts) && 'A MAC rule has no protocol or ports.',
      hasPorts && !hasProtocol && 'Ports need protocol TCP, UDP or TCP_AND_UDP.',
    ].find(Boolean);
    if (problem) throw new ToolError('invalid', problem);
  },
  impact: async (edit) => lockout(aclRules, edit, await aclVerdict(edit.site)),
};
