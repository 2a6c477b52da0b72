import { maxBy, median } from 'es-toolkit';
import { sampleReads } from '../../test/support/sample-reads.js';
import { startConsole } from '../console.js';
import { ALL_MODULES, INTERFACES, NO_CACHE, ourEnv, startOurs } from '../contenders.js';
import { medianTime } from '../measure.js';
import { figure, printTable, times } from '../report.js';
import type { Session } from '../sessions.js';

const CONDITIONS = [
  { label: 'cached', env: {}, delayMs: 0, runs: 3 },
  { label: 'cache off', env: NO_CACHE, delayMs: 0, runs: 3 },
  { label: 'cache off, 50 ms away', env: NO_CACHE, delayMs: 50, runs: 1 },
];

interface Timing {
  readonly tool: string;
  readonly ms: number;
}

/** Every read tool, one call at a time. BENCH_DETAIL=1 prints each tool's time. */
export async function reads(): Promise<void> {
  const rows = [];
  for (const clients of [200, 2000, 20_000]) {
    for (const { label, env, delayMs, runs } of CONDITIONS) {
      await using unifi = await startConsole({ clients, delayMs });
      const medians: Record<string, number> = {};
      const all: Timing[] = [];
      for (const via of INTERFACES) {
        await using session = await startOurs(via, ourEnv(unifi, { ...ALL_MODULES, ...env }));
        const timings = await timeEach(session, runs);
        medians[`Median tool, ${via}`] = median(timings.map(({ ms }) => ms));
        all.push(...timings);
        const detail = timings.toSorted((a, b) => b.ms - a.ms).map((timing) => ({ ...timing }));
        if (process.env.BENCH_DETAIL) printTable(`${clients} clients, ${label}, ${via}`, detail);
      }
      const slowest = maxBy(all, ({ ms }) => ms)!;
      rows.push({
        Clients: clients,
        Console: label,
        ...medians,
        Slowest: `\`${slowest.tool}\` ${figure(slowest.ms)}`,
        'Slowest ÷ median': times(slowest.ms / median(all.map(({ ms }) => ms))),
      });
    }
  }
  printTable('Every read, in ms', rows);
}

async function timeEach(session: Session, runs: number): Promise<Timing[]> {
  const { tools } = JSON.parse((await session.list()).toString()).result;
  const timings: Timing[] = [];
  for (const [tool, args] of await sampleReads(tools, (name, given) => session.json(name, given))) {
    timings.push({ tool, ms: await medianTime(runs, () => session.call(tool, args)) });
  }
  return timings;
}
