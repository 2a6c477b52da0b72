import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { matchConsoles } from '../../src/changes/identity/console-identity.js';
import { Journal } from '../../src/changes/journal/journal.js';
import { Store } from '../../src/store/store.js';
import { Vault } from '../../src/store/vault.js';
import { createDatabase, noPostgres, POSTGRES, type TestDatabase } from '../support/postgres.js';
import { useResetServer } from '../support/reset-server.js';
import { LOGIN_ONLY } from '../support/server.js';
import { writesTo } from '../support/whole-catalogue.js';
import { decide, forwardsNamed, newForward } from './forwards.js';
import { sharedFolder } from './shared-folder.js';

const HOLD_UPDATES = { MCP_UNIFI_APPROVAL_REQUIRED: 'network/update_port_forward' };
const undo = (server, { change_id }) => server.call('undo_change', { change_id });
const deleteOne = async (server, name = 'Game') => {
  await server.run('create_port_forward', newForward(name));
  return server.run('delete_port_forward', { forward_id: name });
};
const askToDisable = (server) =>
  server.run(
    'update_port_forward',
    { forward_id: 'NAS HTTPS', updates: { enabled: false } },
    { as: 'bot' },
  );

const reset = useResetServer();

async function twoOnOneFolder() {
  const first = await reset();
  return [first, await reset({ env: { MCP_UNIFI_DATA_DIR: first.dataDir } })];
}

describe.for([
  { title: 'SQLite', shared: false },
  { title: POSTGRES, shared: true },
])('two consoles of one name on $title', ({ shared }) => {
  let database: TestDatabase | undefined;
  const skip = shared && noPostgres;
  beforeAll(async () => void (database = shared && !skip ? await createDatabase() : undefined));
  afterAll(() => database?.drop());

  it("neither list nor apply each other's changes", { skip }, async () => {
    const start = sharedFolder({
      ...HOLD_UPDATES,
      MCP_UNIFI_DATABASE_URL: database?.url,
      MCP_UNIFI_SECRET_KEY: 'one key for both servers, long enough to pass',
    });
    const [home, office] = [await start(), await start()];
    const deleted = await deleteOne(home);
    const pending = await askToDisable(home);
    const { token } = (await home.call('delete_port_forward', { forward_id: 'Build SSH' })).body;

    expect(await office.run('list_changes')).toEqual([]);
    expect((await office.request('/approvals')).body).toEqual([]);
    const replies = [
      await office.call('list_changes', { change_id: deleted.change_id }),
      await undo(office, deleted),
      await decide(office, pending),
      await decide(office, pending, 'reject'),
      await office.call('confirm_destructive_action', { token }),
    ];
    expect(replies.map(({ status }) => status)).toEqual([404, 404, 404, 404, 404]);
    expect(writesTo(office)).toEqual([]);
    expect((await askToDisable(office)).change_id).not.toBe(pending.change_id);

    // The other server has spent none of them.
    expect((await askToDisable(home)).change_id).toBe(pending.change_id);
    expect((await undo(home, deleted)).body).toMatchObject({ undone: true });
    expect((await decide(home, pending)).ok).toBe(true);
    expect((await home.call('confirm_destructive_action', { token })).ok).toBe(true);
  });
});

describe("a change's console", () => {
  it.for([
    ['Protect', 'create_arm_profile', { name: 'Holiday' }, {}],
    [
      'Protect with a login',
      'set_camera_recording_mode',
      { camera_id: 'Driveway', mode: 'never' },
      LOGIN_ONLY,
    ],
    [
      'Access',
      'set_door_lock_rule',
      { door_id: 'Front Door', rule: 'keep_lock' },
      { MCP_UNIFI_ACCESS_WRITES: 'true' },
    ],
  ] as const)('is told apart in %s too', async ([, tool, args, env]) => {
    const start = sharedFolder(env);
    const home = await start({ simulator: { identity: 'home' } });
    const [moved, office] = [await start({ simulator: { identity: 'home' } }), await start()];
    const { change_id } = await home.run(tool, args);
    expect(await moved.run('list_changes')).toMatchObject([{ change_id }]);
    expect(await office.run('list_changes')).toEqual([]);
    expect((await undo(office, { change_id })).status).toBe(404);
  });

  it.for([10, 11] as const)('is the same at a new address, on Network %i', async (profile) => {
    const start = sharedFolder();
    const deleted = await deleteOne(await start({ simulator: { identity: 'home' } }));
    const moved = await start({ simulator: { identity: 'home', profile } });
    expect((await undo(moved, deleted)).body).toMatchObject({ undone: true });
    expect(forwardsNamed(moved, 'Game')).toHaveLength(1);
  });

  it('is another once the console at its address is replaced', async () => {
    const server = await reset();
    const deleted = await deleteOne(server);
    Object.assign(server.simulator.state.network.site, { id: '0123456789abcdef01234567' });
    expect((await undo(server, deleted)).status).toBe(404);
    expect(forwardsNamed(server, 'Game')).toEqual([]);
  });

  it('does not follow a changed UNIFI_SITE', async () => {
    const start = sharedFolder(HOLD_UPDATES);
    const simulator = { identity: 'home', sites: 2 };
    const pending = await askToDisable(await start({ simulator }));
    const branch = await start({ simulator, env: { UNIFI_SITE: 'branch1' } });
    expect(await branch.run('list_changes')).toEqual([]);
    expect((await decide(branch, pending)).status).toBe(404);
    expect(writesTo(branch)).toEqual([]);
  });

  it('keeps its own new ids', async () => {
    const [home, office] = await twoOnOneFolder();
    // Both consoles have this record under the same id.
    const forward_id = 'NAS HTTPS';
    const edit = await office.run('update_port_forward', {
      forward_id,
      updates: { fwd_port: '1' },
    });
    await undo(home, await home.run('delete_port_forward', { forward_id }));
    expect((await undo(office, edit)).body).toMatchObject({ undone: true });
  });

  it('need not answer for its history to be read', async () => {
    const start = sharedFolder();
    const first = await start();
    const { change_id } = await deleteOne(first);
    await first.simulator.faults.gone();
    const restarted = await start({ env: first.simulator.env });
    expect(await restarted.run('list_changes')).toMatchObject([{ change_id }, {}]);

    const stranger = await start();
    await stranger.simulator.faults.gone();
    expect(await stranger.run('list_changes')).toMatchObject({
      result: [],
      complete: false,
      note: expect.stringMatching(/until the console answers/),
    });
  });

  it('goes by the address where it shows no ids, and asks at another', async () => {
    const [home, other] = await twoOnOneFolder();
    home.simulator.faults.add({ path: '/self/sites', status: 404 });
    const deleted = await deleteOne(home);
    expect((await undo(other, deleted)).body.impact.confirm_because).toMatch(/cannot be matched/);
    expect((await undo(home, deleted)).body).toMatchObject({ undone: true });
  });

  it.for([{ status: 400 }, { status: 401 }, { status: 500 }, { html: true }])(
    'can be written to and undone at a new address though its ids answer %j',
    async (fault) => {
      const [home, moved] = await twoOnOneFolder();
      for (const each of [home, moved])
        each.simulator.faults.add({ path: '/self/sites', ...fault });
      await moved.run('undo_change', { change_id: (await deleteOne(home)).change_id });
      expect(forwardsNamed(moved, 'Game')).toHaveLength(1);
    },
  );

  it("does not show another console's changes once its ids are forbidden", async () => {
    const [home, office] = await twoOnOneFolder();
    const [deleted, own] = [await deleteOne(home), await deleteOne(office)];
    office.simulator.faults.add({ path: '/self/sites', status: 403 });
    expect((await undo(office, own)).body).toMatchObject({ undone: true });
    expect((await undo(office, deleted)).status).toBe(404);
  });

  it('is known by its former id after the move to UUIDs', () => {
    const at = (address, ids) => ({ app: 'network' as const, site: 'default', address, ids });
    const old = at('a', { uuid: [], object_id: ['5e23'], anonymous_id: [] });
    expect(matchConsoles(old, at('b', { uuid: ['u'], object_id: ['5e23'] }))).toBe('same');
    expect(matchConsoles(old, at('a', { uuid: ['u'], object_id: ['698a'] }))).toBe('different');
    expect(matchConsoles(old, at('b', { uuid: ['u'], object_id: [] }))).toBe('unsure');
    const anonymous = at('a', { uuid: [], object_id: ['5e23'], anonymous_id: ['x'] });
    const renewed = { uuid: ['u'], object_id: [], anonymous_id: ['y'] };
    expect(matchConsoles(anonymous, at('a', renewed))).toBe('unsure');
    expect(matchConsoles(anonymous, at('b', renewed))).toBe('different');
  });
});

describe('an entry without an identity', () => {
  const forget = (server, also = {}) =>
    server.app
      .get(Store)
      .db.updateTable('changes')
      .set({ identity: null, ...also })
      .execute();

  it('is undone with a token that says why', async () => {
    const server = await reset();
    const deleted = await deleteOne(server);
    await forget(server, { console: 'old.example (site default)' });
    const [row] = await server.run('list_changes');
    expect(row).toMatchObject({ made_on: 'old.example (site default)' });
    const { token, impact } = (await undo(server, deleted)).body;
    expect(impact.confirm_because).toMatch(/made on old\.example .* undone on 127\.0\.0\.1/);
    expect(forwardsNamed(server, 'Game')).toEqual([]);
    await server.run('confirm_destructive_action', { token });
    expect(forwardsNamed(server, 'Game')).toHaveLength(1);
  });

  it('says that it cannot be approved, and gives way to a new request', async () => {
    const server = await sharedFolder(HOLD_UPDATES)();
    const { change_id } = await askToDisable(server);
    const { intent, steps } = await server.app.get(Journal).plan(change_id);
    await forget(server, { sealed: server.app.get(Vault).seal({ intent, steps }) });
    const waiting = async () => (await server.request('/approvals')).body;
    expect(await waiting()).toMatchObject([{ note: expect.stringMatching(/Ask for it again/) }]);

    const again = await askToDisable(server);
    expect(await waiting()).toMatchObject([{ change_id: again.change_id }]);
    expect((await decide(server, again)).ok).toBe(true);
  });

  it.for(['127.0.0.1 (site branch1)', 'the simulator'])('is not from %s', async (label) => {
    const server = await reset();
    const deleted = await deleteOne(server);
    await forget(server, { console: label });
    expect(await server.run('list_changes')).toEqual([]);
    expect((await undo(server, deleted)).status).toBe(404);
  });

  it('is not from an address where another console has been seen', async () => {
    const start = sharedFolder();
    const [home, office] = [await start(), await start({ env: { UNIFI_HOST: 'localhost' } })];
    const deleted = await deleteOne(home);
    await forget(home);
    expect((await undo(office, deleted)).status).toBe(404);
    expect((await undo(home, deleted)).body).toMatchObject({ preview: true });
  });
});
