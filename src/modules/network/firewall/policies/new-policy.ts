import { type Fields, ToolError } from '../../../../index.js';
import { formats, given } from '../../core/index.js';
import { addressItem, portItems } from '../groups/matching-items.js';

type List = readonly string[] | null;

/** Zones and networks are ids, names or earlier steps' placeholders. */
export interface NewPolicy {
  readonly name: string;
  readonly action: string;
  readonly source_zone: string;
  readonly destination_zone: string;
  readonly protocol?: string;
  readonly ip_version?: string;
  readonly source_network_ids?: List;
  readonly destination_network_ids?: List;
  readonly source_addresses?: List;
  readonly destination_addresses?: List;
  readonly destination_ports?: string;
  readonly allow_return_traffic?: boolean;
  readonly connection_states?: List;
  readonly logging?: boolean;
  readonly enabled?: boolean;
  readonly description?: string;
}

const connectionStates = formats.listOf(formats.oneOf('NEW', 'INVALID', 'ESTABLISHED', 'RELATED'));

/** The Integration API's body for a policy. */
export function newPolicy(policy: NewPolicy): Fields {
  const { protocol = 'all', ip_version = 'IPV4' } = policy;
  const ports = policy.destination_ports?.trim() ?? '';
  if (ports && !['tcp', 'udp', 'tcp_udp'].includes(protocol)) {
    throw new ToolError('invalid', 'destination_ports needs protocol tcp, udp or tcp_udp.');
  }
  const states = connectionStates(policy.connection_states ?? [], 'connection_states');
  return given({
    name: policy.name,
    description: policy.description,
    enabled: policy.enabled ?? true,
    loggingEnabled: policy.logging ?? false,
    // The console refuses return traffic on an ICMP policy.
    action: policyAction(
      policy.action,
      !protocol.startsWith('icmp') && policy.allow_return_traffic,
    ),
    source: sideOf(policy, 'source'),
    destination: sideOf(policy, 'destination', ports ? portFilter(ports) : undefined),
    ipProtocolScope: given({ ipVersion: ip_version, protocolFilter: protocolFilter(protocol) }),
    connectionStateFilter: states.length > 0 ? states : null,
  });
}

export function policyAction(action: string, allowReturnTraffic = true): Fields {
  const type = action.toUpperCase();
  return type === 'ALLOW' ? { type, allowReturnTraffic } : { type };
}

function sideOf(policy: NewPolicy, side: 'source' | 'destination', portFilter?: Fields): Fields {
  const entriesOf = (
    field: `${typeof side}_${'network_ids' | 'addresses'}`,
    item: formats.Format<string>,
  ): string[] => formats.filterOf(item)(policy[field], field);
  const networkIds = entriesOf(`${side}_network_ids`, formats.trimmed);
  const items = entriesOf(`${side}_addresses`, formats.addresses).map(addressItem);
  if (networkIds.length > 0 && items.length > 0) {
    throw new ToolError('invalid', `Give ${side}_network_ids or ${side}_addresses, not both.`);
  }
  let filter: Fields | undefined = portFilter && { type: 'PORT' };
  if (networkIds.length > 0)
    filter = { type: 'NETWORK', networkFilter: { networkIds, matchOpposite: false } };
  if (items.length > 0) {
    filter = {
      type: 'IP_ADDRESS',
      ipAddressFilter: { type: 'IP_ADDRESSES', matchOpposite: false, items },
    };
  }
  return given({
    zoneId: policy[`${side}_zone`],
    trafficFilter: filter && given({ ...filter, portFilter }),
  });
}

function portFilter(ports: string): Fields {
  const items = portItems(formats.ports(ports, 'destination_ports'));
  return { type: 'PORTS', matchOpposite: false, items };
}

function protocolFilter(protocol: string): Fields | undefined {
  if (protocol === 'all') return undefined;
  if (protocol === 'tcp_udp') return { type: 'PRESET', preset: { name: 'TCP_UDP' } };
  return {
    type: 'NAMED_PROTOCOL',
    protocol: { name: protocol.toUpperCase() },
    matchOpposite: false,
  };
}
