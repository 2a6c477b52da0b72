import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { eventually } from '../support/eventually.js';
import { Installation, inTime, simulate } from './installation.js';
import { expectEachOnce, Load, takeWrites } from './load.js';

const KILLS = Number(process.env.TEST_KILLS ?? 6);
const seed = Number(process.env.TEST_SEED ?? 1);

/** One kill in five strikes during start-up, where migration and recovery run. */
const moments = fc.sample(
  fc.noBias(fc.record({ kind: fc.nat(4), share: fc.nat(1000).map((number) => number / 1000) })),
  { seed, numRuns: KILLS },
);

it(`loses and repeats nothing over ${KILLS} kills`, { timeout: 30_000 * KILLS }, async () => {
  const simulator = await simulate();
  // A small size, so that kills also strike near a rotation.
  const site = new Installation({ ...simulator.env, MCP_UNIFI_AUDIT_ROTATE_MB: '0.1' });
  const load = new Load();
  const writes: string[] = [];
  let startMs = 1000;

  for (const { kind, share } of moments) {
    if (kind === 0) {
      const { child, ended } = site.spawn([]);
      await sleep(startMs * (0.5 + share / 2));
      child.kill('SIGKILL');
      const { code, stderr } = await ended;
      if (code !== null) throw new Error(`The server did not start: ${stderr}`);
      continue;
    }
    const began = performance.now();
    const server = await site.serve();
    startMs = performance.now() - began;
    const traffic = load.run([server.call, server.callOverMcp]);
    await eventually(() => expect(simulator.requests.some(({ write }) => write)).toBe(true));
    await sleep(share * 500);
    server.child.kill('SIGKILL');
    await Promise.all([server.ended, traffic]);
    writes.push(...takeWrites(simulator));
  }

  expect(load.missingFrom(site.entries())).toEqual([]);
  expectEachOnce(writes);

  const server = await site.serve();
  expect(await server.readiness()).toBe(200);
  // Answered or not, each write that reached the console has an entry once recovery has run.
  await inTime(async () => {
    expect((await server.call('list_changes', { status: 'applying' })).body).toEqual([]);
    const changes = site.entries().filter(({ change_id }) => change_id);
    const logged = new Set(changes.map(({ args }) => args.name));
    const created = writes.flatMap((write) => /"(load-\d+)"/.exec(write)?.[1] ?? []);
    expect(created.filter((name) => !logged.has(name))).toEqual([]);
    expect(changes.length).toBeGreaterThanOrEqual(writes.length);
  });
  const report = await site.verify();
  expect(report).toMatchObject({ ok: true, end_checked: true });
  const { totals } = (await server.request('GET /audit/stats')).body;
  expect(totals.success + totals.error + totals.refused).toBe(site.entries().length);

  const recovered = site.entries().filter(({ result }) => result?.recovered).length;
  console.info(
    `${KILLS} kills: ${load.answered.length} answered calls, ${writes.length} writes, ` +
      `${recovered} entries recovered, ${site.logFiles().length} files, ` +
      `${report.damaged_line_count} torn lines`,
  );
});

it('answers and logs every call in flight on SIGTERM', async () => {
  const simulator = await simulate();
  const site = new Installation(simulator.env);
  const server = await site.serve();
  const load = new Load();
  const traffic = load.run([server.call, server.callOverMcp]);
  await eventually(() => expect(load.changeIds.length).toBeGreaterThan(10));
  server.child.kill('SIGTERM');
  const [{ code }] = await Promise.all([server.ended, traffic]);

  expect(code).toBe(0);
  expect(load.missingFrom(site.entries())).toEqual([]);
  expect(site.entries()).toHaveLength(load.answered.length);
  expect(takeWrites(simulator)).toHaveLength(load.changeIds.length);
  expect(await site.verify()).toMatchObject({ code: 0, end_checked: true });
});
