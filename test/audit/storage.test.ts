import { hash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { omit } from 'es-toolkit/object';
import fc from 'fast-check';
import { Kysely, Migrator } from 'kysely';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { entryOf, rowOf } from '../../src/audit/search/entry-row.js';
import { stretchesOf } from '../../src/audit/search/stretches.js';
import { DAY_MS, HOUR_MS } from '../../src/common/time/duration.js';
import { MIGRATIONS } from '../../src/store/migrations/index.js';
import { openPostgres } from '../../src/store/postgres/backend.js';
import { openSqlite } from '../../src/store/sqlite/backend.js';
import { DATABASES, openStore, scratchSettings } from '../store/fixtures.js';
import { asFile, entriesOf, event, foreignChain, linesOf, startAudit } from './fixtures.js';

afterEach(() => void vi.useRealTimers());

const RELEASED_LOG = 'test/fixtures/data-folders/0006-new-secrets/data/audit-part000003.jsonl';

it('gives back every entry as it was, whatever its form', () => {
  const [usual] = entriesOf(RELEASED_LOG);
  const odd = fc.oneof(fc.jsonValue(), fc.constantFrom('', 'AB'.repeat(32), 'a'.repeat(63), '\0'));
  const names = fc.constantFrom(...Object.keys(usual).filter((name) => !/^(ts|tool)$/.test(name)));
  const property = fc.property(
    fc.dictionary(names, odd, { maxKeys: 3 }),
    names,
    fc.boolean(),
    (edits, name, drops) => {
      const entry = JSON.parse(
        JSON.stringify({ ...usual, ...edits, ...(drops && { [name]: undefined }) }),
      );
      expect(entryOf(rowOf(entry)!)).toEqual(entry);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

describe.each(DATABASES)('the index on $title', ({ shared, skip }) => {
  beforeEach((context) => context.skip(skip));

  async function indexOf(entries: object[]) {
    const settings = await scratchSettings(shared);
    mkdirSync(settings.dataDir, { recursive: true });
    writeFileSync(join(settings.dataDir, 'audit.jsonl'), asFile(foreignChain(entries)));
    return { ...(await startAudit(settings)), settings };
  }

  /** A store as it was released, whose index holds `lines` and has read the log `logged`. */
  async function inFirstFormat(lines: string[], logged?: string) {
    const settings = await scratchSettings(shared);
    mkdirSync(settings.dataDir, { recursive: true });
    const backend = shared
      ? await openPostgres(settings.databaseUrl!)
      : openSqlite(settings.dataDir);
    const db = new Kysely<any>({ dialect: backend.dialect });
    const provider = { getMigrations: async () => MIGRATIONS };
    await new Migrator({ db, provider }).migrateTo('0006-new-secrets');
    const ts = new Date().toISOString();
    const row = { ts, client: '', tool: '', controller: '', outcome: 'success' };
    await db
      .insertInto('audit_entries')
      .values(lines.map((line) => ({ ...row, line })))
      .execute();
    if (logged !== undefined) {
      writeFileSync(join(settings.dataDir, 'audit.jsonl'), asFile([logged]));
      writeFileSync(join(settings.dataDir, 'replica-id'), 'one', { mode: 0o600 });
      const chain = `${shared ? 'one:' : ''}audit.jsonl`;
      const position = { file_offset: logged.length + 1, line_digest: hash('sha256', logged) };
      await db
        .insertInto('audit_chains')
        .values({ chain, ...position })
        .execute();
    }
    await Promise.all([backend.close?.(), db.destroy()]);
    return settings;
  }

  it('reads from the log what the first format left out of a long entry', async () => {
    const args = { dry_run: true, name: 'Annex', backup: 'x'.repeat(20_000) };
    const [logged] = foreignChain([{ args }]);
    const abridged = { ...JSON.parse(logged!), args: {}, result: null, abridged: true };
    const { index } = await startAudit(await inFirstFormat([JSON.stringify(abridged)], logged));
    for (const search of [undefined, 'annex']) {
      const { entries } = await index.search({ limit: 9, search });
      expect(entries).toMatchObject([{ status: 'dry_run', abridged: true }]);
    }
  });

  it('takes over every entry of the first format, also those that no log has', async () => {
    const ts = new Date().toISOString();
    const lines = [
      ...linesOf(RELEASED_LOG).map((line) => line.replace(/"ts": ".*"/, `"ts": "${ts}"`)),
      ...foreignChain(Array.from({ length: 1_100 }, (_, n) => ({ n, ts }))),
    ];
    const settings = await inFirstFormat(lines);

    const replicas = [await startAudit(settings), ...(shared ? [await startAudit(settings)] : [])];
    await Promise.all(replicas.map(({ index }) => index.complete()));
    const { index } = replicas[0]!;
    const { entries } = await index.search({ limit: 2_000 });
    const asLogged = entries.map((entry) => omit(entry, ['id', 'outcome', 'status', 'summary']));
    expect(new Set(asLogged.map((entry) => JSON.stringify(entry)))).toEqual(
      new Set(lines.map((line) => JSON.stringify(JSON.parse(line)))),
    );
    expect((await index.stats({})).totals.success).toBe(lines.length);
    expect((await index.search({ limit: 9, search: 'harbour' })).entries).toHaveLength(1);
  });

  it.each([['audit_entries'], ['audit_entries', 'audit_counts']])(
    'is rebuilt from the log and its rotated parts after emptying %s %s',
    async (...tables) => {
      const settings = await scratchSettings(shared);
      mkdirSync(settings.dataDir, { recursive: true });
      const audit = await startAudit({ ...settings, audit: { rotateBytes: 2000 } });
      await audit.recordSome(12);
      await audit.index.complete();
      const { db } = await openStore(settings);
      for (const table of tables) await db.deleteFrom(table as any).execute();
      await audit.recordSome(1);
      const { entries, complete } = await audit.index.search({ limit: 50 });
      expect([entries.length, complete]).toEqual([13, undefined]);
      expect((await audit.index.stats({})).totals.success).toBe(13);
      expect(await audit.verdict()).toMatchObject({ status: 'intact' });
    },
  );

  it('is read in stretches that leave nothing out, however many entries share a time', async () => {
    const now = Date.now();
    const times = Array.from({ length: 40 }, (_, n) => now - Math.floor(Math.sqrt(n)));
    const { index, settings } = await indexOf(times.map((at) => ({ ts: new Date(at).toJSON() })));
    await index.complete();
    const { db } = await openStore(settings);
    const sizes: number[] = [];
    for await (const stretch of stretchesOf(db, {}, 4)) {
      sizes.push(
        (await db.selectFrom('audit_entries').select('id').where(stretch).execute()).length,
      );
    }
    expect(sizes).toEqual([9, 7, 9, 11, 4]);
  });

  it('searches without regard to case, accents or the spelling of a MAC', async () => {
    const { index, log } = await indexOf([]);
    await log.record(event({ args: { name: 'Büro 100%', mac: 'aa:bb:cc:00:11:22' } }));
    await log.record(event({ args: { name: 'Burg 1000' } }));
    const count = async (search) => (await index.search({ limit: 5, search })).entries.length;
    const searches = [
      'BÜRO',
      ' buro  ADMIN',
      '100%',
      'AA-BB-CC-00-11-22',
      'bur',
      'b_r',
      'name',
      'list_clients',
    ];
    expect(await Promise.all(searches.map(count))).toEqual([1, 1, 1, 1, 2, 0, 0, 2]);
  });

  it.each([
    ['Europe/Berlin', '2027-03-27T23:00Z', 23],
    ['America/New_York', '2027-11-07T04:00Z', 25],
    ['Asia/Kathmandu', '2027-03-27T18:15Z', 24],
    ['Australia/Lord_Howe', '2027-04-03T13:00Z', 24.5],
    ['America/Santiago', '2027-09-05T04:00Z', 23],
  ])('counts the days of %s', async (zone, midnight, hours) => {
    const start = Date.parse(midnight);
    const end = start + hours * HOUR_MS;
    const times = [start - 1, start, end - 1, end].map((at) => ({ ts: new Date(at).toJSON() }));
    vi.useFakeTimers({ toFake: ['Date'], now: end });
    const { index } = await indexOf(times);
    for (const search of [undefined, 'x']) {
      const range = { since: new Date(start - 1), until: new Date(end + 1) };
      const { buckets, until } = await index.stats({ ...range, bucket: 'day', zone, search });
      expect(buckets.map(({ success }) => success)).toEqual([1, 2, 1]);
      expect([buckets[1]!.start, buckets[2]!.start, until].map(Date.parse)).toEqual([
        start,
        end,
        end + DAY_MS,
      ]);
    }
  });
});

describe('a quick verdict on a large log', () => {
  async function large() {
    const audit = await startAudit();
    for (let n = 0; n < 6; n += 1) await audit.log.record(event({ args: { a: 'x'.repeat(1e6) } }));
    vi.useFakeTimers({ toFake: ['Date'] });
    const first = await audit.verdict({ quick: true });
    vi.advanceTimersByTime(1_000);
    const edit = (to) =>
      writeFileSync(audit.path, readFileSync(audit.path, 'utf8').replace('admin', to));
    return { ...audit, first, edit, quick: () => audit.verdict({ quick: true }) };
  }

  it.each([
    ['other', 0],
    ['someone else', 1],
  ])('shows at once an edit to "%s", %i entries later', async (to, entries) => {
    const { edit, recordSome, quick } = await large();
    edit(to);
    await recordSome(entries);
    expect(await quick()).toMatchObject({ status: 'broken' });
  });

  it('reads only new lines, keeps the age of the rest, and reads all again when due', async () => {
    const { edit, recordSome, quick, first } = await large();
    edit('other');
    await recordSome(1);
    const assumed = { checked_at: first.checked_at, report: { ok: true, chained_records: 7 } };
    expect([await quick(), await quick()]).toMatchObject([assumed, assumed]);
    vi.advanceTimersByTime(6_000);
    expect(await quick()).toMatchObject({ status: 'broken' });
  });

  it('does not stand in for a full one', async () => {
    const { edit, recordSome, quick, verdict } = await large();
    edit('other');
    await recordSome(1);
    await quick();
    expect(await verdict()).toMatchObject({ status: 'broken' });
  });
});
