import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { LogFiles } from '../../src/audit/files/log-files.js';
import { DAY_MS } from '../../src/common/time/duration.js';
import { DATABASES, openStore, scratchFolder, scratchSettings } from '../store/fixtures.js';
import { asFile, event, foreignChain, startAudit } from './fixtures.js';

const TODAY = Date.now();
const setDay = (day) => vi.useFakeTimers({ toFake: ['Date'], now: TODAY + day * DAY_MS });
afterEach(() => void vi.useRealTimers());

/** One start of the server on that day: how many entries it finds, and its rotated parts. */
async function startOn(day, settings, calls = 0) {
  setDay(day);
  const audit = await startAudit({ ...settings, audit: { rotateBytes: 2000, retentionDays: 90 } });
  await audit.recordSome(calls);
  const { entries } = await audit.index.search({ limit: 100 });
  await audit.close();
  return { entries: entries.length, parts: new LogFiles(audit.path).parts().length };
}

describe.each(DATABASES)('retention on $title', ({ shared, skip }) => {
  beforeEach((context) => context.skip(skip));

  it('loses nothing to a start with the clock 100 days ahead', async () => {
    const settings = await scratchSettings(shared);
    await startOn(0, settings, 20);
    const before = await startOn(0, settings);
    expect(before).toMatchObject({ entries: 20, parts: 5 });
    await startOn(100, settings);
    await startOn(101, settings);
    expect(await startOn(1, settings)).toEqual(before);
  });

  it('says that a search reaches back further than the index', async () => {
    const dataDir = scratchFolder();
    const since = (days) => ({ since: new Date(TODAY - days * DAY_MS) });
    writeFileSync(
      join(dataDir, 'audit.jsonl'),
      asFile(foreignChain([{ ts: since(95).since.toISOString() }])),
    );
    const { index } = await startAudit({ ...(await scratchSettings(shared)), dataDir });
    const cut = { complete: false, note: expect.stringContaining('only in the log') };
    expect(await index.search({ limit: 5 })).toMatchObject({ entries: [], ...cut });
    expect(await index.stats(since(100))).toMatchObject(cut);
    expect(await index.search({ limit: 5, ...since(80) })).not.toHaveProperty('complete');
  });
});

it('says so when the index has lost early entries that are within its retention', async () => {
  const dataDir = scratchFolder();
  const daysAgo = (days) => new Date(TODAY - days * DAY_MS);
  const entries = [200, 10, 0].map((days) => ({ ts: daysAgo(days).toISOString() }));
  writeFileSync(join(dataDir, 'audit.jsonl'), asFile(foreignChain(entries)));
  const { index, recordSome } = await startAudit({ dataDir });
  const search = (days) => index.search({ limit: 5, since: daysAgo(days) });
  expect(await search(30)).not.toHaveProperty('complete');

  const { db } = await openStore({ dataDir, databaseUrl: undefined });
  await db.deleteFrom('audit_entries').where('id', '=', 1).execute();
  await recordSome(1);
  expect(await search(30)).toMatchObject({ complete: false });
  expect(await search(5)).not.toHaveProperty('complete');
});

it('believes a later date once it has lasted a week', async () => {
  const settings = await scratchSettings(false);
  await startOn(0, settings, 20);
  await startOn(100, settings);
  expect(await startOn(108, settings)).toEqual({ entries: 0, parts: 0 });
});

it('deletes a rotated file by its last entry, not its modification time', async () => {
  const dataDir = scratchFolder();
  const [, recent] = [40, 20].map((days, index) => {
    const path = join(dataDir, `audit-part00000${index + 1}.jsonl`);
    const ts = new Date(TODAY - days * DAY_MS).toISOString();
    writeFileSync(path, asFile(foreignChain([{ ts }])));
    return path;
  });
  utimesSync(recent!, 1, 1);
  const { index, path } = await startAudit({ dataDir, audit: { retentionDays: 30 } });
  await index.complete();
  expect(new LogFiles(path).parts()).toEqual([recent]);
});

describe('an index that is behind', () => {
  async function blocked(options = {}) {
    const audit = await startAudit(options);
    await audit.index.complete();
    const { db } = await openStore({ dataDir: audit.dataDir, databaseUrl: undefined });
    await db.schema.alterTable('audit_counts').renameTo('away').execute();
    const mend = () => db.schema.alterTable('away').renameTo('audit_counts').execute();
    return { ...audit, mend };
  }

  it('gives an error, not a short list, until it has caught up', async () => {
    const { index, recordSome, mend } = await blocked();
    await recordSome(3);
    const behind = { kind: 'unavailable', message: expect.stringContaining('index is behind') };
    await expect(index.search({ limit: 5 })).rejects.toMatchObject(behind);
    await expect(index.complete()).rejects.toMatchObject(behind);
    await mend();
    expect((await index.search({ limit: 5 })).entries).toHaveLength(3);
  });

  it('owns up to entries that it could not keep for a sink that cannot be read back', async () => {
    const { index, log, mend } = await blocked({ audit: { sink: 'stderr' } });
    const write = vi.spyOn(process.stderr, 'write').mockImplementation((...args: any[]) => {
      args.findLast((each) => typeof each === 'function')?.();
      return true;
    });
    await Promise.all(Array.from({ length: 20_005 }, () => log.record(event())));
    write.mockRestore();
    await mend();
    await index.complete();
    expect(await index.search({ limit: 5, tool: 'delete_wlan' })).toMatchObject({
      complete: false,
      note: expect.stringContaining('missing'),
    });
    const since = new Date(Date.now() + 1);
    expect(await index.search({ limit: 5, since })).not.toHaveProperty('complete');
  });
});
