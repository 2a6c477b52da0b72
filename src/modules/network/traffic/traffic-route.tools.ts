import {
  Arg,
  type Change,
  ControllerArgs,
  type Fields,
  ListArgs,
  Tool,
  WriteArgs,
} from '../../../index.js';
import { given, NetworkApi, NetworkArea } from '../core/index.js';
import { newTrafficRoute } from './new-traffic-route.js';
import { trafficRoutes } from './traffic.js';

class DetailsArgs extends ControllerArgs {
  @Arg.text('Id or description') route_id!: string;
}

class CreateArgs extends WriteArgs {
  @Arg.text('', { maxLength: 128 }) description!: string;
  @Arg.text('The WAN or VPN client to send it through') network_id!: string;
  @Arg.list('string', 'MACs or names') clients: string[] | null = null;
  @Arg.list('string', 'Ids or names') source_network_ids: string[] | null = null;
  @Arg.flag() all_clients: boolean = false;
  @Arg.list('string', 'Default: all internet traffic') domains: string[] | null = null;
  @Arg.list('string', 'IPs, CIDRs or ranges') ip_addresses: string[] | null = null;
  @Arg.flag('Drop traffic while its interface is down') kill_switch_enabled: boolean = false;
  @Arg.flag() enabled: boolean = true;
}

class RouteRef extends WriteArgs {
  @Arg.text('Id or description') route_id!: string;
}

class UpdateArgs extends RouteRef {
  @Arg.object('Fields as listed') updates: Fields | null = null;
  @Arg.flag('Drop traffic while its interface is down') kill_switch_enabled: boolean | null = null;
}

class ToggleArgs extends RouteRef {
  @Arg.flag() enabled!: boolean;
}

@NetworkArea('traffic', trafficRoutes)
export class TrafficRouteTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_traffic_routes',
    effect: 'read',
    description: 'List policy-based routes, which send chosen traffic through a VPN or WAN.',
    keywords: 'pbr split tunnel',
    rows: trafficRoutes.summary,
  })
  list(args: ListArgs): Promise<Fields[]> {
    return this.network.on(args.controller).list(trafficRoutes);
  }

  @Tool({
    name: 'get_traffic_route_details',
    effect: 'read',
    description: 'Show one policy-based route in full.',
    keywords: 'pbr vpn',
  })
  details(args: DetailsArgs): Promise<Fields> {
    return this.network.on(args.controller).get(trafficRoutes, args.route_id);
  }

  @Tool({
    name: 'create_traffic_route',
    effect: 'write',
    description: 'Send the traffic of clients or networks through a VPN client or another WAN.',
    keywords: 'policy-based pbr split tunnel',
  })
  async create(args: CreateArgs): Promise<Change> {
    const site = this.network.on(args.controller);
    return site.planCreate(trafficRoutes, await newTrafficRoute(site, args));
  }

  @Tool({
    name: 'update_traffic_route',
    effect: 'write',
    description: 'Change a policy-based route or its kill switch.',
    keywords: 'vpn',
  })
  update({ controller, route_id, updates, kill_switch_enabled }: UpdateArgs): Promise<Change> {
    const patch = { ...updates, ...given({ kill_switch_enabled }) };
    return this.network.on(controller).planUpdate(trafficRoutes, route_id, patch);
  }

  @Tool({
    name: 'toggle_traffic_route',
    effect: 'write',
    description: 'Switch a policy-based route on or off.',
    keywords: 'vpn enable disable',
  })
  toggle({ controller, route_id, enabled }: ToggleArgs): Promise<Change> {
    const options = { diff: true, tool: 'toggle_traffic_route' };
    return this.network.on(controller).planUpdate(trafficRoutes, route_id, { enabled }, options);
  }

  @Tool({
    name: 'delete_traffic_route',
    effect: 'destructive',
    confirm: true,
    description: 'Delete a policy-based route. Its traffic then takes the usual WAN.',
    keywords: 'remove pbr',
  })
  delete({ controller, route_id }: RouteRef): Promise<Change> {
    return this.network.on(controller).planDelete(trafficRoutes, route_id);
  }
}
