import { describe, expect, it, onTestFinished } from 'vitest';
import { recordsOf, STANDARD, statesOf, writesOf } from '../changes/rollout-helpers.js';
import { eventually } from '../support/eventually.js';
import { createDatabase, noPostgres, POSTGRES } from '../support/postgres.js';
import { Installation, inTime, simulate } from './installation.js';

const env = {
  UNIFI_SITE: '*',
  MCP_UNIFI_MODULES_ENABLED: 'network',
  MCP_UNIFI_SECRET_KEY: 'k'.repeat(64),
};

/** One kill finds three sites at work: with nothing, a half and all of their change landed. */
async function killMidway(databaseUrl?: string) {
  const simulator = await simulate({ sites: ['none', 'half', 'all', 'quick'] });
  const shared = {
    ...simulator.env,
    ...env,
    ...(databaseUrl && { MCP_UNIFI_DATABASE_URL: databaseUrl }),
  };
  const first = new Installation(shared);
  const server = await first.serve();
  const at = (site: string) => ({ write: true, path: `/s/${site}/`, times: 1 });
  simulator.faults.add({ ...at('none'), hang: true });
  simulator.faults.add({ ...at('half'), until: server.ended });
  simulator.faults.add({ ...at('all'), skip: 1, until: server.ended });
  const posts = (site: string) =>
    writesOf(simulator).filter(
      ({ method, path }) => method === 'POST' && path.includes(`/s/${site}/`),
    ).length;
  const sites = ['default', 'none', 'half', 'all', 'quick'];

  const controllers = sites.map((site) => `default/${site}`);
  server.call('apply_changes', { ...STANDARD, controllers }).catch(() => {});
  await eventually(() => expect(sites.map(posts)).toEqual([2, 1, 1, 2, 2]));
  const replica = databaseUrl ? await new Installation(shared).serve() : undefined;
  server.child.kill('SIGKILL');
  await server.ended;

  const next = replica ?? (await first.serve());
  const { change_id } = await inTime(async () => {
    const rows = (await next.call('list_changes')).body;
    const rollout = rows.find((row) => row.controllers);
    expect(rollout).toMatchObject({ status: 'applied' });
    return rollout;
  });
  const [entry] = (await next.call('list_changes', { change_id })).body;
  expect(statesOf(entry)).toEqual(sites.map(() => 'applied'));
  expect(recordsOf(simulator)).toEqual([2, 2, 2, 2, 2]);
  // Only the write that never arrived, and the one that was reversed, are sent again.
  expect(sites.map(posts)).toEqual([2, 3, 3, 2, 2]);
  expect((await next.call('undo_change', { change_id })).body).toMatchObject({ undone: true });
  return recordsOf(simulator);
}

it('carries a rollout on after a kill', { timeout: 120_000 }, async () => {
  expect(await killMidway()).toEqual([0, 0, 0, 0, 0]);
});

it('carries an upgrade and an undo on after a kill', { timeout: 120_000 }, async () => {
  const simulator = await simulate({ sites: ['north'] });
  const installation = new Installation({ ...simulator.env, ...env });
  const server = await installation.serve();
  const rollout = await server.call('apply_changes', { ...STANDARD, controllers: ['*'] });
  const gateway = simulator.state.network.site
    .rows('device')
    .find(({ name }) => name === 'Gateway');
  Object.assign(gateway!, { upgradable: true, upgrade_to_firmware: '9.9.9' });
  for (const path of ['devmgr', '/s/north/'])
    simulator.faults.add({ write: true, path, times: 1, until: server.ended });
  const { token } = (await server.call('upgrade_devices', { controller: 'default/default' })).body;
  server.call('confirm_destructive_action', { token }).catch(() => {});
  server.call('undo_change', { change_id: rollout.body.change_id }).catch(() => {});
  await eventually(() => expect(writesOf(simulator)).toHaveLength(6));
  server.child.kill('SIGKILL');
  await server.ended;

  const next = await installation.serve();
  await inTime(async () => {
    const { body } = await next.call('list_changes');
    expect(body.map(({ status }) => status)).toEqual(['applied', 'applied', 'undone']);
  });
  expect(recordsOf(simulator)).toEqual([0, 0]);
  // Four records made and deleted, and one command for each of two devices.
  expect(writesOf(simulator)).toHaveLength(10);
});

describe.skipIf(noPostgres)(`two replicas on ${POSTGRES}`, () => {
  it('hand a rollout over when one is killed', { timeout: 120_000 }, async () => {
    const database = await createDatabase();
    onTestFinished(() => database.drop());
    expect(await killMidway(database.url)).toEqual([0, 0, 0, 0, 0]);
  });
});
