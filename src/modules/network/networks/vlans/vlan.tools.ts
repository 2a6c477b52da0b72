import { pick, pickBy } from 'es-toolkit/object';
import {
  Arg,
  type Change,
  ControllerArgs,
  type Fields,
  ListArgs,
  Tool,
  type ToolCall,
  ToolError,
  WriteArgs,
} from '../../../../index.js';
import { formats, maySeeNetwork, NetworkApi, NetworkArea } from '../../core/index.js';
import { mdnsScope } from './mdns.js';
import { networks, VLAN_IDS } from './networks.js';
import { newVlan } from './new-vlan.js';
import { planVlanUpdate } from './update-vlan.js';
import { VlanSettings } from './vlan-settings.js';
import { planDeleteWithUsers } from './vpn-users.js';

const IDENTITY = [
  '_id',
  'name',
  'purpose',
  'vlan',
  'vlan_enabled',
  'ip_subnet',
  'enabled',
  'networkgroup',
];

class DetailsArgs extends ControllerArgs {
  @Arg.text() network_id: string = '';
  @Arg.text('Instead of the id', { maxLength: 128 }) name: string = '';
}

class CreateArgs extends WriteArgs {
  @Arg.text('', { maxLength: 128 }) name!: string;
  @Arg.integer('', VLAN_IDS) vlan_id!: number;
  @Arg.text('e.g. 10.0.50.0/24') subnet!: string;
  @Arg.text('First pool address') dhcp_start: string = '';
  @Arg.text() dhcp_stop: string = '';
  @Arg.text('corporate or guest', { maxLength: 128 }) purpose: string = 'corporate';
  @Arg.flag() enabled: boolean = true;
}

class NetworkRef extends WriteArgs {
  @Arg.text('Id or name') network_id!: string;
}

class UpdateArgs extends NetworkRef {
  @Arg.object('Fields as in get_network_details') updates!: Fields;
}

@NetworkArea('vlans', networks, mdnsScope)
export class VlanTools {
  constructor(
    private readonly network: NetworkApi,
    private readonly settings: VlanSettings,
  ) {}

  @Tool({
    name: 'list_networks',
    effect: 'read',
    description: 'List LANs, VLANs, WANs and VPNs with their subnet and DHCP pool.',
    keywords: 'ip ranges segments',
    rows: networks.summary,
  })
  async list(args: ListArgs, call: ToolCall): Promise<Fields[]> {
    const all = await this.network.on(args.controller).list(networks);
    const shown = all.filter((network) => maySeeNetwork(call, network));
    // The host caches a reply by the identity of the console's list.
    return shown.length === all.length ? all : shown;
  }

  @Tool({
    name: 'get_network_details',
    effect: 'read',
    description: 'Show every setting of one network, sorted into DHCP, IPv6 and VPN.',
    keywords: 'vlan lan subnet dns',
  })
  async details({ controller, network_id, name }: DetailsArgs, call: ToolCall): Promise<Fields> {
    const raw = await this.network.on(controller).get(networks, network_id.trim() || name);
    if (!maySeeNetwork(call, raw)) {
      throw new ToolError(
        'forbidden',
        'That network is a WAN or VPN which this client may not list.',
      );
    }
    const section = (pattern: RegExp): Fields => pickBy(raw, (_, field) => pattern.test(field));
    return {
      controller,
      network: pick(raw, IDENTITY),
      dhcp: section(/^dhcpd(v6)?_/),
      ipv6: section(/^ipv6_/),
      vpn: section(/vpn|^radiusprofile_/),
      raw,
    };
  }

  @Tool({
    name: 'create_vlan',
    effect: 'write',
    description: 'Add a VLAN with DHCP. It is not isolated; create_iot_network builds one that is.',
    keywords: 'new network subnet lan segment',
  })
  create(args: CreateArgs): Promise<Change> {
    const purpose = formats.oneOf('corporate', 'guest')(args.purpose, 'purpose');
    const fields = { ...newVlan(args, this.settings), purpose };
    return this.network.on(args.controller).planCreate(networks, fields);
  }

  @Tool({
    name: 'update_vlan',
    effect: 'write',
    description:
      'Change a LAN or VLAN. A new ip_subnet needs dhcpd_start and dhcpd_stop inside it.',
    keywords: 'lan rename dhcp range dns mdns subnet pool lease',
  })
  update({ controller, network_id, updates }: UpdateArgs): Promise<Change> {
    return planVlanUpdate(this.network.on(controller), network_id, updates);
  }

  @Tool({
    name: 'delete_vlan',
    effect: 'destructive',
    confirm: true,
    description: 'Delete a LAN or VLAN that no WLAN, port or firewall rule uses.',
    keywords: 'remove lan subnet',
  })
  delete(args: NetworkRef): Promise<Change> {
    return planDeleteWithUsers(this.network.on(args.controller), networks, args.network_id);
  }
}
