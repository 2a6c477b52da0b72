import { pick } from 'es-toolkit/object';
import {
  Arg,
  type Change,
  ControllerArgs,
  type Fields,
  Tool,
  type ToolCall,
  WriteArgs,
} from '../../../../index.js';
import {
  maySeeNetwork,
  NetworkApi,
  NetworkArea,
  type Resource,
  setting,
  settingChange,
} from '../../core/index.js';
import { isVpn, networks } from '../vlans/networks.js';

const KEY = 'teleport';
const VPN_FIELDS = ['_id', 'name', 'vpn_type', 'ip_subnet', 'local_port', 'external_id'];

const teleport: Resource = {
  type: 'teleport',
  noun: 'Teleport setting',
  at: setting(KEY),
  tools: { update: 'set_teleport_enabled' },
  summary: ['enabled'],
};

class SetArgs extends WriteArgs {
  @Arg.flag() enabled!: boolean;
}

@NetworkArea('teleport', teleport)
export class TeleportTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'get_teleport_config',
    effect: 'read',
    description: "Show whether Teleport is on, and the site's VPN networks.",
    keywords: 'remote access wifiman wireguard',
  })
  async get(args: ControllerArgs, call: ToolCall): Promise<Fields> {
    const site = this.network.on(args.controller);
    const [record, all] = await Promise.all([site.get(teleport, KEY), site.list(networks)]);
    return {
      ...stateOf(record),
      vpn_networks: all
        .filter((network) => isVpn(network) && maySeeNetwork(call, network))
        .map((network) => ({ ...pick(network, VPN_FIELDS), enabled: network.enabled !== false })),
      clients_via_local_api: false,
      notes: "Teleport's clients and invitations are managed in the console's own pages.",
    };
  }

  @Tool({
    name: 'set_teleport_enabled',
    effect: 'write',
    description: 'Switch the Teleport VPN on or off.',
    keywords: 'remote access wifiman disable',
  })
  async set({ controller, enabled }: SetArgs): Promise<Change> {
    const step = await this.network.on(controller).updateStep(teleport, KEY, { enabled });
    return settingChange(`Switch Teleport ${enabled ? 'on' : 'off'}`, step, stateOf);
  }
}

function stateOf(record: Fields): Fields {
  return { enabled: record.enabled === true };
}
