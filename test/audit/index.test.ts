import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeEach, describe, expect, it } from 'vitest';
import { parseRecordTime } from '../../src/common/time/typed-time.js';
import { DATABASES, scratchDatabase, scratchFolder } from '../store/fixtures.js';
import { noPostgres, POSTGRES } from '../support/postgres.js';
import { asFile, event, foreignChain, startAudit } from './fixtures.js';

const HOUR = 3_600_000;
const start = Math.floor(Date.now() / HOUR) * HOUR - 6 * HOUR;
const at = (minutes: number) => new Date(start + minutes * 60_000);

/** Three entries share each time, so that a page can end among them. */
const history = Array.from({ length: 90 }, (_, n) => ({
  n,
  ts: at(Math.floor(n / 3) * 10).toISOString(),
  client_id: [null, 'n8n', 'admin'][n % 3],
  tool: `tool_${n % 4}`,
  controller: n < 45 ? 'home' : 'branch',
  success: n % 5 > 1,
  denied_by: n % 5 === 0 ? 'scope' : null,
}));
const outcomeOf = ({ n }: { n: number }) => ['refused', 'error'][n % 5] ?? 'success';

describe.each(DATABASES)('the audit index on $title', ({ shared, skip }) => {
  beforeEach((context) => context.skip(skip));

  async function indexOf(entries: object[]) {
    const dataDir = scratchFolder();
    writeFileSync(join(dataDir, 'audit.jsonl'), asFile(foreignChain(entries)));
    const databaseUrl = shared ? (await scratchDatabase()).url : undefined;
    return { ...(await startAudit({ dataDir, databaseUrl })), databaseUrl };
  }

  it('names what each filter can match, the most frequent first', async () => {
    const { index } = await indexOf(history.slice(2, 60));
    expect(await index.names()).toEqual({
      client: ['admin', 'n8n'],
      tool: ['tool_2', 'tool_3', 'tool_0', 'tool_1'],
      controller: ['home', 'branch'],
    });
  });

  it('finds a set by the tool of one of its calls', async () => {
    const set = (tools: string[]) => ({ ...history[2], tool: 'apply_changes', tools });
    const { index } = await indexOf([set(['tool_1', 'tool_2']), set(['toolx2', 'tool_22'])]);
    const { entries } = await index.search({ tool: 'tool_2', limit: 10 });
    expect(entries).toMatchObject([{ tools: ['tool_1', 'tool_2'] }]);
  });

  it('pages through exactly what a filter selects, newest first', async () => {
    const { index } = await indexOf(history);
    const filters = fc.record(
      {
        client: fc.constantFrom('', 'n8n', "' or 1=1 --\0"),
        tool: fc.constantFrom('tool_0', 'tool_3'),
        controller: fc.constantFrom('home', 'branch'),
        outcome: fc.constantFrom('success', 'error', 'refused'),
        since: fc.constantFrom(at(50)),
        until: fc.constantFrom(at(200)),
      },
      { requiredKeys: [] },
    );
    const property = fc.asyncProperty(filters, async (filter) => {
      const expected = history.filter(
        (entry) =>
          (filter.client ?? entry.client_id ?? '') === (entry.client_id ?? '') &&
          (filter.tool ?? entry.tool) === entry.tool &&
          (filter.controller ?? entry.controller) === entry.controller &&
          (filter.outcome ?? outcomeOf(entry)) === outcomeOf(entry) &&
          new Date(entry.ts) >= (filter.since ?? at(0)) &&
          new Date(entry.ts) < (filter.until ?? at(999)),
      );
      const found: unknown[] = [];
      let cursor: string | undefined;
      do {
        const page = await index.search({ ...filter, limit: 4, cursor });
        found.push(...page.entries.map(({ n }) => n));
        cursor = page.next_cursor ?? undefined;
      } while (cursor);
      expect(found).toEqual(expected.map(({ n }) => n).reverse());
      const { totals } = await index.stats({ ...filter, bucket: 'minute' });
      expect(totals.success + totals.error + totals.refused).toBe(expected.length);
    });
    await fc.assert(property, { seed: 1, numRuns: 40, examples: [[{}]] });
  });

  it('counts outcomes per bucket, empty ones included', async () => {
    const { index } = await indexOf(history);
    const stats = await index.stats({ since: at(-30), until: at(290) });
    expect(stats).toMatchObject({
      bucket: 'hour',
      totals: { success: 54, error: 18, refused: 18 },
    });
    expect(stats.buckets.slice(0, 2)).toEqual([
      { start: at(-60).toISOString(), success: 0, error: 0, refused: 0 },
      { start: at(0).toISOString(), success: 10, error: 4, refused: 4 },
    ]);
    await expect(index.stats({ since: at(-9000), bucket: 'minute' })).rejects.toThrow(/limit/);
    await expect(index.search({ limit: 1, cursor: 'x' })).rejects.toThrow(/next_cursor/);
  });

  it('takes odd names, and abridges large entries', async () => {
    const { index, log } = await indexOf([]);
    await log.record(event({ tool: `a\0${'😀'.repeat(5000)}`, args: { a: 'x'.repeat(50_000) } }));
    const { entries } = await index.search({ limit: 5 });
    expect(entries).toMatchObject([{ abridged: true, args: {}, outcome: 'success' }]);
  });

  it('forgets entries past its retention', async () => {
    const old = { ts: at(-10 * 24 * 60).toISOString(), tool: 'old' };
    const first = await indexOf([old, { tool: 'new' }]);
    expect((await first.index.search({ limit: 5 })).entries).toHaveLength(2);
    await first.close();

    const { index } = await startAudit({ ...first, audit: { indexRetentionDays: 5 } });
    expect((await index.search({ limit: 5 })).entries).toMatchObject([{ tool: 'new' }]);
    expect((await index.stats({ since: at(-20 * 24 * 60) })).totals.success).toBe(1);
  });

  it('indexes nothing twice after the data folder is moved', async () => {
    const first = await indexOf(history);
    await first.close();
    const dataDir = scratchFolder();
    cpSync(first.dataDir, dataDir, { recursive: true });
    const { index, verdict } = await startAudit({ dataDir, databaseUrl: first.databaseUrl });
    expect((await index.search({ limit: 500 })).entries).toHaveLength(90);
    expect(await verdict()).toMatchObject({ status: 'intact', report: { end_checked: true } });
  });
});

describe.skipIf(noPostgres)(`replicas on ${POSTGRES}`, () => {
  it('keep a chain each and share the index, which catches up after an outage', async () => {
    const database = await scratchDatabase();
    const a = await startAudit({ databaseUrl: database.url });
    const b = await startAudit({ databaseUrl: database.url });
    await a.recordSome(2);
    await database.goAway();
    await b.recordSome(3);
    await expect(b.index.stats({})).rejects.toMatchObject({ kind: 'unavailable' });
    await database.comeBack();

    const calls = async () => (await a.index.stats({})).totals.success;
    await expect.poll(calls, { timeout: 30_000 }).toBe(5);
    expect(await a.verdict()).toMatchObject({ status: 'intact', report: { chained_records: 2 } });
    expect(await b.verdict()).toMatchObject({ status: 'intact', report: { chained_records: 3 } });
  });
});

describe('a time in a filter', () => {
  it.each([
    ['2027-01-31', '2027-01-31T00:00:00.000Z'],
    [' 2027-01-31 09:00z', '2027-01-31T09:00:00.000Z'],
    ['2027-01-31T09:00:00 02:00', '2027-01-31T07:00:00.000Z'],
    ['2027-01-31T09:00:00.123456-0100', '2027-01-31T10:00:00.123Z'],
  ])('may be %s', async (text, time) => {
    expect((await parseRecordTime('since', text)).toISOString()).toBe(time);
  });

  it.each(['01/02/2027', '2027-02-30', '2027-01-31T09:00', '2027-01-31T25:00Z', '07:00', '5', ''])(
    'may not be "%s"',
    (text) => expect(parseRecordTime('since', text)).rejects.toThrow(/'since' must be/),
  );
});
