import {
  type Fields,
  type Impact,
  invert,
  type Step,
  textOf,
  ToolError,
} from '../../../../index.js';
import { reservedAddressOf } from '../../clients/clients.js';
import {
  asStorable,
  classic,
  crud,
  type Draft,
  type Edit,
  formats,
  isBlank,
  refuse,
  type Resource,
  type Site,
} from '../../core/index.js';
import * as ip from '../../addresses/ip.js';
import { portsOverlap } from '../../addresses/ports.js';
import { dhcpLeases } from '../../networks/dhcp/leases.js';
import { networks } from '../../networks/vlans/networks.js';
import { firewallGroups } from '../groups/firewall-groups.js';
import { destinationsFor, forwardInterface, shareAddress } from './forward-wans.js';

/** A leading `!` admits everyone but that source. */
export const allowedSource = formats.format("'any', or an IP address, subnet or range", (value) => {
  const [, negation = '', source = ''] = /^(!?)(.*)$/s.exec(textOf(value).trim()) ?? [];
  if (source.toLowerCase() === 'any') return negation ? undefined : 'any';
  const span = ip.parseSpan(source);
  return span && negation + span.text;
});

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
    'src_limiting_type',
    'src_firewall_group_id',
    'dst_port',
    'fwd',
    'fwd_port',
    'pfwd_interface',
    'destination_ip',
    'destination_ips',
  ],
  required: ['fwd', 'fwd_port', 'dst_port'],
  fieldNames: { fwd_ip: 'fwd', protocol: 'proto', wan_name: 'pfwd_interface' },
  lookups: { fwd: reservedAddressOf, pfwd_interface: forwardInterface },
  formats: {
    name: formats.trimmed,
    fwd: formats.ipv4Address,
    fwd_port: formats.ports,
    dst_port: formats.ports,
    proto: formats.oneOf('tcp', 'udp', 'tcp_udp'),
    src: allowedSource,
  },
  refs: { src_firewall_group_id: firewallGroups },
  async adjust(patch, current, site) {
    if (current) refuseEmptiedSource(patch, current);
    return {
      ...sourceLimit(patch, current),
      ...patch,
      ...(await destinationsFor(site, patch, current)),
    };
  },
  inverse,
  validate(draft) {
    refuseTakenPort(draft);
    refuseMovedRange(draft);
  },
  impact,
};

async function impact(edit: Edit): Promise<Impact> {
  const warnings = [openToAll(edit), await unreserved(edit)];
  return { warnings: warnings.filter((warning) => warning !== undefined) };
}

function openToAll({ after, changes }: Edit): string | undefined {
  const isOpen = after?.enabled && !(after.src_limiting_enabled ?? (after.src ?? 'any') !== 'any');
  const widening = ['enabled', 'src', 'src_limiting_enabled', 'dst_port', 'fwd', 'pfwd_interface'];
  if (!isOpen || !changes(...widening)) return undefined;
  return `Anyone on the internet can reach ${textOf(after.fwd)} on port ${textOf(after.dst_port)}.`;
}

/** When the address passes to another client, so does the open port. */
async function unreserved({ site, after, changes }: Edit): Promise<string | undefined> {
  if (!after || after.enabled === false) return undefined;
  if (!changes('fwd', 'enabled', 'dst_port', 'fwd_port', 'proto')) return undefined;
  const [leases, lans] = await Promise.all([site.list(dhcpLeases), site.list(networks)]);
  const isFixed =
    leases.some(({ fixed_ip }) => fixed_ip === after.fwd) ||
    lans.some(({ ip_subnet }) => ip.gatewayOf(ip_subnet) === after.fwd);
  if (isFixed) return undefined;
  return `${textOf(after.fwd)} is not reserved, so another client may get that address and the open port with it. Unless it is set on the host itself, reserve it with create_static_dhcp_lease.`;
}

/**
 * The limit's switch and kind cannot be taken away again. A forward that limited its source without
 * them gets both set to agree with that source, or the undo would open it to everyone.
 */
async function inverse(step: Step, site: Site): Promise<Step[]> {
  const undo = invert(step);
  if (undo.action !== 'update') return [undo];
  const restored = { ...(await site.find(portForwards, step.id)), ...undo.after };
  const { src, src_limiting_enabled: isLimited, src_limiting_type: kind } = restored;
  const wasImplied =
    (src ?? 'any') !== 'any' && isLimited !== false && [isLimited, kind].includes(null);
  const limit = wasImplied && { src_limiting_enabled: true, src_limiting_type: 'ip' };
  return [asStorable(portForwards, { ...undo, after: { ...undo.after, ...limit } })];
}

/** A source address or group counts only while the limit is switched on, and set to that kind. */
function sourceLimit({ src, src_firewall_group_id: group }: Fields, current: Fields = {}): Fields {
  if (group && (group !== current.src_firewall_group_id || !current.src_limiting_enabled)) {
    return { src_limiting_enabled: true, src_limiting_type: 'firewall_group' };
  }
  if (!src || (src === current.src && current.src_limiting_enabled !== false)) return {};
  if (src !== 'any') return { src_limiting_enabled: true, src_limiting_type: 'ip' };
  return current.src_limiting_enabled ? { src_limiting_enabled: false } : {};
}

/** An empty source would open the port to everyone, so the caller must ask for that explicitly. */
function refuseEmptiedSource(patch: Fields, current: Fields): void {
  const field = current.src_limiting_type === 'firewall_group' ? 'src_firewall_group_id' : 'src';
  const isEmptied = field in patch && isBlank(patch[field]) && (current[field] || 'any') !== 'any';
  const isReplaced = patch.src || patch.src_firewall_group_id;
  if (
    !isEmptied ||
    isReplaced ||
    (patch.src_limiting_enabled ?? current.src_limiting_enabled) === false
  )
    return;
  refuse(`${field} cannot be emptied. To admit everyone, set src_limiting_enabled to false.`);
}

function refuseMovedRange({ after, changes }: Draft): void {
  const [outside, inside] = [textOf(after.dst_port), textOf(after.fwd_port)];
  if (!changes('dst_port', 'fwd_port') || !inside || inside === outside) return;
  if (!/[-,]/.test(outside + inside)) return;
  refuse(
    'Only a single port can be forwarded to another. For a range or list, give the same dst_port and fwd_port.',
  );
}

function refuseTakenPort({ after, others, changes }: Draft): void {
  if (
    !changes(
      'enabled',
      'dst_port',
      'proto',
      'src',
      'pfwd_interface',
      'destination_ip',
      'destination_ips',
    )
  )
    return;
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
    shareAddress(one, other) &&
    agree('src', 'any') &&
    agree('src_firewall_group_id', '') &&
    (one.proto === other.proto || [one.proto, other.proto].includes('tcp_udp')) &&
    portsOverlap(one.dst_port, other.dst_port)
  );
}
