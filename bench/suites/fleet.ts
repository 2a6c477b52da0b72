import { setTimeout as sleep } from 'node:timers/promises';
import { startConsole } from '../console.js';
import { ourEnv, startOurs } from '../contenders.js';
import { printTable } from '../report.js';
import type { Session } from '../sessions.js';

const LIMIT_MB = 300;
/** Longer than a read is cached, so that each call asks the cloud. */
const PAUSE_MS = 2_100;
const CALLS: readonly (readonly [tool: string, args: object])[] = [
  ['list_fleet_sites', { problems_only: true }],
  ['list_fleet_devices', { where: 'update present' }],
  ['list_isp_metrics', { from: '30d' }],
  ['list_networks', { controller: '*' }],
  ['list_devices', { controller: '*' }],
  ['list_clients', { controller: '*' }],
  ['get_timeline', {}],
];

/**
 * A server with a fleet behind the simulated cloud, one console in 25 offline. BENCH_CONSOLES sets
 * its size. With BENCH_MINUTES, the history then notes every site within that time.
 */
export async function fleet(): Promise<void> {
  const consoles = Number(process.env.BENCH_CONSOLES ?? 500);
  const minutes = Number(process.env.BENCH_MINUTES ?? 0);
  const offline = Math.floor(consoles / 25);
  await using cloud = await startConsole({ clients: 40, cloud: { consoles, offline } });
  const env = ourEnv(cloud);
  const rows = [];
  {
    const startedAt = performance.now();
    await using session = await startOurs('REST', env);
    rows.push(await rowOf('First start', session, startedAt, 0));
    for (const [tool, args] of CALLS) {
      await sleep(PAUSE_MS);
      const [{ cpuMs }, calledAt] = [await session.server.usage(), performance.now()];
      const reply = await session.json(tool, args);
      if ('controller' in args && reply.failed?.length !== offline)
        throw new Error(
          `${tool} did not name the offline consoles: ${JSON.stringify(reply.failed)}`,
        );
      rows.push(await rowOf(tool, session, calledAt, cpuMs, reply));
    }
  }
  const startedAt = performance.now();
  const history = minutes > 0 ? { MCP_UNIFI_HISTORY_INTERVAL: `${minutes}m` } : undefined;
  await using session = await startOurs('REST', { ...env, ...history });
  rows.push(await rowOf('Second start', session, startedAt, 0));
  if (history) {
    const [{ cpuMs }, idleAt] = [await session.server.usage(), performance.now()];
    await sleep(minutes * 60_000);
    rows.push(await rowOf('A round of the history', session, idleAt, cpuMs));
  }
  printTable(`A fleet of ${consoles} consoles, ${offline} of them offline`, rows);
  if (rows.some((row) => row['Peak memory, MB'] > LIMIT_MB))
    throw new Error(`The server took more than ${LIMIT_MB} MB.`);
}

async function rowOf(
  step: string,
  session: Session,
  since: number,
  cpuBefore: number,
  reply?: unknown,
) {
  const elapsed = performance.now() - since;
  const { cpuMs, peakMb } = await session.server.usage();
  return {
    Step: step,
    'Time, ms': elapsed,
    'CPU, ms': cpuMs - cpuBefore,
    'Reply, KB': (JSON.stringify(reply)?.length ?? 0) / 1000,
    'Peak memory, MB': peakMb,
  };
}
