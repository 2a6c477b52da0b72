import { startConsole } from '../console.js';
import { ourEnv, ROWS, startOurs } from '../contenders.js';
import { load } from '../measure.js';
import { printTable } from '../report.js';

const SAMPLES = 5;

/** Resident memory under full load. BENCH_MINUTES sets how long. */
export async function memory(): Promise<void> {
  const minutes = Number(process.env.BENCH_MINUTES ?? 1);
  await using unifi = await startConsole({ clients: 2000 });
  await using session = await startOurs('HTTP', ourEnv(unifi));
  const call = (): Promise<unknown> => session.callInParts('list_clients', { limit: ROWS });
  const rows = [];
  let total = 0;
  for (let sample = 0; sample <= SAMPLES; sample++) {
    if (sample > 0) total += (await load(session.server, call, (minutes * 60) / SAMPLES)).calls;
    const { residentMb, peakMb } = await session.server.usage();
    rows.push({
      Minute: (minutes * sample) / SAMPLES,
      Calls: total,
      'Resident, MB': residentMb,
      'Peak, MB': peakMb,
    });
  }
  printTable('Memory, HTTP, 2,000 clients', rows);
}
