import type { Fields } from '../common/json.js';
import type { ServerClient } from './server-client.js';

/** Reads, changes to undo, a change held for approval and a refusal. */
const FIRST_CALLS: readonly (readonly [client: string, tool: string, args?: Fields])[] = [
  ['n8n-flows', 'get_site_health'],
  ['n8n-flows', 'list_devices'],
  ['camera-viewer', 'list_cameras'],
  ['camera-viewer', 'list_wlans'],
  ['admin', 'create_vlan', { name: 'Workshop', vlan_id: 77, subnet: '10.0.77.0/24' }],
  ['n8n-flows', 'update_wlan', { wlan_id: 'Harbour Guest', updates: { hide_ssid: true } }],
  [
    'n8n-flows',
    'create_port_forward',
    { name: 'Game server', fwd: '10.0.77.10', fwd_port: '25565', dst_port: '25565', proto: 'tcp' },
  ],
];

/** Gives the operator page something to show at first look. */
export async function makeFirstCalls(clientOf: (name: string) => ServerClient): Promise<void> {
  for (const [client, tool, args = {}] of FIRST_CALLS) {
    await (await clientOf(client).post(`/tools/${tool}`, args)).arrayBuffer();
  }
}
