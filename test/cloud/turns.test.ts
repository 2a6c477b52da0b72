import fc from 'fast-check';
import { expect, it } from 'vitest';
import { planTurns, SHARES, UNUSED, type Usage } from '../../src/unifi/cloud/turns.js';

const priority = fc.constantFrom('change', 'caller', 'background' as const);
const many = (count: number, request: object): any[] =>
  Array.from({ length: count }, () => ({ latest: Infinity, ...request }));

it('never lets more than 100 requests go in any minute, whatever arrives when', () => {
  const burst = fc.record({ afterMs: fc.nat(70_000), count: fc.nat(120), priority });
  fc.assert(
    fc.property(fc.array(burst, { maxLength: 12 }), (bursts) => {
      let [now, usage, waiting] = [1e6, UNUSED, [] as any[]];
      const sent: number[] = [];
      for (const { afterMs, count, ...request } of bursts) {
        now += afterMs;
        const plan = planTurns(usage, [...waiting, ...many(count, request)], now);
        waiting = [...plan.turns].filter(([, turn]) => turn > now).map(([each]) => each);
        sent.push(...Array(plan.turns.size - waiting.length).fill(now));
        usage = plan.usage;
        expect(sent.filter((at) => at > now - 60_000).length).toBeLessThanOrEqual(100);
      }
    }),
    { seed: 19, numRuns: 60 },
  );
});

it('gives the next free place to a change, then to a caller, then to background work', () => {
  const usage: Usage = {
    sent: Array.from({ length: SHARES.change }, (_, index) => index * 100),
    pausedUntil: 0,
  };
  const waiting = ['background', 'caller', 'change'].flatMap((each) => many(1, { priority: each }));
  const { turns } = planTurns(usage, waiting, 10_000);
  const [background, caller, change] = waiting.map((each) => turns.get(each)!);
  expect(change).toBe(61_000);
  expect(caller).toBeGreaterThan(change!);
  expect(background).toBeGreaterThan(caller!);
});

it('keeps no place for a request that gives up', () => {
  const usage = { sent: Array(SHARES.caller).fill(0), pausedUntil: 0 };
  const [patient] = many(1, { priority: 'caller' });
  const { turns } = planTurns(usage, [...many(200, { priority: 'caller', latest: 5 }), patient], 1);
  expect(turns.get(patient)).toBe(61_000);
});

it('does not wait for times that a clock which runs ahead has stored', () => {
  const usage = { sent: Array(SHARES.caller).fill(9e9), pausedUntil: 0 };
  const plan = planTurns(usage, many(1, { priority: 'caller' }), 0);
  expect([...plan.turns.values()]).toEqual([61_000]);
});
