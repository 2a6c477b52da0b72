import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { fanOut } from '../../src/tools/run/fan-out.js';
import { useServer } from '../support/server.js';
import { consoleRequests, namesOf, rediscover } from './support.js';

describe('a fleet of 500 consoles, 20 of them offline', () => {
  const server = useServer({
    env: { MCP_UNIFI_MODULES_ENABLED: 'network' },
    cloud: { consoles: 500, offline: 20 },
    tokens: {
      seven: 'network@customer-7',
      some: 'network@customer-1|network@customer-2|network@customer-499',
    },
  });

  it('is listed over several pages, and says what is down without a call to a console', async () => {
    expect(await namesOf(server)).toHaveLength(500);
    const down = await server.run('list_fleet_sites', { problems_only: true });
    expect([down.sites, down.result.length]).toEqual([{ ok: 480, offline: 20 }, 20]);
    expect((await server.request('/health')).body.controllers).toBe(1);
    expect(consoleRequests(server)).toEqual([]);
  });

  it('issues no token for a console that is not listed', async () => {
    await rediscover(server);
    const refused = await server.request('/tokens', {
      body: { name: 'new', scope: 'network@nobody' },
    });
    expect(refused.body.error).toMatch(/unknown controller. list_controllers gives/);
  });

  it('names the offline consoles in a read across all, and does not wait for them', async () => {
    const { result, failed } = await server.run('list_wlans', { controller: '*' }, { as: 'some' });
    expect(new Set(result.map(({ controller }) => controller)).size).toBe(2);
    expect(failed).toEqual([
      { controller: 'customer-499/default', error: expect.stringMatching(/no contact/) },
    ]);
    const { gaps } = await server.run('get_timeline', {}, { as: 'some' });
    expect(JSON.stringify(gaps)).toContain('customer-499/default');
    const { id } = server.cloud.consoles[498]!;
    expect(consoleRequests(server).filter(({ path }) => path.includes(id))).toEqual([]);
  });

  it('refuses a rollout to all at once while one is offline, unless that one is excepted', async () => {
    const changes = [{ tool: 'set_site_leds', arguments: { enabled: false } }];
    const plan = async (...controllers: string[]) =>
      (await server.call('apply_changes', { changes, controllers, dry_run: true }, { as: 'some' }))
        .body;
    expect((await plan('*')).offline).toEqual(['customer-499/default']);
    expect(await plan('*', '!customer-499')).toMatchObject({
      plans: [{ controllers: ['customer-1/default', 'customer-2/default'] }],
      left_out: ['customer-499/default'],
    });
  });

  it("tells one customer's token nothing of another", async () => {
    const as = 'seven';
    const replies = await Promise.all([
      ...['/status', '/status/controllers', '/tools', '/openapi.json'].map((path) =>
        server.request(path, { as }),
      ),
      server.call('list_controllers', {}, { as }),
      server.call('list_wlans', {}, { as }),
      server.call('list_wlans', { controller: '*' }, { as }),
      server.call('list_changes', {}, { as }),
    ]);
    expect(replies.filter(({ ok }) => !ok)).toEqual([]);
    expect(JSON.stringify(replies)).not.toMatch(/customer[- ](?!7\b)\d/i);
    const ask = async (controller: string) =>
      JSON.stringify(await server.call('list_wlans', { controller }, { as })).replace(
        controller,
        '',
      );
    for (const real of ['customer-8/default', 'customer-499', 'Customer 70'])
      expect(await ask(real)).toBe(await ask('nobody'));
  });
});

it('a read across controllers returns by its deadline, with those that answered', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const names = Array.from({ length: 500 }, (_, index) => `c${index}/default`);
  const ask = vi.fn((name: string) =>
    names.indexOf(name) < 200
      ? Promise.resolve({ result: [{ id: 1 }], total: null })
      : new Promise(() => {}),
  );
  const reply = fanOut({ rows: ['id'] } as any, names, [], ask);
  await vi.advanceTimersByTimeAsync(45_000);
  const { result, failed, also_failed, partial_on, controllers } = (await reply) as any;
  expect([result.length, failed.length, also_failed.length]).toEqual([200, 50, 250]);
  expect([partial_on.length, controllers]).toEqual([200, undefined]);
  // Those that were still waiting for their turn are not asked after the call has returned.
  expect(ask).toHaveBeenCalledTimes(264);
});
