import { rangeOf } from '../../../../field-rules/index.js';
import {
  Arg,
  type Change,
  ConsoleError,
  ControllerArgs,
  type Fields,
  isFields,
  ListArgs,
  recordsIn,
  Tool,
  WriteArgs,
} from '../../../../index.js';
import { ifOffered, NetworkApi, NetworkArea } from '../../core/index.js';
import { routes } from './routes.js';

class DetailsArgs extends ControllerArgs {
  @Arg.text('Id or name') route_id!: string;
}

class CreateArgs extends WriteArgs {
  @Arg.text('', { maxLength: 128 }) name!: string;
  @Arg.text('CIDR') destination!: string;
  @Arg.text('IP address') next_hop!: string;
  @Arg.integer('', rangeOf('routing', 'static-route_distance')) distance: number = 1;
  @Arg.flag() enabled: boolean = true;
}

class RouteRef extends WriteArgs {
  @Arg.text('Id or name') route_id!: string;
}

class UpdateArgs extends RouteRef {
  @Arg.object('Fields as listed') updates!: Fields;
}

@NetworkArea('routing', routes)
export class RouteTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_routes',
    effect: 'read',
    description:
      'List static routes. For the live table use list_active_routes; for policy-based routes, list_traffic_routes.',
    keywords: 'next hop subnet',
    rows: routes.summary,
  })
  list(args: ListArgs): Promise<Fields[]> {
    return this.network.on(args.controller).list(routes);
  }

  @Tool({
    name: 'get_route_details',
    effect: 'read',
    description: 'Show one static route in full.',
    keywords: 'next hop',
  })
  details(args: DetailsArgs): Promise<Fields> {
    return this.network.on(args.controller).get(routes, args.route_id);
  }

  @Tool({
    name: 'create_route',
    effect: 'write',
    description: 'Add a static route that sends a subnet to a next hop.',
    keywords: 'gateway destination',
  })
  create(args: CreateArgs): Promise<Change> {
    return this.network.on(args.controller).planCreate(routes, {
      name: args.name,
      type: 'static-route',
      'static-route_type': 'nexthop-route',
      'static-route_network': args.destination,
      'static-route_nexthop': args.next_hop,
      'static-route_distance': args.distance,
      enabled: args.enabled,
    });
  }

  @Tool({
    name: 'update_route',
    effect: 'write',
    description: 'Change, enable or disable a static route.',
    keywords: 'next hop',
  })
  update(args: UpdateArgs): Promise<Change> {
    return this.network.on(args.controller).planUpdate(routes, args.route_id, args.updates);
  }

  @Tool({
    name: 'delete_route',
    effect: 'destructive',
    confirm: true,
    description: 'Delete a static route.',
    keywords: 'next hop',
  })
  delete(args: RouteRef): Promise<Change> {
    return this.network.on(args.controller).planDelete(routes, args.route_id);
  }

  @Tool({
    name: 'list_active_routes',
    effect: 'read',
    description: "List the gateway's live routing table, with connected and learned routes.",
    keywords: 'rib next hop bgp ospf',
    rows: ['*'],
  })
  async listActive(args: ListArgs): Promise<Fields[]> {
    const site = this.network.on(args.controller);
    // Consoles that have the v2 table still answer the classic one, with no rows.
    const table = await ifOffered(site.read('v2', 'routes'));
    if (table === undefined) return site.classic('stat/routing');
    if (isFields(table) && Array.isArray(table.items)) return recordsIn(table.items);
    throw new ConsoleError("The console's reply to routes holds no list.");
  }
}
