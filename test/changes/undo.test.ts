import { beforeEach, describe, expect, it } from 'vitest';
import type { TestServer } from '../../src/testing/index.js';
import { useResetServer } from '../support/reset-server.js';
import { writesTo } from '../support/whole-catalogue.js';

const forward = { name: 'Game', fwd: '192.168.1.60', fwd_port: '27015', dst_port: '27015' };
const tokens = {
  writer: 'network.write',
  reader: '*.read',
  cameras: 'protect',
  wary: 'network|!network/create_port_forward',
};

describe('undo', () => {
  const reset = useResetServer();
  let server: TestServer;
  const undo = ({ change_id }, options = {}) => server.call('undo_change', { change_id }, options);
  const update = (updates) => server.run('update_port_forward', { forward_id: 'Game', updates });
  const game = async () =>
    (await server.run('list_port_forwards')).find(({ name }) => name === 'Game');

  beforeEach(async () => {
    server = await reset({ tokens });
  });

  it('previews without writing, applies once, and can itself be undone', async () => {
    await server.run('create_port_forward', forward);
    const change = await update({ fwd_port: '80' });
    const writes = writesTo(server).length;
    const preview = await server.run('undo_change', { change_id: change.change_id, dry_run: true });
    expect(preview.steps).toMatchObject([{ diff: { fwd_port: { before: '80', after: '27015' } } }]);
    expect(writesTo(server)).toHaveLength(writes);

    const undone = (await undo(change)).body;
    expect(await game()).toMatchObject({ fwd_port: '27015' });
    expect((await undo(change)).body.error).toMatch(/is undone/);
    await undo(undone);
    expect(await game()).toMatchObject({ fwd_port: '80' });
  });

  it('leaves later changes to other fields alone, and stops at one to the same field', async () => {
    await server.run('create_port_forward', forward);
    const [first, second] = [await update({ fwd_port: '80' }), await update({ enabled: false })];
    await update({ fwd_port: '81' });
    expect((await undo(first)).body.error).toMatch(/fwd_port changed since/);
    await undo(second);
    expect(await game()).toMatchObject({ fwd_port: '81', enabled: true });
  });

  it('stops at a later addition inside the same field, which it would wipe out', async () => {
    const { _id: rule_id } = (await server.run('list_traffic_rules'))[0];
    const schedule = { mode: 'EVERY_DAY', time_range_start: '08:00', time_range_end: '17:00' };
    const set = (value) =>
      server.run('update_traffic_rule', { rule_id, updates: { schedule: value } });
    const first = await set(schedule);
    const second = await set({ ...schedule, date_end: '2030-01-01' });
    expect((await undo(first)).body.error).toMatch(/schedule changed since/);
    await undo(second);
    expect((await undo(first)).ok).toBe(true);
  });

  it('restores secrets, and follows records that came back under new ids', async () => {
    const network = await server.run('create_vlan', {
      name: 'Lab 2',
      vlan_id: 77,
      subnet: '10.77.0.0/24',
    });
    await server.run('create_wlan', {
      name: 'Bench',
      passphrase: 'correct horse',
      network_id: network._id,
    });
    const before = server.simulator.snapshot();
    const changes = [
      await server.run('update_wlan', {
        wlan_id: 'Bench',
        updates: { x_passphrase: 'battery staple' },
      }),
      await server.run('delete_wlan', { wlan_id: 'Bench' }),
      await server.run('delete_vlan', { network_id: 'Lab 2' }),
    ];
    for (const change of changes.toReversed())
      expect((await undo(change)).body).toMatchObject({ undone: true });

    expect(server.simulator.snapshot()).toEqual(before);
    const restored = (await server.run('list_networks')).find(({ name }) => name === 'Lab 2');
    expect(restored._id).not.toBe(network._id);
    const wlan = server.simulator.state.network.site
      .rows('wlanconf')
      .find(({ name }) => name === 'Bench');
    expect(wlan).toMatchObject({ networkconf_id: restored._id, x_passphrase: 'correct horse' });
  });

  it('is no way to a tool outside the scope', async () => {
    const created = await server.run('create_port_forward', forward, { as: 'writer' });
    expect((await undo(created, { as: 'writer' })).status).toBe(403);
    const deleted = await server.run('delete_port_forward', { forward_id: 'Game' });
    expect((await undo(deleted, { as: 'wary' })).status).toBe(403);
    expect((await server.auditEntries()).at(-1)).toMatchObject({
      tool: 'undo_change',
      denied_by: 'scope',
    });
    expect(await game()).toBeUndefined();
  });

  it('needs a token to repeat a delete', async () => {
    await server.run('create_port_forward', forward);
    const restored = (await undo(await server.run('delete_port_forward', { forward_id: 'Game' })))
      .body;
    expect((await undo(restored)).body).toMatchObject({ preview: true, action: 'undo_change' });
  });

  it('shows changes only to those who could have made them', async () => {
    const { change_id } = await server.run('create_port_forward', forward);
    expect(await server.run('list_changes', {}, { as: 'writer' })).toMatchObject([
      { change_id, client_id: 'admin' },
    ]);
    for (const as of ['cameras', 'wary']) {
      expect(await server.run('list_changes', {}, { as })).toEqual([]);
      expect((await undo({ change_id }, { as })).body.error).toBe(
        `No change has the id '${change_id}'.`,
      );
    }
    expect((await server.call('list_changes', {}, { as: 'reader' })).body.error).toMatch(
      /not available/,
    );
  });
});
