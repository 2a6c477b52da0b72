import { median } from 'es-toolkit/math';
import { Child, MAIN } from '../child.js';
import { startConsole } from '../console.js';
import { INTERFACES, ourEnv, startOurs } from '../contenders.js';
import { figure, printTable } from '../report.js';
import type { HttpSession, Session } from '../sessions.js';

const RUNS = 3;
const CLI = 'command line';

const vlan = (tag: number): object => ({
  name: `Bench ${tag}`,
  vlan_id: tag,
  subnet: `10.${tag}.0.0/24`,
});

/** Each run needs arguments of its own, since the last one's change is still there. */
const JOBS: Readonly<Record<string, (run: number) => [tool: string, args: object]>> = {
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
    const columns: Record<string, Record<string, number>> = {};
    for (const via of [...INTERFACES, CLI] as const) {
      await using unifi = await startConsole({ clients });
      await using session = await startOurs(via === CLI ? 'HTTP' : via, ourEnv(unifi));
      const call = via === CLI ? byCommand(session as HttpSession) : session.json.bind(session);
      for (const [job, callOf] of Object.entries(JOBS)) {
        (columns[job] ??= {})[via] = await medianCpu(session, async (run) => {
          const { preview, token } = await call(...callOf(run));
          if (preview && token) await call('confirm_destructive_action', { token });
        });
      }
    }
    const rows = Object.entries(columns).map(([Call, ms]) => ({ Call, ...ms }));
    printTable(`Writes on ${figure(clients)} clients, in ms of the server's CPU`, rows);
  }
}

function byCommand({ url, token }: HttpSession): Session['json'] {
  return async (tool, args) => {
    const given = Object.entries(args ?? {}).map(
      ([name, value]) =>
        `--arg=${name}=${typeof value === 'string' ? value : JSON.stringify(value)}`,
    );
    const words = ['call', tool, ...given, '--json', '--url', url];
    return JSON.parse(await new Child([MAIN, ...words], { MCP_UNIFI_AUTH_TOKEN: token }).output());
  };
}

async function medianCpu(
  { server }: Session,
  work: (run: number) => Promise<void>,
): Promise<number> {
  const costs: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    const before = await server.usage();
    await work(run);
    costs.push((await server.usage()).cpuMs - before.cpuMs);
  }
  return median(costs);
}
