import { afterEach, describe, expect, it, vi } from 'vitest';
import { Callers } from '../../src/auth/caller.js';
import { Store } from '../../src/store/store.js';
import { Dispatcher } from '../../src/tools/dispatch/dispatcher.js';
import { useResetServer } from '../support/reset-server.js';
import { decide } from './forwards.js';
import { calls } from './set-calls.js';
import { entryOf, HOUR, pass } from './timed-helpers.js';

const HOME = { controller: 'default/default' };
const reset = useResetServer();
const start = () =>
  reset({
    simulator: { sites: ['north'] },
    env: { UNIFI_SITE: '*', MCP_UNIFI_APPROVAL_REQUIRED: 'network/create_port_forward' },
    tokens: {
      asker: 'network',
      'no-clients': 'network|approve|admin|!network/list_clients|!network/list_known_clients',
      'no-wlans': 'network|approve|!network/list_wlans',
      'no-profiles': 'network|!network/list_port_profiles',
      'no-networks': 'network|!network/list_networks',
      'one-site': 'network@default/default|approve',
      'not-north': 'network|approve|!network@default/north',
      'no-backups': 'network|approve|!network/backup_config',
      'no-protect': '*|approve|!protect',
    },
  });
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

const FORWARD = { name: 'Shell', fwd: '192.168.1.21', fwd_port: '22', dst_port: '2022' };
const LAB = { ...HOME, name: 'Lab', vlan_id: 50, subnet: '192.168.50.1/24' };
const ask = (server, as = 'asker') =>
  server.run('create_port_forward', { ...HOME, ...FORWARD }, { as });
const hostOf = (server) =>
  server.simulator.state.network.site.rows('user').find(({ fixed_ip }) => fixed_ip === FORWARD.fwd)
    .name;
const waitingFor = async (server, as) => (await server.request('/approvals', { as })).body;

describe('consequences that name a record which the reader is denied', () => {
  it('are withheld in every view, and never pass for no consequence', async () => {
    const server = await start();
    const asked = await ask(server);
    expect(asked.impact.access.opens.join()).toContain(hostOf(server));

    const as = 'no-clients';
    const entry = await entryOf(server, asked, as);
    const page = await server.request(`/changes/${asked.change_id}`, { as });
    for (const view of [entry, page.body, await waitingFor(server, as)]) {
      expect(JSON.stringify(view)).toContain('are withheld');
      expect(JSON.stringify(view)).not.toContain(hostOf(server));
    }
    expect(entry.impact.access).toMatchObject({
      opens: [],
      unknown: [expect.stringContaining('withheld')],
      conditions: asked.impact.access.conditions,
    });
  });

  it('keep that reader from approving, which it is told beforehand', async () => {
    const server = await start();
    const asked = await ask(server);
    const [{ approval }] = await waitingFor(server, 'no-clients');
    expect(approval).toMatchObject({ allowed: false, on_command_line: true });
    expect(approval.why_not).toContain('list_clients');
    expect(approval.approvers).toContain('no-wlans');
    expect(approval.approvers).not.toContain('no-clients');
    expect((await decide(server, asked, 'approve', 'no-clients')).status).toBe(403);
    expect(await entryOf(server, asked)).toMatchObject({ status: 'pending_approval' });
  });

  it.for(['no-wlans', 'no-backups', 'no-protect', 'one-site', 'not-north'])(
    'are whole for %s, who approves',
    async (as) => {
      const server = await start();
      const asked = await ask(server);
      expect((await entryOf(server, asked, as)).impact.access.opens).toEqual(
        asked.impact.access.opens,
      );
      expect((await decide(server, asked, 'approve', as)).status).toBe(200);
    },
  );

  it('are whole for a requester with the same denial', async () => {
    const server = await start();
    const asked = await ask(server, 'no-clients');
    expect((await entryOf(server, asked, 'no-clients')).impact).toEqual(asked.impact);
    expect(Object.keys(asked.impact)).not.toContain('drawn_from');
  });

  it('are withheld in a rollout, and in one site of it', async () => {
    const server = await start();
    const args = { ...calls(['create_port_forward', FORWARD]), controllers: ['*'] };
    const { change_id } = await server.run('apply_changes', args, { as: 'asker' });
    for (const more of [{}, HOME]) {
      const textFor = async (as) =>
        JSON.stringify(await server.run('list_changes', { change_id, ...more }, { as }));
      expect(await textFor('admin')).toContain(hostOf(server));
      expect(await textFor('no-clients')).not.toContain(hostOf(server));
    }
    expect((await decide(server, { change_id }, 'approve', 'no-clients')).status).toBe(403);
  });

  it('are withheld from whoever keeps a timed change', async () => {
    const server = await start();
    const [profile] = server.simulator.state.network.site.rows('portconf');
    profile.tagged_vlan_mgmt = 'custom';
    const { change_id } = await server.run('create_vlan', { ...LAB, undo_at: '1h' });
    const reasonFor = async (as) =>
      (await server.run('keep_change', { change_id, dry_run: true }, { as })).impact
        .confirm_because;
    expect(await reasonFor('no-wlans')).toContain(profile.name);
    expect(await reasonFor('no-profiles')).toBe(
      'It needs confirming, for a reason that is withheld.',
    );
  });

  it("may be any of the module's, in an entry of an earlier release", async () => {
    const server = await start();
    const asked = await ask(server);
    const { db } = server.app.get(Store);
    const stored = await db.selectFrom('changes').select('plan').executeTakeFirstOrThrow();
    const plan = JSON.stringify(JSON.parse(stored.plan), (key, value) =>
      key === 'drawn_from' ? undefined : value,
    );
    await db.updateTable('changes').set({ plan }).execute();
    const opensFor = async (as) => (await entryOf(server, asked, as)).impact.access.opens;
    expect(await opensFor('no-wlans')).toEqual([]);
    for (const as of ['no-protect', 'one-site', 'not-north'])
      expect(await opensFor(as), as).toEqual(asked.impact.access.opens);
    expect((await decide(server, asked, 'approve', 'no-protect')).status).toBe(200);
  });
});

describe('a reason that names such a record is withheld', () => {
  const putWlanOnLab = (server) => {
    const { site } = server.simulator.state.network;
    const wlan = site.rows('wlanconf').find(({ name }) => name === 'Harbour IoT');
    wlan.networkconf_id = site.rows('networkconf').find(({ name }) => name === 'Lab')._id;
  };

  it('if it blocks an end', async () => {
    const server = await start();
    const made = await server.run('create_vlan', { ...LAB, undo_at: '1h' });
    putWlanOnLab(server);
    await pass(server, HOUR);
    expect((await entryOf(server, made)).ending_error).toContain('Harbour IoT');
    const as = 'no-wlans';
    const [row] = (await server.run('list_changes', {}, { as })).result;
    const open = await server.request('/changes?list=open', { as });
    for (const shown of [row, await entryOf(server, made, as), open.body.rows[0]]) {
      expect(shown).toMatchObject({ ending: 'blocked' });
      expect(shown.ending_error).toContain('withheld');
    }
  });

  it("if the requester's own denial was lifted while the change waited", async () => {
    const server = await start();
    await server.run('create_vlan', LAB);
    const changes = calls(['create_port_forward', FORWARD], ['delete_vlan', { network_id: 'Lab' }]);
    const asked = await server.run('apply_changes', { ...changes, ...HOME }, { as: 'no-wlans' });
    vi.spyOn(server.app.get(Callers), 'current').mockImplementation(async (caller) => ({
      ...caller,
      grants: caller.grants.filter(({ deny }) => !deny),
    }));
    putWlanOnLab(server);
    await decide(server, asked, 'approve', 'admin');
    expect((await entryOf(server, asked, 'no-wlans')).error).toContain(
      'in use by 1 record that the requester may not list (list_wlans)',
    );
  });

  it('if that denial was lifted between a preview and its confirmation', async () => {
    const server = await start();
    await server.run('create_vlan', LAB);
    const as = 'no-wlans';
    const { body } = await server.call('delete_vlan', { ...HOME, network_id: 'Lab' }, { as });
    putWlanOnLab(server);
    const asker = (await server.app.get(Callers).tokens()).find(({ clientId }) => clientId === as)!;
    await server.app.get(Dispatcher).call({
      caller: { ...asker, grants: asker.grants.filter(({ deny }) => !deny) },
      tool: 'confirm_destructive_action',
      args: { token: body.token },
    });
    const [{ error }] = await server.run('list_changes', { status: 'refused' }, { as });
    expect(error).toContain('in use by 1 record that the requester may not list (list_wlans)');
  });

  it.for([
    ['change', HOME],
    ['rollout', { controllers: ['*'] }],
  ] as const)('if it refuses an approved %s', async ([, where]) => {
    const server = await start();
    for (const controller of ['default/default', 'default/north'])
      await server.run('create_vlan', { ...LAB, controller });
    const changes = calls(['create_port_forward', FORWARD], ['delete_vlan', { network_id: 'Lab' }]);
    const asked = await server.run('apply_changes', { ...changes, ...where }, { as: 'asker' });
    putWlanOnLab(server);
    const { body } = await decide(server, asked, 'approve', 'no-wlans');
    expect((await entryOf(server, asked)).error).toContain('Harbour IoT');
    const [row] = await server.run('list_changes', {}, { as: 'no-wlans' });
    for (const shown of [body, row, await entryOf(server, asked, 'no-wlans')]) {
      expect(shown.error).toContain('The reason is withheld');
      expect(JSON.stringify(shown)).not.toContain('Harbour IoT');
    }
  });
});

it.for([
  ['asker', "in network 'Lab', igmp_snooping changed"],
  ['no-networks', 'a record that the requester may not list (list_networks) has changed'],
])('tells %s of a stale request: %s', async ([as, reason]) => {
  const server = await start();
  await server.run('create_vlan', LAB);
  const { site } = server.simulator.state.network;
  const lab = site.rows('networkconf').find(({ name }) => name === 'Lab');
  const move = { wlan_id: 'Harbour IoT', updates: { networkconf_id: lab._id } };
  const changes = calls(['create_port_forward', FORWARD], ['update_wlan', move]);
  const asked = await server.run('apply_changes', { ...changes, ...HOME }, { as });
  lab.igmp_snooping = !lab.igmp_snooping;
  await decide(server, asked, 'approve', 'admin');
  expect((await entryOf(server, asked, as)).error).toBe(
    `The target has changed since the preview: ${reason}. Nothing was changed; ask again.`,
  );
});
