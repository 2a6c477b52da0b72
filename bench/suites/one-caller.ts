import { maxBy, median } from 'es-toolkit';
import { CHOSEN_JOBS, SIZES, startServers, TITLES, type Way } from '../client-jobs.js';
import { startConsole } from '../console.js';
import { Disposables } from '../disposables.js';
import { type Load, load } from '../measure.js';
import { replay, type ReplayedConsole } from '../replay.js';
import { printTable, times } from '../report.js';

/** For each way, on the first site. Every server's time falls over its first few thousand calls. */
const WARM_UP_SECONDS = 3;
const SECONDS = 0.4;
const ROUNDS = 3;

/** One call straight after another, with nothing cached. */
export async function oneCaller(): Promise<void> {
  const tables = new Map(CHOSEN_JOBS.map((job) => [job, [] as Record<string, string | number>[]]));
  await using first = await startConsole({ clients: 200 });
  await using unifi = await replay(first);
  await using started = new Disposables();
  const waysTo = await startServers(unifi, started);
  for (const clients of SIZES) {
    await using simulator = await startConsole({ clients });
    unifi.switchTo(simulator);
    for (const [job, rows] of tables) {
      const ways = await waysTo(job, clients);
      if (clients === SIZES[0])
        for (const way of ways) await load(way.session.server, way.run, WARM_UP_SECONDS, 1);
      rows.push(...(await compare(ways, unifi)).map((row) => ({ Clients: clients, ...row })));
    }
  }
  for (const [job, rows] of tables) printTable(`${TITLES[job]}: one caller, nothing cached`, rows);
}

/** The ways take turns in each round, so that a busy moment does not fall on one of them alone. */
async function compare(
  ways: readonly Way[],
  { served }: ReplayedConsole,
): Promise<Record<string, string | number>[]> {
  const results = [];
  for (const way of ways) {
    const before = { ...served };
    await way.run();
    const [requests, bytes] = [served.requests - before.requests, served.bytes - before.bytes];
    results.push({ ...way, requests, bytes, rounds: [] as Load[] });
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (const { session, run, rounds } of results)
      rounds.push(await load(session.server, run, SECONDS, 1));
  }
  const speedOf = ({ rounds }: { rounds: Load[] }): number =>
    median(rounds.map(({ perSecond }) => perSecond));
  const peers = results.filter(({ isPeer }) => isPeer);
  const best = speedOf(maxBy(peers, speedOf)!);
  return results.map((result) => ({
    Server: result.server,
    How: result.how,
    'Jobs a second': speedOf(result),
    '÷ best peer': times(speedOf(result) / best),
    'CPU, ms': median(result.rounds.map(({ cpuMs }) => cpuMs)),
    Requests: result.requests,
    'From the console, KB': result.bytes / 1000,
  }));
}
