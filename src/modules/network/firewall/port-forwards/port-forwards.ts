import { type Fields, textOf, ToolError } from '../../../../index.js';
import { reservedAddressOf } from '../../clients/clients.js';
import {
  classic,
  crud,
  type Draft,
  formats,
  ip,
  portsOverlap,
  type Resource,
} from '../../core/index.js';
import { firewallGroups } from '../groups/firewall-groups.js';

export const allowedSource = formats.format("'any', or an IP address, subnet or range", (value) =>
  /^\s*any\s*$/i.test(textOf(value)) ? 'any' : ip.parseSpan(value)?.text,
);

export const portForwards: Resource = {
  type: 'port_forward',
  section: 'port_forwards',
  noun: 'port forward',
  at: classic('rest/portforward'),
  idKey: 'forward_id',
  tools: crud('port_forward'),
  summary: [
    '_id',
    'name',
    'enabled',
    'proto',
    'src',
    'src_limiting_enabled',
    'src_firewall_group_id',
    'dst_port',
    'fwd',
    'fwd_port',
    'pfwd_interface',
  ],
  required: ['fwd', 'fwd_port', 'dst_port'],
  fieldNames: { fwd_ip: 'fwd', protocol: 'proto' },
  lookups: { fwd: reservedAddressOf },
  formats: {
    name: formats.trimmed,
    fwd: formats.ipv4Address,
    fwd_port: formats.ports,
    dst_port: formats.ports,
    proto: formats.oneOf('tcp', 'udp', 'tcp_udp'),
    src: allowedSource,
  },
  refs: { src_firewall_group_id: firewallGroups },
  adjust: (patch, current) => ({ ...sourceLimit(patch, current), ...patch }),
  validate: refuseTakenPort,
  impact: ({ after, changes }) => ({
    warnings:
      after?.enabled &&
      (after.src ?? 'any') === 'any' &&
      !after.src_limiting_enabled &&
      changes('enabled', 'src', 'dst_port', 'fwd')
        ? [
            `Anyone on the internet can reach ${textOf(after.fwd)} on port ${textOf(after.dst_port)}.`,
          ]
        : [],
  }),
};

/** A source address or group counts only while the limit is switched on, and set to that kind. */
function sourceLimit({ src, src_firewall_group_id: group }: Fields, current: Fields = {}): Fields {
  if (group && (group !== current.src_firewall_group_id || !current.src_limiting_enabled)) {
    return { src_limiting_enabled: true, src_limiting_type: 'firewall_group' };
  }
  if (!src || (src === current.src && current.src_limiting_enabled !== false)) return {};
  if (src !== 'any') return { src_limiting_enabled: true, src_limiting_type: 'ip' };
  return current.src_limiting_enabled ? { src_limiting_enabled: false } : {};
}

function refuseTakenPort({ after, others, changes }: Draft): void {
  if (!changes('enabled', 'dst_port', 'proto', 'src', 'pfwd_interface')) return;
  const rival = others.find((other) => compete(after, other));
  if (!rival) return;
  const holder = `'${textOf(rival.name)}' already forwards WAN port ${textOf(rival.dst_port)}`;
  throw new ToolError('conflict', `${holder}. Choose another dst_port, or disable that forward.`);
}

function compete(one: Fields, other: Fields): boolean {
  const agree = (field: string, usual: string): boolean =>
    (one[field] ?? usual) === (other[field] ?? usual);
  return (
    one.enabled !== false &&
    other.enabled !== false &&
    agree('pfwd_interface', 'wan') &&
    agree('destination_ip', 'any') &&
    agree('src', 'any') &&
    agree('src_firewall_group_id', '') &&
    (one.proto === other.proto || [one.proto, other.proto].includes('tcp_udp')) &&
    portsOverlap(one.dst_port, other.dst_port)
  );
}
