import { chunk } from 'es-toolkit/array';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Store } from '../../src/store/store.js';
import { Vault } from '../../src/store/vault.js';
import { startTestServer } from '../../src/testing/index.js';
import { createDatabase, noPostgres, POSTGRES } from '../support/postgres.js';
import { decide, forwardsNamed, newForward } from './forwards.js';
import { sharedFolder } from './shared-folder.js';

const HOLD_UPDATES = { MCP_UNIFI_APPROVAL_REQUIRED: 'network/update_port_forward' };
const askToRename = (server, name, controller?) =>
  server.run(
    'update_port_forward',
    { controller, forward_id: 'NAS HTTPS', updates: { name } },
    { as: 'bot' },
  );

describe.for([
  { title: 'SQLite', shared: false },
  { title: POSTGRES, shared: true },
])('the history on $title', ({ shared }) => {
  const skip = shared && noPostgres;
  async function start() {
    const database = shared ? await createDatabase() : undefined;
    onTestFinished(() => database?.drop());
    const server = await sharedFolder({
      ...HOLD_UPDATES,
      MCP_UNIFI_DATABASE_URL: database?.url,
      MCP_UNIFI_SECRET_KEY: 'a key of the server, long enough to pass',
    })();
    return { server, db: server.app.get(Store).db };
  }

  it('goes on around entries that the key cannot open', { skip }, async () => {
    const { server, db } = await start();
    const lost = await server.run('create_port_forward', newForward('Lost'));
    const lostRequest = await askToRename(server, 'Lost request');
    const sealed = new Vault('another key').seal({});
    await db.updateTable('changes').set({ sealed }).execute();
    await db.updateTable('change_steps').set({ sealed }).execute();
    const crashed = { status: 'applying', awaits_audit: 1 };
    await db.updateTable('changes').set(crashed).where('id', '=', lost.change_id).execute();

    expect(await server.run('list_changes')).toMatchObject([
      { status: 'pending_approval' },
      { status: 'interrupted' },
    ]);
    const { change_id } = lost;
    expect(await server.run('list_changes', { change_id })).toMatchObject([
      { undoable: false, note: expect.stringMatching(/cannot open/) },
    ]);
    expect((await server.call('undo_change', { change_id })).body.error).toMatch(/decrypted/);

    const pending = await askToRename(server, 'New request');
    expect((await server.request('/approvals')).body).toHaveLength(2);
    expect((await decide(server, pending)).ok).toBe(true);
    expect((await decide(server, lostRequest, 'reject')).ok).toBe(true);
    const kept = await server.run('create_port_forward', newForward('Kept'));
    await server.run('undo_change', { change_id: kept.change_id });
    expect(forwardsNamed(server, 'Kept')).toEqual([]);
  });

  it('says what it leaves out, and leads to every entry once', { skip }, async () => {
    const { server, db } = await start();
    await server.run('create_port_forward', newForward('Copied'));
    const row = await db.selectFrom('changes').selectAll().executeTakeFirstOrThrow();
    // Seven to an instant, so that no cut falls between two instants by itself.
    const copies = Array.from({ length: 1200 }, (_, n) => ({
      ...row,
      id: `chg_${n}`,
      created_at: new Date(Date.parse(row.created_at) - 1 - Math.floor(n / 7)).toISOString(),
    }));
    for (const some of chunk(copies, 500)) await db.insertInto('changes').values(some).execute();

    expect(await server.run('list_changes', { limit: 2 })).toMatchObject({
      result: { length: 2 },
      next_cursor: expect.any(String),
    });
    const ids: string[] = [];
    for (let args: object | undefined = {}; args;) {
      const page = await server.run('list_changes', {
        ...args,
        limit: 1000,
        fields: ['change_id'],
      });
      ids.push(...(page.result ?? page).map(({ change_id }) => change_id));
      const before = /before: "(.+?)"/.exec(page.note)?.[1];
      args = page.next_cursor
        ? { ...args, cursor: page.next_cursor }
        : before
          ? { before }
          : undefined;
    }
    expect(ids.toSorted()).toEqual([row, ...copies].map(({ id }) => id).toSorted());
  });

  it("keeps a change to a record with a NUL in the console's name for it", { skip }, async () => {
    const { server } = await start();
    const forward = Object.assign(forwardsNamed(server, 'NAS HTTPS')[0]!, { name: 'a\0b' });
    const { change_id } = await server.run('delete_port_forward', { forward_id: forward._id });
    expect(await server.run('list_changes')).toMatchObject([{ change_id, status: 'applied' }]);
    expect((await server.call('list_changes', { change_id: 'chg_\0' })).status).toBeLessThan(500);
  });
});

it('reads times as the audit search does', async () => {
  const server = await sharedFolder()();
  await server.run('create_port_forward', newForward('Timed'));
  const list = (before) => server.call('list_changes', { before });
  expect((await list('2099-01-31T09:00')).body.error).toMatch(/time with its zone/);
  expect((await list('2099-01-31 09:00+01:00')).body).toHaveLength(1);
  expect((await list('2h')).body).toEqual([]);
});

it('lists changes and approvals among 2,500 sites', async () => {
  const host = await sharedFolder()();
  const sites = Array.from({ length: 2500 }, (_, n) => ({
    _id: n.toString(16).padStart(24, '0'),
    name: n === 0 ? 'default' : `site${n}`,
  }));
  const body = { meta: { rc: 'ok' }, data: sites };
  host.simulator.faults.add({ path: '/self/sites', status: 200, body });
  const server = await startTestServer({
    tokens: { bot: '*' },
    env: { ...host.simulator.env, ...HOLD_UPDATES, UNIFI_SITE: '*' },
  });
  onTestFinished(() => server.close());
  expect((await server.request('/status')).body.controllers).toHaveLength(2500);

  const { change_id } = await askToRename(server, 'Renamed', 'default/default');
  expect(await server.run('list_changes')).toMatchObject([{ change_id }]);
  expect((await server.request('/approvals')).body).toMatchObject([{ change_id }]);
});
