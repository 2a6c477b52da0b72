import { type Fields, itemsIn, recordsIn, textOf, valueAt } from '../../../common/json.js';
import type { Row } from '../../simulated-app.js';
import type { Site } from '../site.js';
import { InvalidBody, toIntegrationId, toPrivateId } from './view.js';

/** A policy's source or destination, from the v2 form to the Integration one. */
export function showSide(side: Fields, site: Site): Row {
  const target = showTarget(side, site);
  const portFilter = showPorts(side, site);
  return {
    zoneId: toIntegrationId(site, 'firewall/zone', side.zone_id),
    trafficFilter: target || portFilter ? { type: 'PORT', ...target, portFilter } : undefined,
  };
}

export function storeSide(side: unknown, site: Site): Row {
  const filter = valueAt(side, 'trafficFilter');
  return {
    zone_id: toPrivateId(site, 'firewall/zone', valueAt(side, 'zoneId')),
    ...storeTarget(filter, site),
    ...storePorts(valueAt(filter, 'portFilter'), site),
  };
}

function showTarget(side: Fields, site: Site): Row | undefined {
  switch (side.matching_target) {
    case 'NETWORK': {
      const networkIds = itemsIn(side.network_ids).map((id) =>
        toIntegrationId(site, 'networkconf', id),
      );
      return {
        type: 'NETWORK',
        networkFilter: { networkIds, matchOpposite: side.match_opposite_networks === true },
      };
    }
    case 'IP': {
      const addresses = showGroup(side.ip_group_id, site) ?? {
        type: 'IP_ADDRESSES',
        items: itemsIn(side.ips).map((address) => showAddress(textOf(address))),
      };
      return {
        type: 'IP_ADDRESS',
        ipAddressFilter: { ...addresses, matchOpposite: side.match_opposite_ips === true },
      };
    }
    case 'CLIENT':
      return { type: 'MAC_ADDRESS', macAddressFilter: { macAddresses: side.client_macs } };
    default:
      return undefined;
  }
}

function storeTarget(filter: unknown, site: Site): Row {
  switch (valueAt(filter, 'type') ?? 'PORT') {
    case 'NETWORK':
      return {
        matching_target: 'NETWORK',
        network_ids: itemsIn(valueAt(filter, 'networkFilter.networkIds')).map((id) =>
          toPrivateId(site, 'networkconf', id),
        ),
        match_opposite_networks: valueAt(filter, 'networkFilter.matchOpposite'),
      };
    case 'IP_ADDRESS': {
      const addresses = valueAt(filter, 'ipAddressFilter');
      const group = storeGroup(addresses, site);
      return {
        matching_target: 'IP',
        matching_target_type: group ? 'OBJECT' : 'SPECIFIC',
        ...(group ? { ip_group_id: group } : { ips: itemTexts(addresses) }),
        match_opposite_ips: valueAt(addresses, 'matchOpposite'),
      };
    }
    case 'MAC_ADDRESS':
      return {
        matching_target: 'CLIENT',
        client_macs: valueAt(filter, 'macAddressFilter.macAddresses'),
      };
    case 'PORT':
      return {};
    default:
      throw new InvalidBody('trafficFilter.type is not one the simulator stores');
  }
}

function showPorts(side: Fields, site: Site): Row | undefined {
  if (side.port_matching_type === 'ANY') return undefined;
  const items = textOf(side.port).split(',').map(showPort);
  const ports = showGroup(side.port_group_id, site) ?? { type: 'PORTS', items };
  return { ...ports, matchOpposite: side.match_opposite_ports === true };
}

function storePorts(ports: unknown, site: Site): Row {
  if (!ports) return {};
  const group = storeGroup(ports, site);
  return {
    port_matching_type: group ? 'OBJECT' : 'SPECIFIC',
    ...(group ? { port_group_id: group } : { port: itemTexts(ports).join() }),
    match_opposite_ports: valueAt(ports, 'matchOpposite'),
  };
}

export function showPort(port: string): Row {
  const [start, stop] = port.split('-').map(Number);
  return stop ? { type: 'PORT_NUMBER_RANGE', start, stop } : { type: 'PORT_NUMBER', value: start };
}

export function showAddress(value: string): Row {
  const [start, stop] = value.split('-');
  if (stop) return { type: 'IP_ADDRESS_RANGE', start, stop };
  return { type: value.includes('/') ? 'SUBNET' : 'IP_ADDRESS', value };
}

export function itemTexts(filter: unknown): string[] {
  return recordsIn(valueAt(filter, 'items')).map(
    ({ value, start, stop }) => textOf(value) || `${textOf(start)}-${textOf(stop)}`,
  );
}

function showGroup(id: unknown, site: Site): Row | undefined {
  const trafficMatchingListId = toIntegrationId(site, 'firewallgroup', id);
  return trafficMatchingListId
    ? { type: 'TRAFFIC_MATCHING_LIST', trafficMatchingListId }
    : undefined;
}

function storeGroup(filter: unknown, site: Site): unknown {
  const id = valueAt(filter, 'trafficMatchingListId');
  return id && toPrivateId(site, 'firewallgroup', id);
}
