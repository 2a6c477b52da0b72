import { setTimeout as sleep } from 'node:timers/promises';
import { median } from 'es-toolkit/math';
import { startConsole } from '../console.js';
import { ourEnv, startOurs } from '../contenders.js';
import { printTable, times } from '../report.js';
import type { Session } from '../sessions.js';

/** Each size changes this many sites in all, after as many to warm up. */
const SITES_IN_ALL = 200;
/** The history reads each site on a timer of its own, which would fall into some rounds only. */
const ENV = { UNIFI_SITE: '*', MCP_UNIFI_HISTORY_INTERVAL: 'off' };

/** The server's CPU time for each site of a rollout: planning, planning again, writing and verifying. */
export async function rollout(): Promise<void> {
  const rows = [];
  for (const sites of [10, 100]) {
    await using unifi = await startConsole({ clients: 20, sites });
    await using session = await startOurs('REST', ourEnv(unifi, ENV));
    const rounds = SITES_IN_ALL / sites;
    const costs: number[] = [];
    for (let round = 0; round < 2 * rounds; round++) costs.push(await cpuOfRollout(session, round));
    rows.push({ Sites: sites, 'CPU for each site, ms': median(costs.slice(rounds)) / sites });
  }
  const [small, large] = rows.map((row) => row['CPU for each site, ms']) as [number, number];
  printTable(`Rollouts: a site among 100 costs ${times(large / small)} one among 10`, rows);
}

/** The same edit back and forth, so that no site grows from round to round. */
async function cpuOfRollout(session: Session, round: number): Promise<number> {
  const changes = [{ tool: 'set_site_leds', arguments: { enabled: round % 2 === 1 } }];
  const before = await session.server.usage();
  let result = await session.json('apply_changes', { changes, controllers: ['*'] });
  while (result.status === 'applying') {
    await sleep(1000);
    [result] = await session.json('list_changes', { change_id: result.change_id });
  }
  if (result.sites?.some(({ state }: { state: string }) => state !== 'applied') !== false)
    throw new Error(`The rollout did not apply: ${JSON.stringify(result)}`);
  return (await session.server.usage()).cpuMs - before.cpuMs;
}
