import { type Fields, ListArgs, Tool } from '../../../index.js';
import { needs, NetworkApi, NetworkArea } from '../core/index.js';

@NetworkArea('matter')
export class MatterTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_matter_nodes',
    effect: 'read',
    description: 'List the Matter devices that were paired through the console.',
    keywords: 'smart home iot commissioned',
    rows: [
      'node_id',
      'display_name',
      'device_name',
      'status',
      'channel',
      'client_id',
      'error_code',
    ],
    secrets: ['setup_code'],
  })
  nodes({ controller }: ListArgs): Promise<Fields[]> {
    return needs('Network 11', this.network.on(controller).v2('matter/nodes'));
  }

  @Tool({
    name: 'list_thread_networks',
    effect: 'read',
    description: 'List the Thread networks that the console detects, with their border routers.',
    keywords: 'smart home iot mesh matter fabrics',
    rows: [
      ...['name', 'extended_pan_id', 'channel', 'devices', 'fabrics.label'],
      ...['name', 'mac', 'ip', 'vendor_name'].map((field) => `border_routers.${field}`),
    ],
  })
  threads({ controller }: ListArgs): Promise<Fields[]> {
    return needs('Network 11', this.network.on(controller).v2('thread-networks'));
  }
}
