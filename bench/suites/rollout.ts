import { setTimeout as sleep } from 'node:timers/promises';
import { median } from 'es-toolkit/math';
import { startConsole } from '../console.js';
import { ourEnv, startOurs } from '../contenders.js';
import { printTable, times } from '../report.js';
import type { Session } from '../sessions.js';

/** Each size changes this many sites to warm up. */
const WARM_UP_SITES = 100;
const ROUNDS = 3;
/** The history notes a site five seconds after its change, and due work is looked for each second. */
const NOTES_BEGIN_MS = 6_500;
/** For one second. */
const IDLE_CPU_MS = 15;

interface Cost {
  readonly rollout: number;
  readonly withNotes: number;
}

/**
 * The server's CPU time for each site of a rollout, with default settings. Each round waits for the
 * history's notes, or those of one round would be shared with the next, or be counted in it.
 */
export async function rollout(): Promise<void> {
  const rows = [];
  for (const sites of [10, 100]) {
    await using unifi = await startConsole({ clients: 20, sites });
    await using session = await startOurs('REST', ourEnv(unifi, { UNIFI_SITE: '*' }));
    const costs: Cost[] = [];
    for (let round = 0; round < WARM_UP_SITES / sites + ROUNDS; round++)
      costs.push(await costOfRollout(session, round));
    const perSite = (part: keyof Cost): number =>
      median(costs.slice(-ROUNDS).map((cost) => cost[part])) / sites;
    rows.push({
      Sites: sites,
      'CPU for each site, ms': perSite('rollout'),
      'With its history note, ms': perSite('withNotes'),
    });
  }
  const [small, large] = rows.map((row) => row['With its history note, ms']) as [number, number];
  printTable(`Rollouts: a site among 100 costs ${times(large / small)} one among 10`, rows);
}

/** The same edit back and forth, so that no site grows from round to round. */
async function costOfRollout(session: Session, round: number): Promise<Cost> {
  const changes = [{ tool: 'set_site_leds', arguments: { enabled: round % 2 === 1 } }];
  const before = await cpuOf(session);
  let result = await session.json('apply_changes', { changes, controllers: ['*'] });
  while (result.status === 'applying') {
    await sleep(1000);
    [result] = await session.json('list_changes', { change_id: result.change_id });
  }
  if (result.sites?.some(({ state }: { state: string }) => state !== 'applied') !== false)
    throw new Error(`The rollout did not apply: ${JSON.stringify(result)}`);
  const applied = await cpuOf(session);
  await sleep(NOTES_BEGIN_MS);
  return { rollout: applied - before, withNotes: (await cpuOnceIdle(session)) - before };
}

async function cpuOnceIdle(session: Session): Promise<number> {
  const before = await cpuOf(session);
  await sleep(1000);
  return (await cpuOf(session)) - before < IDLE_CPU_MS ? before : cpuOnceIdle(session);
}

async function cpuOf({ server }: Session): Promise<number> {
  return (await server.usage()).cpuMs;
}
