import { rangeOf } from '../../../../field-rules/index.js';
import { type Impact, textOf, ToolError } from '../../../../index.js';
import { classic, crud, type Edit, formats, type Resource } from '../../core/index.js';
import * as ip from '../../addresses/ip.js';
import { networks } from '../vlans/networks.js';

const DESTINATION = 'static-route_network';
const NEXT_HOP = 'static-route_nexthop';
const DISTANCE = 'static-route_distance';

export const routes: Resource = {
  type: 'route',
  section: 'static_routes',
  listTool: 'list_routes',
  noun: 'static route',
  at: classic('rest/routing'),
  tools: crud('route'),
  summary: [
    '_id',
    'name',
    'type',
    'enabled',
    'static-route_type',
    DESTINATION,
    NEXT_HOP,
    'static-route_interface',
    DISTANCE,
    'gateway_type',
    'gateway_device',
  ],
  required: ['name', DESTINATION],
  fieldNames: { destination: DESTINATION, next_hop: NEXT_HOP, distance: DISTANCE },
  formats: {
    name: formats.trimmed,
    [DESTINATION]: formats.subnet,
    [NEXT_HOP]: formats.ipAddress,
    [DISTANCE]: formats.within(rangeOf('routing', DISTANCE)),
  },
  inputFormats: { [DESTINATION]: withoutHostPart },
  validate({ after, changes }) {
    if (after['static-route_type'] !== 'nexthop-route' || !changes(DESTINATION, NEXT_HOP)) return;
    if (ip.parseSpan(after[DESTINATION])?.family === ip.parseSpan(after[NEXT_HOP])?.family) return;
    throw new ToolError(
      'invalid',
      'A route needs a next hop of the same IP version as its destination.',
    );
  },
  impact,
};

/** People copy a gateway's `10.9.0.1/16` for the subnet behind it. */
function withoutHostPart(value: unknown, field: string): string {
  const subnet = formats.subnet(value, field);
  return ip.parseSpan(subnet)?.family === 'ipv4' ? ip.networkOf(subnet) : subnet;
}

/** The gateway answers this server by a route unless a LAN holds it more narrowly than that. */
async function impact({ site, before, after, changes }: Edit): Promise<Impact> {
  if (!changes('enabled', DESTINATION, NEXT_HOP)) return {};
  const { localAddress } = await site.unifi.route();
  const lan = (await site.list(networks)).find((network) =>
    ip.contains(network.ip_subnet, localAddress),
  );
  const steering = [before, after].find(
    (route) =>
      route?.enabled &&
      ip.contains(route[DESTINATION], localAddress) &&
      !ip.contains(route[DESTINATION], lan?.ip_subnet),
  );
  return {
    cutsOffServer:
      steering &&
      `The route to ${textOf(steering[DESTINATION])} carries the console's replies to this server.`,
  };
}
