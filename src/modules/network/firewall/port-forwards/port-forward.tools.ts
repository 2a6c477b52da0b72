import {
  Arg,
  type Change,
  type Fields,
  ListArgs,
  textOf,
  Tool,
  WriteArgs,
} from '../../../../index.js';
import { quotedName } from '../../../../internal.js';
import { fieldsOf, NetworkApi, NetworkArea } from '../../core/index.js';
import { groupOf, wansNamed } from '../../networks/vlans/wans.js';
import { allowedSource, portForwards } from './port-forwards.js';

class CreateArgs extends WriteArgs {
  @Arg.text('', { maxLength: 128 }) name!: string;
  @Arg.text('Inside IP, or a client that has one reserved') fwd!: string;
  @Arg.text('Inside port or range') fwd_port!: string;
  @Arg.text('WAN port or range') dst_port!: string;
  @Arg.choice(['tcp', 'udp', 'tcp_udp']) proto: string = 'tcp';
  @Arg.text('any, or a CIDR') src: string = 'any';
  @Arg.flag() enabled: boolean = true;
  @Arg.flag() log: boolean = false;
  @Arg.text('A WAN, or all; default the first') wan_name: string = '';
}

class ForwardRef extends WriteArgs {
  @Arg.text('Id or name') forward_id!: string;
}

class UpdateArgs extends ForwardRef {
  @Arg.object('Fields as listed') updates!: Fields;
}

@NetworkArea('port_forwards', portForwards)
export class PortForwardTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_port_forwards',
    effect: 'read',
    description: 'List the WAN ports that are forwarded to inside hosts.',
    keywords: 'nat inbound open exposed internet',
    rows: portForwards.summary,
  })
  list(args: ListArgs): Promise<Fields[]> {
    return this.network.on(args.controller).list(portForwards);
  }

  @Tool({
    name: 'create_port_forward',
    effect: 'write',
    description: 'Open a WAN port to an inside host, exposing it to the internet.',
    keywords: 'nat inbound publish game server',
  })
  async create(args: CreateArgs): Promise<Change> {
    const site = this.network.on(args.controller);
    const { wan_name, ...given } = fieldsOf(args);
    const wans = await wansNamed(site, '');
    const isChosenHere = !wan_name && wans.length > 1;
    const change = await site.planCreate(portForwards, {
      ...given,
      // An empty source is refused: left out, it would open the port to everyone.
      src: allowedSource(args.src, 'src'),
      pfwd_interface: isChosenHere ? 'wan' : wan_name,
    });
    if (!isChosenHere) return change;
    const first = textOf(wans.find((wan) => groupOf(wan) === 'WAN')?.name);
    return {
      ...change,
      warnings: [`It listens on ${quotedName(first)} alone. wan_name chooses another WAN, or all.`],
    };
  }

  @Tool({
    name: 'update_port_forward',
    effect: 'write',
    description: 'Change, enable or disable a port forward.',
    keywords: 'nat inbound toggle',
  })
  update({ controller, forward_id, updates }: UpdateArgs): Promise<Change> {
    return this.network
      .on(controller)
      .planUpdate(portForwards, forward_id, updates, { wrapped: true });
  }

  @Tool({
    name: 'delete_port_forward',
    effect: 'destructive',
    confirm: true,
    description: 'Delete a port forward, closing its WAN port.',
    keywords: 'nat inbound',
  })
  delete(args: ForwardRef): Promise<Change> {
    return this.network.on(args.controller).planDelete(portForwards, args.forward_id);
  }
}
