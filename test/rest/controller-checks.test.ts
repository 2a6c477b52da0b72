import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { ControllerChecks } from '../../src/rest/controller-checks.js';

const NAMES = Array.from({ length: 500 }, (_, index) => `site-${index}`);

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function checksOf(state: (name: string) => object | Promise<object> = () => ({})) {
  const asked: string[] = [];
  const checks = new ControllerChecks(async (name) => {
    asked.push(name);
    return { name, reachable: true, ...(await state(name)) };
  });
  return { checks, asked };
}

it('checks 500 controllers once, then 25 for each refresh, and comes round to all', async () => {
  const { checks, asked } = checksOf();
  await Promise.all([checks.latest(NAMES), checks.latest(NAMES)]);
  await checks.latest(NAMES);
  expect(asked.splice(0)).toEqual(NAMES);

  vi.advanceTimersByTime(10_000);
  for (let refresh = 0; refresh < 20; refresh++) {
    vi.advanceTimersByTime(10_000);
    await checks.latest(NAMES);
    expect(asked).toHaveLength(25 * (refresh + 1));
  }
  expect(new Set(asked).size).toBe(500);
});

it('checks a controller with a problem sooner, and all of them after a long pause', async () => {
  const { checks, asked } = checksOf((name) => (name === 'site-400' ? { error: 'Away.' } : {}));
  await checks.latest(NAMES);
  asked.length = 0;
  vi.advanceTimersByTime(20_000);
  await checks.latest(NAMES);
  expect(asked.splice(0)[0]).toBe('site-400');
  vi.advanceTimersByTime(3_600_000);
  await checks.latest(NAMES);
  expect(asked).toHaveLength(500);
});

it('answers without a console that hangs, and does not call it reachable', async () => {
  const { checks } = checksOf((name) => (name === 'hung' ? new Promise(() => {}) : {}));
  const reply = checks.latest(['hung', 'fine']);
  await vi.advanceTimersByTimeAsync(2_000);
  expect(await reply).toEqual([
    { name: 'hung' },
    { name: 'fine', reachable: true, checked_at: expect.any(String) },
  ]);
});

it('tells a caller of its own controllers only, and nothing of an internal error', async () => {
  const { checks } = checksOf(() => Promise.reject(new Error('/var/lib/secret')));
  await checks.latest(['ours', 'theirs']);
  expect(await checks.latest(['ours'])).toMatchObject([
    { name: 'ours', reachable: false, error: 'The check failed inside this server.' },
  ]);
});
