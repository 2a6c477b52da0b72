import { cpuByInterface, type Jobs } from '../each-interface.js';
import { figure, printTable } from '../report.js';

const vlan = (tag: number): object => ({
  name: `Bench ${tag}`,
  vlan_id: tag,
  subnet: `10.${tag}.0.0/24`,
});

/** Each run needs arguments of its own, since the last one's change is still there. */
const JOBS: Jobs = {
  '`create_vlan`': (run) => ['create_vlan', vlan(100 + run)],
  '`create_vlan` with `undo_at`': (run) => ['create_vlan', { ...vlan(120 + run), undo_at: '2h' }],
  '`apply_changes`, three VLANs': (run) => [
    'apply_changes',
    {
      changes: [140, 160, 180].map((tag) => ({ tool: 'create_vlan', arguments: vlan(tag + run) })),
    },
  ],
  '`apply_config`, one VLAN': (run) => [
    'apply_config',
    {
      config_yaml: `networks: [{name: File ${run}, vlan: ${200 + run}, subnet: 10.${200 + run}.0.0/24}]`,
      dry_run: false,
    },
  ],
  '`rotate_wifi_password`': () => ['rotate_wifi_password', {}],
  // Applied, it would only wait for the devices to restart.
  '`upgrade_devices`, preview': () => ['upgrade_devices', { dry_run: true }],
};

/** The server's CPU for each of the larger writes, with its confirmation, through each interface. */
export async function writeTools(): Promise<void> {
  for (const clients of [200, 20_000]) {
    const rows = await cpuByInterface(JOBS, { clients });
    printTable(`Writes on ${figure(clients)} clients, in ms of the server's CPU`, rows);
  }
}
