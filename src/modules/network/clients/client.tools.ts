import { type Fields, ListArgs, Tool } from '../../../index.js';
import { NetworkApi, NetworkArea } from '../core/index.js';
import { clients } from './clients.js';

const ROWS = [
  '_id',
  'mac',
  'name',
  'hostname',
  'ip',
  'network',
  'is_wired',
  'essid',
  'ap_mac',
  'signal',
  'sw_mac',
  'sw_port',
  'uptime',
];

@NetworkArea('clients', clients)
export class ClientTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_clients',
    effect: 'read',
    description:
      'List connected clients with their address, network, and Wi-Fi signal or switch port.',
    keywords: 'who online phones laptops hosts stations find ip mac',
    rows: ROWS,
  })
  list(args: ListArgs): Promise<Fields[]> {
    return this.network.on(args.controller).classic('stat/sta');
  }
}
