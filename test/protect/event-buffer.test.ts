import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseInternal } from '../../src/modules/protect/events/socket-messages.js';
import { EventBuffer } from '../../src/unifi/event-buffer.js';

const SEEDED = { seed: 4, numRuns: 40 };

it('holds every event of the time that it claims to cover, however many came and went', () => {
  const step = fc.oneof(fc.constantFrom('drop', 'connect'), fc.integer({ min: 1, max: 300 }));
  fc.assert(
    fc.property(fc.array(step, { maxLength: 400, size: 'max' }), (steps) => {
      const buffer = new EventBuffer();
      const happened: number[] = [];
      let now = 0;
      let open = false;
      for (const next of steps) {
        now += 10;
        if (next === 'drop') buffer.disconnected(now);
        if (next === 'connect') buffer.connected(now);
        if (typeof next === 'string') open = next === 'connect';
        for (let count = 0; typeof next === 'number' && count < next; count++) {
          happened.push(++now);
          if (open) buffer.merge({ id: String(now), at: now, fields: { at: now } });
        }
      }
      const { from, gaps } = buffer.coverage(0, ++now);
      const spans = gaps.map((gap) => [Date.parse(gap.from), Date.parse(gap.to)] as const);
      const held = new Set(buffer.since(0, () => true).map(({ at }) => at));
      const claimed = happened.filter(
        (at) => at >= Date.parse(from) && !spans.some(([start, end]) => at >= start && at <= end),
      );
      expect(claimed.filter((at) => !held.has(at))).toEqual([]);
      expect(held.size).toBeLessThanOrEqual(1000);
    }),
    SEEDED,
  );
});

it('passes over an update to an event whose beginning it never heard', () => {
  const buffer = new EventBuffer();
  buffer.merge({ id: 'late', fields: { end: 5 } });
  expect(buffer.since(0, () => true)).toEqual([]);
});

function packet(zipped: boolean, ...frames: object[]) {
  return Buffer.concat(
    frames.flatMap((content, index) => {
      const json = Buffer.from(JSON.stringify(content));
      const payload = zipped ? deflateSync(json) : json;
      const header = Buffer.of(index + 1, 1, Number(zipped), 0, 0, 0, 0, 0);
      header.writeUInt32BE(payload.length, 4);
      return [header, payload];
    }),
  );
}

const ADDED = { action: 'add', modelKey: 'event', id: 'e1' };

it('reads any event from a packet, compressed or not', () => {
  fc.assert(
    fc.property(fc.boolean(), fc.nat(), fc.string({ unit: 'grapheme' }), (zipped, start, type) => {
      expect(parseInternal(packet(zipped, ADDED, { start, type }))).toEqual([
        { id: 'e1', at: start, fields: { id: 'e1', start, type } },
      ]);
    }),
    SEEDED,
  );
});

it('refuses a frame that inflates past the limit', () => {
  expect(() => parseInternal(packet(true, ADDED, { type: 'x'.repeat(5_000_000) }))).toThrow(
    RangeError,
  );
});
