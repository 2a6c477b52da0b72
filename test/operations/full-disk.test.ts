import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished, type TestContext } from 'vitest';
import { eventually } from '../support/eventually.js';
import { hold } from '../support/hold.js';
import { type Call, clientOf, Installation, newGroup, simulate } from './installation.js';

/** A real file system of a few megabytes. */
function smallDisk({ skip }: TestContext) {
  const path = mkdtempSync(join(tmpdir(), 'mcp-unifi-disk-'));
  onTestFinished(() => rmdirSync(path));
  const mount = spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=8m', 'tmpfs', path]);
  skip(mount.status !== 0, 'needs the right to mount a tmpfs');
  onTestFinished(() => void execFileSync('umount', ['--lazy', path]));
  const ballast = join(path, 'ballast');
  return {
    path,
    fill: () => expect(() => appendFileSync(ballast, Buffer.alloc(9 << 20))).toThrow('ENOSPC'),
    free: () => rmSync(ballast),
  };
}

/** Files have room left in their last block, so the first calls on a full disk still succeed. */
async function untilRefused(call: Call, tool: string, argsFor: (mark: string) => object) {
  const succeeded: string[] = [];
  for (let count = 0; count < 1000; count++) {
    const mark = `${tool}-${count}`;
    const answer = await call(tool, argsFor(mark));
    if (answer.status !== 200) return { succeeded, refusal: answer };
    succeeded.push(mark);
  }
  throw new Error(`${tool} was never refused.`);
}

it('refuses calls while the data folder is full, and resumes by itself', async (context) => {
  const disk = smallDisk(context);
  const simulator = await simulate();
  const site = new Installation({ ...simulator.env, MCP_UNIFI_DATA_DIR: disk.path });
  // In the background, the server's own log is on that disk too.
  const { stdout } = await site.run(['start', '--background']);
  const [, url, pid] = /Serving (\S+)\/mcp as process (\d+)/.exec(stdout)!;
  onTestFinished(() => void process.kill(Number(pid), 'SIGKILL'));
  const server = clientOf(url!);
  const before = (await server.call('create_firewall_group', newGroup('Before'))).body;

  disk.fill();
  const reads = await untilRefused(server.call, 'list_clients', (search) => ({ search }));
  expect(reads.refusal).toMatchObject({
    status: 503,
    body: { error: expect.stringContaining('audit log cannot') },
  });
  simulator.requests.length = 0;
  for (let count = 0; count < 50; count++) {
    const answers = [
      await server.call('list_port_forwards'),
      await server.call('create_firewall_group', newGroup('During')),
      await server.call('undo_change', { change_id: before.change_id }),
      await server.request('POST /tokens', { name: 'during', scope: 'network' }),
    ];
    expect(answers.map(({ status }) => status)).toEqual([503, 503, 503, 503]);
  }
  expect(simulator.requests).toEqual([]);
  expect(await server.readiness()).toBe(503);
  expect(await server.request('GET /health')).toMatchObject({
    status: 200,
    body: { audit: { writable: false } },
  });

  disk.free();
  await eventually(async () => expect(await server.readiness()).toBe(200));
  expect((await server.call('undo_change', { change_id: before.change_id })).status).toBe(200);
  expect(await site.json('token', 'list')).toMatchObject([{ client_id: 'ops' }]);
  const searches = site.entries().flatMap(({ args }) => args.search ?? []);
  expect(searches).toEqual(reads.succeeded);
  expect(await site.verify()).toMatchObject({ code: 0, end_checked: true });
  expect(await site.json('audit', 'search')).toHaveLength(site.entries().length);
});

it('sends no write while only the database is full', async (context) => {
  const disk = smallDisk(context);
  const simulator = await simulate();
  const logs = new Installation();
  const site = new Installation({
    ...simulator.env,
    MCP_UNIFI_DATA_DIR: disk.path,
    MCP_UNIFI_AUDIT_PATH: logs.auditPath,
  });
  const server = await site.serve();
  await server.call('create_firewall_group', newGroup('Before'));

  disk.fill();
  const { refusal } = await untilRefused(server.call, 'create_firewall_group', newGroup);
  expect([refusal.status, refusal.body.error]).toEqual([503, expect.stringContaining('journal')]);
  simulator.requests.length = 0;
  expect((await server.call('create_firewall_group', newGroup('During'))).status).toBe(503);
  expect(await server.request('POST /tokens', { name: 'during', scope: 'network' })).toMatchObject({
    status: 503,
    body: { error: expect.stringContaining('full') },
  });
  expect((await server.call('list_clients')).status).toBe(200);
  expect(simulator.requests.filter(({ write }) => write)).toEqual([]);
  await eventually(async () => expect(await server.readiness()).toBe(503));

  disk.free();
  await eventually(async () => expect(await server.readiness()).toBe(200));
  expect((await server.call('create_firewall_group', newGroup('After'))).status).toBe(200);
  await eventually(async () => {
    const { entries } = (await server.request('GET /audit')).body;
    expect(entries).toHaveLength(site.entries().length);
  });
});

it('logs a change later if the disk fills while it is applied', async (context) => {
  const disk = smallDisk(context);
  const simulator = await simulate();
  const site = new Installation({
    ...simulator.env,
    MCP_UNIFI_AUDIT_PATH: join(disk.path, 'audit.jsonl'),
  });
  const server = await site.serve();
  const release = hold(simulator, { write: true });
  const inFlight = server.call('create_firewall_group', newGroup('Caught'));
  await eventually(() => expect(simulator.requests.some(({ write }) => write)).toBe(true));
  disk.fill();
  release();

  const { status, body } = await inFlight;
  expect([status, body.error]).toEqual([503, expect.stringContaining('do not repeat it')]);
  disk.free();
  // A change that has only just finished is left to its own process to log.
  const finished_at = new Date(Date.now() - 60_000).toISOString();
  await site.withStore(({ db }) =>
    db.updateTable('changes').set({ finished_at }).where('finished_at', 'is not', null).execute(),
  );
  await eventually(async () => {
    await server.call('list_changes');
    expect(site.entries().filter(({ change_id }) => change_id === body.change_id)).toMatchObject([
      { tool: 'create_firewall_group', success: true, result: { recovered: true } },
    ]);
  });
});

it('says why it cannot start on a full disk', async (context) => {
  const disk = smallDisk(context);
  const site = new Installation({ MCP_UNIFI_DATA_DIR: disk.path });
  disk.fill();
  const { code, stderr } = await site.run([]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^mcp-unifi: .*(no space|full).*\n$/)]);
  disk.free();
  expect(await (await site.serve()).readiness()).toBe(200);
});
