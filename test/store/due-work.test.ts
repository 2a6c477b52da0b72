import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { DueWork } from '../../src/store/due-work.js';
import { Store } from '../../src/store/store.js';

/** Each stands for a process on one data folder. */
async function processes(count: number) {
  const dataDir = mkdtempSync(join(tmpdir(), 'mcp-unifi-test-'));
  onTestFinished(() => rmSync(dataDir, { recursive: true, force: true }));
  const all: DueWork[] = [];
  while (all.length < count) {
    const store = await Store.open({ dataDir, databaseUrl: undefined });
    onTestFinished(() => store.onApplicationShutdown());
    all.push(new DueWork(store, store.backend.locks));
  }
  return all;
}

const past = new Date(0);

describe('due work', () => {
  it('runs once, in one process that knows its kind, and not before its time', async () => {
    const all = await processes(3);
    const ran: string[] = [];
    for (const work of all.slice(1)) work.handle('test', async ({ key }) => void ran.push(key));
    await all[0].schedule({ kind: 'test', key: 'due', dueAt: past });
    await all[0].schedule({ kind: 'test', key: 'later', dueAt: new Date(Date.now() + 60_000) });
    await all[0].schedule({ kind: 'test', key: 'cancelled', dueAt: past });
    await all[0].cancel({ kind: 'test', key: 'cancelled' });
    for (const _ of [1, 2]) await Promise.all(all.map((work) => work.runDue()));
    expect(ran).toEqual(['due']);
  });

  it('waits before a retry, which holds back no other process', async () => {
    const [one, other] = await processes(2);
    const tries: string[] = [];
    one.handle('test', async () => (tries.push('one'), { retryInMs: 60_000 }));
    other.handle('test', async () => void tries.push('other'));
    await one.schedule({ kind: 'test', key: 'a', dueAt: past });
    for (const work of [one, one, other, other]) await work.runDue();
    expect(tries).toEqual(['one', 'other']);
  });

  it('stays if its handler schedules it anew', async () => {
    const [work] = await processes(1);
    let runs = 0;
    work.handle('test', async ({ key }) => {
      if (++runs === 1) await work.schedule({ kind: 'test', key, dueAt: new Date(1) });
    });
    await work.schedule({ kind: 'test', key: 'a', dueAt: past });
    for (const _ of [1, 2, 3]) await work.runDue();
    expect(runs).toBe(2);
  });
});
