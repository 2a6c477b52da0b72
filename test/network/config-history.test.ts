import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { showHistory } from '../../src/cli/config/history.js';
import { Recorder } from '../../src/modules/network/workflows/history/recorder.js';
import { changeAsAdmin } from '../../src/simulator/network/admin-log.js';
import { DueWork } from '../../src/store/due-work.js';
import { Store } from '../../src/store/store.js';
import { startTestServer, type TestServer } from '../../src/testing/index.js';
import { HOUR, MINUTE, pass, setClock } from '../changes/timed-helpers.js';
import { eventually } from '../support/eventually.js';
import { createDatabase, noPostgres, POSTGRES } from '../support/postgres.js';
import { clearHistory, disown, historyOf } from './history-helpers.js';

const folder = mkdtempSync(join(tmpdir(), 'mcp-unifi-history-'));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => void vi.useRealTimers());

let server: TestServer;
const site = () => server.simulator.state.network.site;
const row = (table: string, name: string): any => site().find(table, name, 'name');
const admin = (table, name: string, fields) => changeAsAdmin(site(), table, name, fields);
const history = (args = {}) => historyOf(server, args);
const WLAN = 'Harbour IoT';

describe('the history of the configuration', () => {
  let heard: any[];
  let isDown = false;
  const hook = createServer((request, response) => {
    if (isDown) return void response.writeHead(503).end();
    void text(request).then((body) => response.end(void heard.push(JSON.parse(body))));
  });
  const undo = ({ change_id }, args = {}, as = 'admin') =>
    server.call('undo_change', { change_id, ...args }, { as });
  const updateWlan = (updates, as = 'bot') =>
    server.run('update_wlan', { wlan_id: WLAN, updates }, { as });
  const forward = (name: string, port: string) =>
    server.run('create_port_forward', {
      name,
      fwd: '192.168.1.21',
      fwd_port: port,
      dst_port: port,
    });
  /** Makes changes through the tools that then look like somebody else's. */
  const elsewhere = async (work: () => Promise<unknown>) => {
    await work();
    await disown(server);
    return history();
  };

  beforeAll(async () => {
    await new Promise<void>((resolve) => hook.listen(0, '127.0.0.1', resolve));
    const guardrails = join(folder, 'guardrails.yaml');
    writeFileSync(guardrails, 'never: [{name: No RDP, from: internet, to: any, port: 3389}]');
    server = await startTestServer({
      tokens: {
        bot: '*',
        writer: 'network.write',
        noWifi: 'network|!network/list_wlans|!network/list_events',
        noNetworks: 'network|!network/list_networks',
      },
      env: {
        MCP_UNIFI_GUARDRAILS_FILE: guardrails,
        MCP_UNIFI_APPROVAL_REQUIRED: 'network/create_port_profile',
        MCP_UNIFI_APPROVAL_WEBHOOK_URL: `http://127.0.0.1:${(hook.address() as any).port}/`,
        MCP_UNIFI_APPROVAL_WEBHOOK_SECRET: 'a-secret-that-is-long-enough-for-it',
      },
    });
  });
  afterAll(async () => {
    await server.close();
    hook.close();
  });
  beforeEach(async () => {
    await clearHistory(server);
    await disown(server);
    server.simulator.reset();
    heard = [];
    await history();
  });

  it('shows a change by name and field, with the admin whom the log names', async () => {
    admin('wlanconf', WLAN, { hide_ssid: true });
    const reply = await server.run('list_config_history');
    expect(Date.parse(reply.known_since)).toBeLessThanOrEqual(Date.parse(reply.noted_at));
    expect(reply).toMatchObject({
      retention_days: 90,
      history: [
        {
          action: 'update',
          section: 'wlans',
          name: WLAN,
          made: 'elsewhere',
          admin: 'Priya Nair',
          change_id: expect.stringMatching(/^ext_/),
          changes: [{ field: 'hide_ssid', after: true }],
        },
      ],
    });
    expect(await history()).toEqual(reply.history);
    expect(await history({ section: 'networks' })).toEqual([]);
  });

  it('names no admin for a record that the log does not name', async () => {
    admin('portconf', 'Trunk', null);
    row('wlanconf', WLAN).hide_ssid = true;
    const [wlan] = await history({ section: 'wlans' });
    expect(wlan).not.toHaveProperty('admin');
    expect(wlan).toHaveProperty('earliest_at');
    expect(await history({ section: 'port_profiles' })).toMatchObject([
      { action: 'delete', name: 'Trunk', admin: 'Priya Nair' },
    ]);
  });

  it('tells ours from theirs in one record, and in one field, between two notes', async () => {
    admin('wlanconf', WLAN, { hide_ssid: true });
    const { change_id } = await updateWlan({ dtim_na: 5, dtim_mode: 'custom' });
    row('wlanconf', WLAN).dtim_na = 7;
    expect(await history()).toMatchObject([
      { made: 'elsewhere', changes: [{ field: 'dtim_na', before: 5, after: 7 }] },
      { made: 'here', change_id, client_id: 'bot', tool: 'update_wlan' },
      { made: 'elsewhere', admin: 'Priya Nair', changes: [{ field: 'hide_ssid' }] },
    ]);
    expect((await history())[0]).not.toHaveProperty('admin');
  });

  it('shows that somebody took back our change, although the two notes are equal', async () => {
    await updateWlan({ hide_ssid: true });
    row('wlanconf', WLAN).hide_ssid = false;
    expect((await history()).map(({ made }) => made)).toEqual(['elsewhere', 'here']);
  });

  it('counts a change that failed and was rolled back as ours', async () => {
    server.simulator.faults.failWrite(2);
    const changes = [
      { tool: 'delete_port_profile', arguments: { profile_id: 'Trunk' } },
      { tool: 'update_wlan', arguments: { wlan_id: WLAN, updates: { hide_ssid: true } } },
    ];
    await expect(server.run('apply_changes', { changes })).rejects.toThrow('reversed');
    expect(await history()).toMatchObject([
      { made: 'here', action: 'create', name: 'Trunk' },
      { made: 'here', action: 'delete', name: 'Trunk' },
    ]);
  });

  it('counts the reservation of a client that we forgot as ours', async () => {
    const { mac } = site().find('user', true, 'use_fixedip')!;
    await server.run('forget_client', { mac });
    expect(await history()).toMatchObject([{ made: 'here', section: 'dhcp_leases' }]);
  });

  it('shows a new order of policies as one change, and puts the old order back', async () => {
    const zones = { source_zone: 'Internal', destination_zone: 'External', action: 'BLOCK' };
    for (const name of ['First', 'Second'])
      await server.run('create_firewall_policy', {
        name,
        ...zones,
        destination_ports: name === 'First' ? '25' : '26',
        protocol: 'tcp',
      });
    await history();
    const [first, second] = ['First', 'Second'].map((name) => row('firewall-policies', name));
    [first.index, second.index] = [second.index, first.index];
    const [change, ...others] = await history({ made: 'elsewhere' });
    expect(others).toEqual([]);
    expect(change.name).toBe('order of policies from Internal to External');
    expect(change.changes[0].after.slice(-2)).toEqual(['Second', 'First']);
    await server.run('undo_change', { change_id: change.change_id });
    expect(row('firewall-policies', 'First').index).toBeLessThan(
      row('firewall-policies', 'Second').index,
    );
  });

  it('takes counters, renumbering and written-out defaults for no change', async () => {
    for (const policy of site().rows('firewall-policies')) {
      Object.assign(policy, { hits: 9, last_hit: Date.now(), index: Number(policy.index) + 1 });
    }
    for (const user of site().rows('user')) Object.assign(user, { hostname: 'x', last_seen: 1 });
    Object.assign(row('wlanconf', WLAN), { x_iapp_key: 'f'.repeat(32), new_in_firmware: 1 });
    expect(await history()).toEqual([]);
  });

  it.each([
    { path: 'rest/wlanconf', status: 500 },
    { path: 'rest/wlanconf', status: 404 },
    { path: /static-dns|dns\/policies/, status: 404 },
    { path: 'rest/networkconf', status: 200, body: { meta: { rc: 'ok' }, data: [] } },
  ])('never takes $status for $path as deleted records', async (fault) => {
    const remove = server.simulator.faults.add(fault);
    expect(await server.run('list_config_history')).toMatchObject({ history: [], complete: false });
    remove();
    expect(await history()).toEqual([]);
  });

  it('knows a DNS record again when the other API lists it', async () => {
    const remove = server.simulator.faults.add({ path: 'dns/policies', status: 404 });
    expect(await history()).toEqual([]);
    remove();
    expect(await history()).toEqual([]);
  });

  it('shows a secret only as changed, keeps it sealed, and puts it back', async () => {
    const old = row('wlanconf', WLAN).x_passphrase;
    admin('wlanconf', WLAN, { x_passphrase: 'correct horse battery' });
    const [change] = await history();
    expect(change.changes).toEqual([{ field: 'passphrase', secret: true }]);
    const replies = [await undo(change, { dry_run: true }), await undo(change)];
    expect(row('wlanconf', WLAN).x_passphrase).toBe(old);
    const stored = readdirSync(server.dataDir)
      .filter((name) => /^store\.db|\.jsonl$/.test(name))
      .map((name) => readFileSync(join(server.dataDir, name), 'latin1'));
    const everything = JSON.stringify([replies, await history()]) + stored.join();
    for (const secret of [old, 'correct horse']) expect(everything.includes(secret)).toBe(false);
  });

  it('hides what a caller is denied, and refuses its undo as if it were not there', async () => {
    admin('wlanconf', WLAN, { networkconf_id: row('networkconf', 'Default')._id });
    admin('portconf', 'Trunk', null);
    const [change] = await history({ section: 'wlans' });
    expect(change.changes).toMatchObject([{ field: 'network', after: 'Default' }]);

    const seen = await server.run('list_config_history', {}, { as: 'noWifi' });
    expect(seen).toMatchObject({ history: [{ name: 'Trunk' }], complete: false });
    expect(JSON.stringify(seen)).not.toMatch(/Priya|Harbour IoT/);
    expect((await undo(change, {}, 'noWifi')).status).toBe(404);
    const byId = await server.run(
      'list_config_history',
      { section: 'wlans' },
      { as: 'noNetworks' },
    );
    expect(byId.history[0].changes[0].after).toBe(row('networkconf', 'Default')._id);
  });

  it('reverts an edit as a journaled undo, which can be undone in turn', async () => {
    admin('wlanconf', WLAN, { hide_ssid: true });
    const [change] = await history();
    row('wlanconf', WLAN).enabled = false;
    expect((await undo(change, { dry_run: true })).body.steps).toMatchObject([{ name: WLAN }]);
    expect(row('wlanconf', WLAN).hide_ssid).toBe(true);

    const { body } = await undo(change);
    expect(row('wlanconf', WLAN)).toMatchObject({ hide_ssid: false, enabled: false });
    expect(await server.run('list_changes')).toMatchObject([{ undoes: change.change_id }]);
    expect((await history()).at(-1)).toMatchObject({ undone_by: body.change_id });
    expect((await undo(change)).body.error).toContain('back as it was');
    await undo(body);
    expect(row('wlanconf', WLAN).hide_ssid).toBe(true);
  });

  it('narrows by time, and adds what others did to the timeline', async () => {
    admin('portconf', 'Trunk', null);
    await history();
    await pass(server, 3 * HOUR);
    admin('wlanconf', WLAN, { hide_ssid: true });
    const timeline = await server.run('get_timeline', { from: '1h', search: 'elsewhere' });
    expect(JSON.stringify(timeline)).toContain(`'${WLAN}', done elsewhere by Priya Nair.`);
    expect(await history({ from: '1h' })).toMatchObject([{ name: WLAN }]);
    expect(await history({ to: '1h' })).toMatchObject([{ name: 'Trunk' }]);
  });

  it('reverts for a while', async () => {
    admin('wlanconf', WLAN, { hide_ssid: true });
    await undo((await history())[0], { undo_at: '1h' });
    expect(row('wlanconf', WLAN).hide_ssid).toBe(false);
    await pass(server, HOUR);
    expect(row('wlanconf', WLAN).hide_ssid).toBe(true);
    expect(await history({ made: 'elsewhere' })).toHaveLength(1);
  });

  it('refuses to revert over a later edit', async () => {
    admin('wlanconf', WLAN, { name: 'Second' });
    const [change] = await history();
    admin('wlanconf', 'Second', { name: 'Third' });
    expect(await undo(change)).toMatchObject({
      status: 409,
      body: { error: expect.stringContaining('name changed since') },
    });
  });

  it('holds a revert to grants, approval and guardrails', async () => {
    const [made] = await elsewhere(() => forward('Game', '27015'));
    expect((await undo(made, {}, 'writer')).ok).toBe(false);
    admin('portforward', 'Game', { fwd_port: '3389' });
    await history();
    admin('portforward', 'Game', { fwd_port: '27016' });
    const [closed] = await history();
    expect((await undo(closed)).body.error).toContain("guardrail 'No RDP'");
    expect((await undo(made)).body.impact.confirm_because).toContain('edited since');

    admin('portconf', 'Trunk', null);
    const [deleted] = await history();
    expect((await undo(deleted, {}, 'bot')).body.status).toBe('pending_approval');
    expect(row('portconf', 'Trunk')).toBeUndefined();
  });

  it('follows a record that an earlier revert made again', async () => {
    await server.run('create_vlan', { name: 'Lab', vlan_id: 77, subnet: '10.77.0.1/24' });
    await server.run('create_wlan', {
      name: 'Lab Air',
      passphrase: 'lab-lab-lab',
      network_id: 'Lab',
    });
    await history();
    admin('wlanconf', 'Lab Air', null);
    admin('networkconf', 'Lab', null);
    for (const section of ['networks', 'wlans'])
      await server.run('undo_change', { change_id: (await history({ section }))[0].change_id });
    expect(row('wlanconf', 'Lab Air')).toMatchObject({
      networkconf_id: row('networkconf', 'Lab')._id,
      x_passphrase: 'lab-lab-lab',
    });
  });

  it('announces, once, what opens access or breaks a guardrail', async () => {
    const settle = async () => {
      for (const _ of [1, 2]) await server.app.get(DueWork).runDue();
    };
    await forward('Game', '27015');
    admin('wlanconf', WLAN, { hide_ssid: true });
    await history();
    await settle();
    admin('portforward', 'Game', { enabled: false });
    await history();
    await settle();
    admin('portforward', 'Game', { enabled: true, fwd_port: '3389' });
    const [{ change_id }] = await history();
    await history();
    await settle();
    await eventually(() => expect(heard).not.toEqual([]));
    await settle();
    expect(heard).toMatchObject([
      {
        event: 'config.changed_elsewhere',
        changes: [{ change_id, name: 'Game', admin: 'Priya Nair' }],
        impact: { access: { opens: [expect.stringContaining('3389')] } },
        guardrails: expect.stringContaining('No RDP'),
      },
    ]);
  });

  it('announces a Wi-Fi network that has lost its password, once the receiver is back', async () => {
    admin('wlanconf', WLAN, { security: 'open' });
    isDown = true;
    await history();
    await server.app.get(DueWork).runDue();
    const due = server.app.get(Store).db.updateTable('due_work');
    isDown = false;
    const waiting = due.set({ due_at: new Date(0).toISOString() });
    const { numUpdatedRows } = await waiting
      .where('kind', '=', 'configuration alert')
      .executeTakeFirst();
    expect(Number(numUpdatedRows)).toBe(1);
    await server.app.get(DueWork).runDue();
    await eventually(() => expect(heard).not.toEqual([]));
    expect(heard[0].impact.access.opens).toEqual([
      `Anyone in range can join Wi-Fi ${WLAN} without a password.`,
    ]);
  });

  it('reads the site at most twice for many who ask at once', async () => {
    const { requests } = server.simulator;
    const start = requests.length;
    const note = () => server.app.get(Recorder).note('default', new AbortController().signal);
    await Promise.all(Array.from({ length: 8 }, note));
    const reads = requests.slice(start).filter(({ path }) => path.endsWith('/rest/wlanconf'));
    expect(reads.length).toBeLessThanOrEqual(2);
  });

  it('prints it in the terminal, with names as plain text', async () => {
    admin('wlanconf', WLAN, { name: 'Red\u001b[31m' });
    const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
    await showHistory({ url: server.url, authToken: server.tokens.admin, elsewhere: true });
    const printed = write.mock.calls.join('');
    write.mockRestore();
    expect(printed).toMatch(/made elsewhere by Priya Nair {2}ext_/);
    expect(printed).toContain(String.raw`name: Harbour IoT → Red\u001b[31m`);
  });
});

describe('a running server', () => {
  const env = {
    MCP_UNIFI_DATA_DIR: join(folder, 'data'),
    MCP_UNIFI_HISTORY_INTERVAL: '1h',
    MCP_UNIFI_HISTORY_RETENTION_DAYS: '1',
  };
  const stored = () => server.app.get(Store).db.selectFrom('config_changes').selectAll().execute();
  afterEach(() => server.close());

  it('notes on its schedule and soon after a change, and forgets what is past retention', async () => {
    setClock(Date.now());
    server = await startTestServer({ env });
    await pass(server, MINUTE);
    admin('wlanconf', WLAN, { hide_ssid: true });
    const requests = server.simulator.requests.length;
    await pass(server, 59 * MINUTE);
    expect(server.simulator.requests).toHaveLength(requests);
    await pass(server, MINUTE);
    expect(await stored()).toMatchObject([{ change_id: null }]);

    const { change_id } = await server.run('delete_port_profile', { profile_id: 'Trunk' });
    expect(await stored()).toHaveLength(1);
    await pass(server, 5_000);
    expect(await stored()).toContainEqual(expect.objectContaining({ change_id }));

    await pass(server, 25 * HOUR);
    const { history: kept, known_since } = await server.run('list_config_history');
    expect(kept).toEqual([]);
    expect(Date.now() - Date.parse(known_since)).toBeLessThan(24 * HOUR + 1000);
  });

  it('starts anew when the name points at another console', async () => {
    server = await startTestServer({ env, simulator: { profile: 9 } });
    const [{ id }] = (await stored()).filter(({ change_id }) => !change_id);
    expect(await history()).toEqual([]);
    expect((await server.call('undo_change', { change_id: id })).status).toBe(404);
  });
});

describe.skipIf(noPostgres)(`replicas on ${POSTGRES}`, () => {
  it('share one history, which one of them notes in each period', async () => {
    const database = await createDatabase();
    const env = {
      MCP_UNIFI_DATABASE_URL: database.url,
      MCP_UNIFI_SECRET_KEY: 'one-key-for-all-replicas-of-this-test',
      MCP_UNIFI_HISTORY_INTERVAL: '1h',
    };
    setClock(Date.now());
    server = await startTestServer({ env });
    const other = await startTestServer({ env: { ...server.simulator.env, ...env } });
    try {
      const reads = () => server.simulator.requests.filter(({ path }) => /wlanconf/.test(path));
      const period = () => Promise.all([pass(server, HOUR), pass(other, 0)]);
      await period();
      admin('wlanconf', WLAN, { hide_ssid: true });
      await period();
      expect(reads()).toHaveLength(2);
      const [one, two] = await Promise.all([history(), historyOf(other)]);
      expect(one).toMatchObject([{ name: WLAN, made: 'elsewhere' }]);
      expect(two).toEqual(one);
      await other.run('undo_change', { change_id: one[0].change_id });
      expect((await history())[0]).toMatchObject({ name: WLAN, made: 'here' });
    } finally {
      await Promise.all([server.close(), other.close()]);
      await database.drop();
    }
  });
});
