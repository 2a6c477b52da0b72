import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { sql } from 'kysely';
import { beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { Store } from '../../src/store/store.js';
import { startTestServer, type TestServer } from '../../src/testing/index.js';
import { useResetServer } from '../support/reset-server.js';
import { writesTo } from '../support/whole-catalogue.js';

const forward = { name: 'Game', fwd: '192.168.1.60', fwd_port: '27015', dst_port: '27015' };

describe('applying a change', () => {
  const reset = useResetServer();
  let server: TestServer;
  const statusOf = async (change_id) => (await server.run('list_changes', { change_id }))[0].status;
  const games = async () =>
    (await server.run('list_port_forwards')).filter(({ name }) => name === 'Game');
  const firstWlan = async () =>
    (await server.run('list_wlans')).find(({ security }) => security === 'wpapsk');

  beforeEach(async () => {
    server = await reset();
  });

  it('reports a dropped field as an error, with what now exists, and can take it back', async () => {
    server.simulator.faults.add({ write: true, times: 1, dropField: 'proto' });
    const { ok, body } = await server.call('create_port_forward', forward);
    expect(ok).toBe(false);
    expect(body.error).toMatch(/proto/);
    expect(body.current).toMatchObject({ name: 'Game' });
    expect((await server.auditEntries()).at(-1)).toMatchObject({
      success: false,
      change_id: body.change_id,
    });
    expect(await statusOf(body.change_id)).toBe('unverified');

    await server.run('undo_change', { change_id: body.change_id });
    expect(await games()).toEqual([]);
  });

  it('names an altered field with both values', async () => {
    await server.run('create_port_forward', forward);
    server.simulator.faults.add({ write: true, times: 1, alterFields: { fwd_port: '81' } });
    const { body } = await server.call('update_port_forward', {
      forward_id: 'Game',
      updates: { fwd_port: '80' },
    });
    expect(body.verification.coerced_fields).toEqual({
      fwd_port: { requested: '80', actual: '81' },
    });
  });

  it('verifies a secret without showing or storing it in the clear', async () => {
    const { _id } = await firstWlan();
    const change = { wlan_id: _id, updates: { x_passphrase: 'correct horse battery' } };
    const replies = [
      await server.run('update_wlan', { ...change, dry_run: true }),
      await server.run('update_wlan', change),
    ];
    expect(replies[1].verification).toMatchObject({
      verified: true,
      persisted_fields: ['x_passphrase'],
    });

    server.simulator.faults.add({ write: true, alterFields: { x_passphrase: 'incorrect horse' } });
    const altered = await server.call('update_wlan', {
      wlan_id: _id,
      updates: { x_passphrase: 'another horse' },
    });
    expect(altered.body.error).toMatch(/x_passphrase/);
    replies.push(
      altered.body,
      await server.run('list_changes', { change_id: altered.body.change_id }),
    );

    const files = (await readdir(server.dataDir, { withFileTypes: true })).filter((entry) =>
      entry.isFile(),
    );
    const stored = await Promise.all(
      files.map(({ name }) => readFile(join(server.dataDir, name), 'latin1')),
    );
    expect(JSON.stringify(replies) + stored.join()).not.toContain('horse');
  });

  it.each(['[REDACTED]', '<redacted-on-backup>'])(
    'never writes the mask %s',
    async (x_passphrase) => {
      const { body } = await server.call('update_wlan', {
        wlan_id: (await firstWlan())._id,
        updates: { x_passphrase },
      });
      expect(body.error).toMatch(/x_passphrase/);
      expect(writesTo(server)).toEqual([]);
    },
  );

  it('settles a write whose reply was lost by reading, and does not send it again', async () => {
    server.simulator.faults.add({ write: true, times: 1, dropConnection: true });
    const created = await server.run('create_port_forward', forward);
    expect(await games()).toMatchObject([{ _id: created._id }]);
    expect(writesTo(server)).toHaveLength(1);
  });

  it('says so when it cannot tell whether a write landed', async () => {
    server.simulator.faults.add({ write: true, times: 1, status: 502 });
    const { body } = await server.call('create_port_forward', forward);
    expect(body.error).toMatch(/outcome of the write is unknown/);
    expect(writesTo(server)).toHaveLength(1);
    expect(await statusOf(body.change_id)).toBe('partial');
  });

  it('lists a refused write as failed', async () => {
    server.simulator.faults.failWrite(1);
    const { body } = await server.call('create_port_forward', forward);
    expect(await statusOf(body.change_id)).toBe('failed');
    expect((await server.call('undo_change', { change_id: body.change_id })).status).toBe(409);
  });

  it.each(['changes', 'change_steps'])('sends nothing if %s cannot be written', async (table) => {
    const trigger = `create trigger full before insert on ${table} begin select raise(fail, 'disk full'); end`;
    const { db } = server.app.get(Store);
    await sql.raw(trigger).execute(db);
    onTestFinished(async () => {
      await sql`drop trigger full`.execute(db);
    });
    const { status, body } = await server.call('create_port_forward', forward);
    expect([status, body.error]).toEqual([503, expect.stringMatching(/journal cannot be written/)]);
    expect(writesTo(server)).toEqual([]);
  });

  it('plans parallel changes one after the other', async () => {
    const vlan = (name) =>
      server.call('create_vlan', { name, vlan_id: 77, subnet: '10.77.0.0/24' });
    const replies = await Promise.all(['A', 'B', 'C'].map(vlan));
    expect(replies.filter(({ ok }) => ok)).toHaveLength(1);
    expect(writesTo(server)).toHaveLength(1);
  });
});

it('hides and refuses every write while read-only', async () => {
  const server = await startTestServer({ env: { MCP_UNIFI_READONLY: 'true' } });
  onTestFinished(() => server.close());
  expect(JSON.stringify((await server.request('/tools')).body)).not.toMatch(
    /"effect":"(write|destructive)"/,
  );
  for (const tool of ['create_port_forward', 'undo_change', 'confirm_destructive_action']) {
    expect((await server.call(tool, { ...forward, dry_run: true })).body.error).toMatch(
      /read-only/,
    );
    expect((await server.auditEntries()).at(-1)).toMatchObject({ tool, denied_by: 'readonly' });
  }
  expect((await server.request('/approvals/chg_1/approve', { body: {} })).body.error).toMatch(
    /read-only/,
  );
});
