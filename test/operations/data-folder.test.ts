import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, it, onTestFinished } from 'vitest';
import { built, preloading, SHORT_INTERVALS } from '../support/cli.js';
import { eventually } from '../support/eventually.js';
import { answerOf, type Call, Installation, inTime, newGroup, simulate } from './installation.js';
import { expectEachOnce, Load, takeWrites } from './load.js';

const SMALL_FILES = { MCP_UNIFI_AUDIT_ROTATE_MB: '0.1' };
const EARLIER_CLOCK = `const Real = Date, now = () => Real.now() - 36 * 3_600_000;
  globalThis.Date = class extends Real {
    static now = now;
    constructor(...given) { super(...(given.length > 0 ? given : [now()])); }
  };`;

async function overStdio(site: Installation) {
  const client = new Client({ name: 'test', version: '1' });
  const env = site.environment({ MCP_TRANSPORT: 'stdio' });
  const start = { command: process.execPath, args: built(), cwd: site.folder, env };
  await client.connect(new StdioClientTransport({ ...start, stderr: 'ignore' }));
  onTestFinished(() => client.close());
  const call: Call = async (name, args) =>
    answerOf(await client.callTool({ name, arguments: { ...args } }));
  return { call, close: () => client.close() };
}

it('is shared by two stdio servers and the CLI', { timeout: 180_000 }, async () => {
  const simulator = await simulate();
  const site = new Installation({ ...simulator.env, ...SMALL_FILES });
  const [one, two] = await Promise.all([overStdio(site), overStdio(site)]);
  const { change_id } = (await one.call('create_firewall_group', newGroup('By stdio'))).body;

  const load = new Load(100);
  const writes: string[] = [];
  let done = false;
  const traffic = load.run([one.call, two.call], () => {
    writes.push(...takeWrites(simulator));
    return done;
  });
  for (const args of [
    ['token', 'create', 'reader', '--scope', 'network.read'],
    ['changes', 'undo', change_id],
    ['audit', 'verify'],
  ]) {
    const { code, stderr } = await site.run(args);
    expect(code, stderr).toBe(0);
  }
  done = true;
  await traffic;
  const undone = (await two.call('list_changes', { status: 'undone', search: 'By stdio' })).body;
  expect(undone).toMatchObject([{ change_id }]);
  await Promise.all([one.close(), two.close()]);

  const entries = site.entries();
  expect(load.missingFrom(entries)).toEqual([]);
  expectEachOnce(writes);
  const failed = entries.filter(
    ({ success, tool }) => !success && !tool.startsWith('no_such_tool'),
  );
  expect(failed.map(({ error }) => error)).toEqual([]);
  expect(await site.verify()).toMatchObject({ code: 0, segments: { length: 1 } });
  const { request } = await site.serve();
  const { totals } = (await request('GET /audit/stats')).body;
  expect(totals.success + totals.refused).toBe(entries.length);
});

it('rotates its log, deletes only under a retention, and shows a cut-off end', async () => {
  const site = new Installation({ ...(await simulate()).env, ...SMALL_FILES });
  const serveUntil = async (enough: () => boolean, options = {}) => {
    const server = await site.serve(options);
    await server.request('GET /audit');
    do await Promise.all(Array.from({ length: 20 }, () => server.call('list_networks')));
    while (!enough());
    server.child.kill('SIGTERM');
    await server.ended;
  };

  await serveUntil(() => site.logFiles().length >= 3, preloading(EARLIER_CLOCK));
  await serveUntil(() => site.logFiles().length >= 4);
  const [first, second, ...recent] = site.logFiles() as [string, string, ...string[]];
  expect(statSync(first).size).toBeLessThan(120_000);
  await serveUntil(() => true);
  expect(site.logFiles()).toEqual([first, second, ...recent]);
  expect(await site.verify()).toMatchObject({ code: 0, segments: { length: 1 } });

  await serveUntil(() => true, { env: { MCP_UNIFI_AUDIT_RETENTION_DAYS: '1' } });
  await eventually(() => expect(site.logFiles()).toEqual(recent));
  expect(await site.verify()).toMatchObject({ ok: true, end_checked: true });

  writeFileSync(site.auditPath, readFileSync(site.auditPath, 'utf8').replace(/.*\n$/, ''));
  expect(await site.verify()).toMatchObject({ code: 1, ok: false });
});

it('has old changes pruned by the server, never by a command', async () => {
  const site = new Installation((await simulate()).env);
  const first = await site.serve();
  const create = async (name: string) =>
    (await first.call('create_firewall_group', newGroup(name))).body.change_id;
  const [old, recent] = [await create('Old'), await create('Recent')];
  first.child.kill('SIGTERM');
  await first.ended;
  const longAgo = new Date(Date.now() - 91 * 86_400_000).toISOString();
  await site.withStore(async ({ db }) => {
    await db.updateTable('changes').set({ created_at: longAgo }).where('id', '=', old).execute();
    await db
      .updateTable('audit_entries')
      .set({ at: Date.parse(longAgo) })
      .where('id', '=', 1)
      .execute();
  });
  const kept = () =>
    site.withStore(async ({ db }) => ({
      changes: await db.selectFrom('changes').select('id').execute(),
      entries: await db.selectFrom('audit_entries').select('id').execute(),
    }));

  await site.json('audit', 'search');
  expect(await kept()).toMatchObject({ changes: { length: 2 }, entries: { length: 2 } });

  // The journal is tidied every 30 seconds.
  await site.serve(SHORT_INTERVALS);
  await inTime(async () =>
    expect(await kept()).toEqual({ changes: [{ id: recent }], entries: [{ id: 2 }] }),
  );
  expect(site.entries()).toHaveLength(2);
});
