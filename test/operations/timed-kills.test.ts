import { setTimeout as sleep } from 'node:timers/promises';
import { countBy, range } from 'es-toolkit';
import fc from 'fast-check';
import pg from 'pg';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createDatabase, noPostgres, POSTGRES } from '../support/postgres.js';
import { Installation, inTime, newGroup, type Server, simulate } from './installation.js';
import { takeWrites } from './load.js';

const KILLS = Number(process.env.TEST_KILLS ?? 1);
/** Most of a round is waiting, so a long run is split over installations that work side by side. */
const PARTS = Math.ceil(KILLS / 70);
const WRITE_MS = 20;
const seed = Number(process.env.TEST_SEED ?? 1);
const env = { MCP_UNIFI_MODULES_ENABLED: 'network', MCP_UNIFI_SECRET_KEY: 'k'.repeat(64) };

/**
 * The kill comes shortly after the nth of a round's three ends has been sent. With 0 it comes at any
 * time from before they are due until they are done.
 */
const moments = fc.sample(
  fc.noBias(fc.record({ ends: fc.nat(3), share: fc.nat(100).map((number) => number / 100) })),
  // The quick run's only kill strikes while a write is on its way.
  { seed, numRuns: KILLS, examples: [{ ends: 1, share: 0 }] },
);

/** One of each sort, since ending a create, an update and a delete can each go wrong in its own way. */
async function makeTimed(server: Server, round: number) {
  const undo_at = '700ms';
  const { token } = (await server.call('delete_firewall_group', { group_id: 'Deleted', undo_at }))
    .body;
  const answers = await Promise.all([
    server.call('confirm_destructive_action', { token }),
    server.call('create_firewall_group', { ...newGroup(`Made ${round}`), undo_at }),
    server.call('update_firewall_group', { group_id: 'Edited', members: ['81'], undo_at }),
  ]);
  expect(answers).toMatchObject(answers.map(() => ({ status: 200 })));
  return answers.map(({ body }) => body.change_id);
}

async function killAndCount(
  own: typeof moments,
  settings: Record<string, string>[],
  findWorker: () => Promise<number>,
) {
  const simulator = await simulate();
  simulator.faults.add({ write: true, delayMs: WRITE_MS });
  const sites = settings.map((more) => new Installation({ ...simulator.env, ...env, ...more }));
  const servers = await Promise.all(sites.map((site) => site.serve()));
  for (const name of ['Edited', 'Deleted'])
    await servers[0].call('create_firewall_group', newGroup(name));
  const before = simulator.snapshot();
  const list = async (args: object) =>
    (await servers[0].call('list_changes', { limit: 200, ...args })).body;
  const endings: any[] = [];

  for (const [round, { ends, share }] of own.entries()) {
    takeWrites(simulator);
    const ids = await makeTimed(servers[round % servers.length], round);
    const writes = takeWrites(simulator);
    const sent = () => writes.length + simulator.requests.filter(({ write }) => write).length;
    while (sent() < 3 + ends) await sleep(1);
    await sleep(share * (ends === 0 ? 2_000 : 3 * WRITE_MS));
    const victim = await findWorker();
    servers[victim].child.kill('SIGKILL');
    await servers[victim].ended;
    servers[victim] = await sites[victim].serve();

    const entries = await inTime(async () => {
      const found = await list({ limit: 12 });
      const timed = (found.result ?? found).filter(({ change_id }) => ids.includes(change_id));
      expect(timed).toMatchObject(ids.map(() => ({ status: 'undone', ending: 'ended' })));
      return found.result ?? found;
    });
    const undos = entries.filter(({ undoes }) => ids.includes(undoes));
    expect(undos.filter(({ status }) => status === 'applied')).toHaveLength(3);
    expect([...writes, ...takeWrites(simulator)]).toHaveLength(6);
    expect(simulator.snapshot()).toEqual(before);
    endings.push(...undos);
  }

  // Recovery logs an end whose process died between the journal and the audit log.
  await inTime(async () => {
    await list({ limit: 1 });
    const logged = new Set(sites.flatMap((site) => site.entries()).map((each) => each.change_id));
    expect(endings.filter(({ change_id }) => !logged.has(change_id))).toEqual([]);
  });
  return endings;
}

async function inParts(title: string, run: (own: typeof moments) => Promise<any[]>) {
  const parts = range(PARTS).map((part) => moments.filter((_, index) => index % PARTS === part));
  const endings = (await Promise.all(parts.map(run))).flat();
  const { applied, interrupted = 0 } = countBy(endings, ({ status }) => status);
  console.info(`${title}, ${KILLS} kills: ${applied} changes ended, ${interrupted} ends cut short`);
  return applied;
}

const timeout = 60_000 * KILLS;

it(`ends each timed change once over ${KILLS} kills`, { timeout }, async () => {
  const ended = await inParts('SQLite', (own) => killAndCount(own, [{}], async () => 0));
  expect(ended).toBe(3 * KILLS);
});

describe.skipIf(noPostgres)(`three replicas on ${POSTGRES}`, () => {
  it(`end each timed change once over ${KILLS} kills`, { timeout }, async () => {
    const ended = await inParts('PostgreSQL', async (own) => {
      const database = await createDatabase();
      const client = new pg.Client(database.url);
      await client.connect();
      onTestFinished(() => client.end().then(() => database.drop()));
      const replicas = range(3).map((number) => ({
        MCP_UNIFI_DATABASE_URL: `${database.url}?application_name=${number}`,
      }));
      // The replica that has held a lock the longest is the one that is ending changes.
      const holders = `select application_name from pg_locks join pg_stat_activity using (pid)
        where locktype = 'advisory' and granted and datname = current_database() order by backend_start`;
      const findWorker = async () =>
        Number((await client.query(holders)).rows[0]?.application_name ?? 0);
      return killAndCount(own, replicas, findWorker);
    });
    expect(ended).toBe(3 * KILLS);
  });
});
