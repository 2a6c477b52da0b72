import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Feed } from '../../src/tools/timeline/read-feeds.js';
import { readPage } from '../../src/tools/timeline/timeline-page.js';

/** A source that gives no more than `most` events at a time, whatever it is asked for. */
const feedOf = (source: string, all: any[], most = Infinity): Feed => ({
  source,
  module: source,
  async read({ from, to, limit }) {
    const inside = all.filter(({ at }) => at >= from && at <= to).sort((a, b) => b.at - a.at);
    const events = inside.slice(0, Math.min(most, limit));
    return { events, more: events.length < inside.length };
  },
});

async function allPages(feeds: Feed[], to: number, maxRows = 50, wanted = (_row: any) => true) {
  const pages: any[] = [];
  for (let position: any = { from: 0, to, shown: 0 }; position; position = pages.at(-1).next) {
    const fixed = { maxBytes: Infinity, mayCall: () => true };
    const { signal } = new AbortController();
    pages.push(await readPage({ ...fixed, feeds, position, maxRows, wanted, signal }));
    expect(pages.length).toBeLessThan(200);
  }
  return pages;
}
const gapsOf = (pages) => pages.flatMap(({ readings }) => readings.flatMap(({ gaps }) => gaps));

it('counts each event once and in order, or names the gap', async () => {
  const event = fc.record({
    at: fc.nat(20).map((n) => n * 400_000),
    kind: fc.constantFrom('a', 'b'),
    text: fc.constantFrom('x', 'y'),
    series: fc.constantFrom(undefined, 'one', 'two'),
    continues: fc.boolean(),
  });
  const source = fc.tuple(
    fc.array(event, { maxLength: 30, size: 'max' }),
    fc.integer({ min: 4, max: 12 }),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(source, { maxLength: 3 }),
      fc.integer({ min: 1, max: 20 }),
      async (sources, maxRows) => {
        const feeds = sources.map(([events, most], n) => feedOf(`s${n}`, events, most));
        const pages = await allPages(feeds, 8_000_000, maxRows, ({ kind }) => kind === 'a');
        const rows = pages.flatMap((page) => page.rows);
        const times = rows.map(({ time }) => time);
        expect(times).toEqual(times.toSorted((a, b) => b.localeCompare(a)));
        if (gapsOf(pages).length > 0) return;
        expect(rows.reduce((sum, { count = 1 }) => sum + count, 0)).toBe(
          sources.flatMap(([events]) => events).filter(({ kind }) => kind === 'a').length,
        );
      },
    ),
    { seed: 18, numRuns: 150 },
  );
});

it('ends a fruitless search at the limit, names the source, and goes on from there', async () => {
  const events = Array.from({ length: 3000 }, (_, at) => ({ at, kind: 'a', text: `${at}` }));
  const pages = await allPages([feedOf('busy', events)], 3000, 50, ({ text }) => text === '7');
  expect(pages).toMatchObject([
    { rows: [], endedBy: [{ feed: { source: 'busy' } }] },
    { rows: [{ text: '7' }], endedBy: [] },
  ]);
});

it('names a source that never gets to the period, and events without a time', async () => {
  const late = { events: [{ at: 99, kind: 'a', text: 'x' }], more: true };
  const pages = await allPages(
    [
      { source: 'late', read: async () => late },
      { source: 'timeless', read: async () => ({ events: [{ at: NaN, kind: 'a', text: 'x' }] }) },
    ],
    50,
  );
  expect(gapsOf(pages)).toEqual([
    expect.stringContaining('before it reached'),
    expect.stringContaining('without a time'),
  ]);
});
