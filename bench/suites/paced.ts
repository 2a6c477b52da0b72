import { setTimeout as sleep } from 'node:timers/promises';
import { median } from 'es-toolkit';
import { preloading } from '../child.js';
import { CHOSEN_JOBS, type Job, SIZES, startServers, TITLES, type Way } from '../client-jobs.js';
import { startConsole } from '../console.js';
import { Disposables } from '../disposables.js';
import { timed } from '../measure.js';
import { replay } from '../replay.js';
import { printTable, times } from '../report.js';

const CALLS = 9;
/** Either side of the four seconds after which Node's `fetch` closes an idle connection. */
const PAUSE_SECONDS = [6, 2];

interface Timing extends Way {
  readonly job: Job;
  /** In milliseconds, by the pause before the call. */
  readonly waits: Map<number, number[]>;
}

/** Newly started servers, whose code is not yet optimised, with a model's pause between calls. */
export async function paced(): Promise<void> {
  using _curves = preloading('usual-curves.cjs');
  const rows: Record<string, string | number>[] = [];
  for (const clients of SIZES) {
    const timings = await timeJobs(clients);
    for (const ours of timings.filter(({ isPeer }) => !isPeer)) {
      const peers = timings.filter(({ job, isPeer }) => isPeer && job === ours.job);
      const columns = PAUSE_SECONDS.flatMap((pause) => {
        const waitOf = ({ waits }: Timing): number => median(waits.get(pause)!);
        const best = Math.min(...peers.map(waitOf));
        return [
          [`After ${pause} s: best peer, ms`, best],
          [`After ${pause} s: ours, ms`, waitOf(ours)],
          [`After ${pause} s: ratio`, times(best / waitOf(ours))],
        ];
      });
      const about = { Job: TITLES[ours.job], Clients: clients, Server: ours.server };
      rows.push({ ...about, ...Object.fromEntries(columns) });
    }
  }
  printTable('One call every few seconds', rows);
}

/** Each job has its own servers, so that no other call keeps a connection busy during the pause. */
async function timeJobs(clients: number): Promise<Timing[]> {
  await using simulator = await startConsole({ clients });
  await using unifi = await replay(simulator);
  await using started = new Disposables();
  const timings: Timing[] = [];
  for (const job of CHOSEN_JOBS) {
    const waysTo = await startServers(unifi, started);
    const ways = (await waysTo(job, clients)).filter(({ isRicher }) => !isRicher);
    timings.push(...ways.map((way) => ({ ...way, job, waits: new Map() })));
  }
  for (const pause of PAUSE_SECONDS) await takeTurns(timings, pause);
  return timings;
}

/** The calls are spread evenly over the pause, so that each finds the machine at rest. */
async function takeTurns(timings: readonly Timing[], pause: number): Promise<void> {
  for (const { waits } of timings) waits.set(pause, []);
  for (let call = 0; call < CALLS; call++) {
    for (const { run, waits } of timings) {
      await sleep((pause * 1000) / timings.length);
      waits.get(pause)!.push(await timed(run));
    }
  }
}
