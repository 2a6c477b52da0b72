import { range } from 'es-toolkit';
import { expect, it, onTestFinished } from 'vitest';
import { briefRollout } from '../../src/changes/rollouts/brief-rollout.js';
import { startTestServer } from '../../src/testing/index.js';
import { calls } from './set-calls.js';

const names = (count: number) => range(count).map((index) => `customer-${index}/default`);
const applied = (controller: string) => ({
  controller,
  state: 'applied',
  change_id: 'chg_0123456789abcdef',
});

it('shows a rollout to 50 sites whole', () => {
  const view = {
    controller: '*',
    sites: names(50).map(applied),
    plans: [{ controllers: names(50) }],
  };
  expect(briefRollout(view)).toEqual(view);
});

it('stays short when each of 500 sites has its own plan, and a result or an error', () => {
  const brief = briefRollout({
    controller: '*',
    plans: names(500).map((name) => ({ controllers: [name], summary: 'x'.repeat(120) })),
    sites: names(500).map((name, index) =>
      index < 250
        ? { ...applied(name), results: [{ code: '12345-67890' }] }
        : { ...applied(name), state: 'failed', error: 'x'.repeat(300) },
    ),
  }) as any;
  expect(JSON.stringify(brief).length).toBeLessThan(20_000);
  expect(brief).toMatchObject({
    site_count: 500,
    plans_left_out: 480,
    sites_by_state: { applied: 250, failed: 250 },
  });
  expect(brief.sites[0].controller).toBe('customer-250/default');
  expect(brief.sites.at(-1).results).toEqual([{ code: '12345-67890' }]);
  expect(brief.sites.length + brief.sites_left_out).toBe(500);
});

it('counts the sites of a large rollout, names the one that failed and pages the rest', async () => {
  const server = await startTestServer({ simulator: { sites: 52 }, env: { UNIFI_SITE: '*' } });
  onTestFinished(() => server.close());
  const request = {
    ...calls(['set_site_leds', { enabled: false }]),
    controllers: ['default/branch1', '*'],
  };
  const { body: preview } = await server.call('apply_changes', { ...request, dry_run: true });
  expect(preview).toMatchObject({ site_count: 52, plans: [{ controllers_left_out: 42 }] });

  server.simulator.faults.add({ write: true, status: 400 });
  const { body: stopped } = await server.call('apply_changes', request);
  const counted = {
    sites: [{ controller: 'default/branch1', state: 'failed' }],
    sites_by_state: { failed: 1, not_started: 51 },
    sites_left_out: 51,
    sites_note: expect.stringContaining('sites_offset: 0.'),
  };
  expect(stopped).toMatchObject(counted);
  const { change_id } = stopped;
  const show = async (args = {}) =>
    (await server.call('list_changes', { change_id, ...args })).body[0];
  expect(await show()).toMatchObject(counted);
  const { body: rows } = await server.call('list_changes');
  expect(rows.find((row) => row.change_id === change_id).controllers_left_out).toBe(42);

  const [first, last] = [await show({ sites_offset: 0 }), await show({ sites_offset: 50 })];
  expect([first.sites_note, last.sites_note]).toEqual([
    expect.stringContaining('sites_offset: 50.'),
    undefined,
  ]);
  expect(new Set([...first.sites, ...last.sites].map(({ controller }) => controller)).size).toBe(
    52,
  );

  const forPage = await fetch(`${server.url}/changes/${change_id}`, {
    headers: { authorization: `Bearer ${server.tokens.admin}`, 'x-mcp-unifi-audience': 'person' },
  });
  expect(JSON.stringify(await forPage.json()).match(/"not_started"/g)).toHaveLength(51);
});
