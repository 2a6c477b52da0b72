import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { NOT_YET_DRAWN } from '../../src/changes/collect/new-secret.js';
import { collect as collectCommand } from '../../src/cli/changes/collect.js';
import { wifiQrText } from '../../src/modules/network/wifi/wlans/new-passphrase.js';
import { Store } from '../../src/store/store.js';
import { rpc } from '../mcp/clients.js';
import { eventually } from '../support/eventually.js';
import { useResetServer } from '../support/reset-server.js';
import { leaksIn } from '../support/secrets.js';
import { calls } from './set-calls.js';
import { entryOf, HOUR, pass } from './timed-helpers.js';

const OLD = 'simulated-welcome-aboard';
const tokens = {
  desk: 'network/rotate_wifi_password',
  reader: 'network.read|approve',
  bot: 'network',
};

const wlanOf = (server, name = 'Harbour Guest') =>
  server.simulator.state.network.site.find('wlanconf', name, 'name');
const collect = (server, { change_id }, as = 'admin') =>
  server.request(`/changes/${change_id}/collect`, { as, body: {} });
const itemsOf = async (server, change, as?: string) =>
  (await collect(server, change, as)).body.items;
const isStored = async (server, { change_id }) =>
  (await server.app.get(Store).db.selectFrom('new_secrets').select('change_id').execute()).some(
    (row) => row.change_id === change_id,
  );

describe('collecting a secret', () => {
  const reset = useResetServer();
  const receiver = createServer((request, response) => {
    void text(request).then((body) => response.end(String(posted.push(body))));
  });
  const posted: string[] = [];
  const fresh = () =>
    reset({
      tokens,
      simulator: { privateKeys: true },
      env: {
        MCP_UNIFI_APPROVAL_REQUIRED: 'network/create_vouchers',
        MCP_UNIFI_APPROVAL_WEBHOOK_URL: `http://127.0.0.1:${(receiver.address() as any).port}/`,
        MCP_UNIFI_APPROVAL_WEBHOOK_SECRET: 'a shared secret of some length',
      },
    });
  beforeAll(() => once(receiver.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => void receiver.close());
  afterEach(() => {
    vi.useRealTimers();
    vi.restoreAllMocks();
  });

  it('lets a front desk rotate the guest Wi-Fi, collect its passphrase and undo that', async () => {
    const server = await fresh();
    const done = await server.run('rotate_wifi_password', {}, { as: 'desk' });
    const passphrase = wlanOf(server).x_passphrase;
    expect(passphrase).toMatch(/^(([^aeiou][aeiou]){3}(-|$)){4}$/);
    expect(done.collect.how).toContain(`mcp-unifi changes collect ${done.change_id}`);
    expect((await entryOf(server, done, 'desk')).collect.what).toEqual(done.collect.what);

    const reply = await fetch(`${server.url}/changes/${done.change_id}/collect`, {
      method: 'POST',
      headers: { authorization: `Bearer ${server.tokens.desk}` },
    });
    expect(reply.headers.get('cache-control')).toBe('no-store');
    expect(((await reply.json()) as any).items).toEqual([
      {
        title: "Passphrase of Wi-Fi 'Harbour Guest'",
        text: passphrase,
        qr: `WIFI:T:WPA;S:Harbour Guest;P:${passphrase};;`,
      },
    ]);
    const audited = { tool: 'collect_secrets', client_id: 'desk', change_id: done.change_id };
    expect(server.lastAuditEntry()).toMatchObject({ ...audited, success: true });
    expect((await collect(server, done, 'reader')).status).toBe(404);
    expect(server.lastAuditEntry()).toMatchObject({ client_id: 'reader', success: false });

    await server.run('undo_change', { change_id: done.change_id }, { as: 'desk' });
    expect(wlanOf(server).x_passphrase).toBe(OLD);
    expect((await collect(server, done)).body.error).toContain('it is undone');
    expect(await isStored(server, done)).toBe(false);
  });

  it('keeps the staff Wi-Fi from the desk, whoever rotates it', async () => {
    const server = await fresh();
    const staff = { wlan_id: 'Harbour' };
    expect((await server.call('rotate_wifi_password', staff, { as: 'desk' })).status).toBe(403);
    const done = await server.run('rotate_wifi_password', staff);
    expect((await collect(server, done, 'desk')).status).toBe(403);
    expect(
      (await server.call('undo_change', { change_id: done.change_id }, { as: 'desk' })).status,
    ).toBe(403);
    expect(await itemsOf(server, done)).toMatchObject([
      { text: wlanOf(server, 'Harbour').x_passphrase },
    ]);
  });

  const twoSites = () =>
    reset({
      tokens: { desk: 'network/rotate_wifi_password@default/north' },
      simulator: { sites: ['north'] },
      env: { UNIFI_SITE: '*', ROTATABLE_WLANS: 'Other, Harbour IoT' },
    });

  it('gives each site of a rollout its own, to those who hold that site', async () => {
    const server = await twoSites();
    const everywhere = { ...calls(['rotate_wifi_password', {}]), controllers: ['*'] };
    const done = await server.run('apply_changes', everywhere);
    expect(done.collect.how).toContain('Each site has its own');
    const [home, north] = done.sites;
    const [[one], [other]] = [await itemsOf(server, home), await itemsOf(server, north, 'desk')];
    expect(one.text).toBe(wlanOf(server, 'Harbour IoT').x_passphrase);
    expect(other.text).not.toBe(one.text);
    expect((await collect(server, home, 'desk')).status).toBe(404);
    await server.run('undo_change', { change_id: done.change_id });
    expect(await isStored(server, north)).toBe(false);
  });

  it('gives the desk the WLANs of ROTATABLE_WLANS instead', async () => {
    const server = await twoSites();
    const rotate = (args) =>
      server.call('rotate_wifi_password', { ...args, controller: 'default/north' }, { as: 'desk' });
    expect((await rotate({})).body.name).toBe('Harbour IoT');
    expect((await rotate({ wlan_id: 'Harbour Guest' })).status).toBe(403);
  });

  it.each([
    [{ security: 'open' }, 'is open'],
    [{ security: 'wpaeap' }, 'WPA Enterprise'],
    [{ private_preshared_keys_enabled: true }, 'a key for each user'],
  ])('refuses to rotate a WLAN with %o', async (fields, problem) => {
    const server = await fresh();
    Object.assign(wlanOf(server), fields);
    expect((await server.call('rotate_wifi_password')).body.error).toContain(problem);
  });

  it('withdraws it when its change ends, and when its time is up', async () => {
    const server = await fresh();
    const timed = await server.run('rotate_wifi_password', { undo_at: '1h' });
    await server.run('keep_change', { change_id: timed.change_id, undo_at: '2h' });
    const lasting = await server.run('create_vpn_user', { name: 'Ana' });
    await pass(server, 3 * HOUR);
    expect(wlanOf(server).x_passphrase).toBe(OLD);
    expect([await isStored(server, timed), await isStored(server, lasting)]).toEqual([false, true]);
    await pass(server, 22 * HOUR);
    expect((await collect(server, lasting)).body.error).toContain('time to collect it has passed');
    expect(await isStored(server, lasting)).toBe(false);
  });

  it('says which of two rotations in one set still works, and undoes both', async () => {
    const server = await fresh();
    const twice = calls(['rotate_wifi_password', {}], ['rotate_wifi_password', {}]);
    const done = await server.run('apply_changes', twice);
    const [first, second] = await itemsOf(server, done);
    expect(first.warning).toContain('may no longer work');
    expect([second.text, second.warning]).toEqual([wlanOf(server).x_passphrase, undefined]);
    await server.run('undo_change', { change_id: done.change_id });
    expect(wlanOf(server).x_passphrase).toBe(OLD);
  });

  it('never writes the placeholder as a passphrase', async () => {
    const server = await fresh();
    const args = { wlan_id: 'Harbour Guest', updates: { x_passphrase: NOT_YET_DRAWN } };
    expect((await server.call('update_wlan', args)).body.error).toContain('placeholder');
  });

  it('keeps nothing of a set that fails, and masks a refusal that quotes it', async () => {
    const server = await fresh();
    const set = calls(['rotate_wifi_password', {}], ['create_vpn_user', { name: 'Ana' }]);
    let drawn = '';
    const body = {
      get message() {
        return `not with ${(drawn = wlanOf(server).x_passphrase)}`;
      },
    };
    server.simulator.faults.add({ path: 'users/batch', status: 400, body });
    const failed = (await server.call('apply_changes', set)).body;
    expect(failed.error).toContain('not with [REDACTED]');
    expect(drawn).not.toBe(OLD);
    expect(leaksIn([failed, server.kept()], [drawn])).toEqual([]);
    expect(await isStored(server, failed)).toBe(false);
  });

  it('masks a refusal that quotes it when a later undo sends it again', async () => {
    const server = await fresh();
    await server.run('rotate_wifi_password');
    const passphrase = wlanOf(server).x_passphrase;
    const { change_id } = await server.run('delete_wlan', { wlan_id: 'Harbour Guest' });
    const body = { message: `not with ${passphrase}` };
    server.simulator.faults.add({ write: true, status: 400, body });
    const failed = (await server.call('undo_change', { change_id })).body;
    expect(failed.error).toContain('not with [REDACTED]');
    expect(leaksIn([failed, server.kept()], [passphrase])).toEqual([]);
  });

  it('gives no QR code for a profile that is too long for one', async () => {
    const server = await fresh();
    const routes = Array.from({ length: 80 }, (_, n) => `fd00:1111:2222:3333:4444:${n + 1}::/96`);
    const [item] = await itemsOf(
      server,
      await server.run('create_vpn_user', { name: 'A', routes }),
    );
    expect(item.text).toContain(routes.at(-1));
    expect(item).not.toHaveProperty('qr');
  });

  it('keeps it when nothing tells whether the write landed', async () => {
    const server = await fresh();
    server.simulator.faults.add({ write: true, status: 504 });
    const { body } = await server.call('rotate_wifi_password');
    expect(body.error).toContain('unknown');
    expect(await itemsOf(server, body)).toMatchObject([{ warning: expect.any(String) }]);
  });

  it('gives it while the console is away', async () => {
    const server = await fresh();
    const done = await server.run('rotate_wifi_password');
    server.simulator.faults.add({ path: 'wlanconf', status: 403 });
    expect(await itemsOf(server, done)).toMatchObject([
      { text: wlanOf(server).x_passphrase, warning: expect.stringContaining('could not be asked') },
    ]);
  });

  it('gives it after an approval, to a person and by no MCP tool', async () => {
    const server = await fresh();
    const seen: any[] = [];
    const mcp = async (name: string, args: object = {}, listing = 'full') => {
      const call = rpc('tools/call', { name, arguments: args });
      const reply = await fetch(`${server.url}/mcp?listing=${listing}`, {
        method: 'POST',
        headers: {
          authorization: `Bearer ${server.tokens.bot}`,
          'content-type': 'application/json',
          accept: 'application/json, text/event-stream',
        },
        body: JSON.stringify(call),
      });
      seen.push(await reply.json());
      return JSON.stringify(seen.at(-1));
    };
    const set = calls(
      ['rotate_wifi_password', {}],
      ['create_vouchers', { count: 2, minutes: 60 }],
      ['create_vpn_user', { name: 'Ana' }],
    );
    await mcp('apply_changes', { ...set, dry_run: true });
    const [change_id] = /chg_\w+/.exec(await mcp('apply_changes', set))!;
    expect(await mcp('apply_changes', set)).toContain(change_id);
    expect((await collect(server, { change_id })).body.error).toContain('it is pending approval');
    seen.push(await server.request(`/approvals/${change_id}/approve`, { body: {} }));

    const items = await itemsOf(server, { change_id }, 'bot');
    const codes = seen.at(-1).body.results[1].result.vouchers.map(({ code }) => String(code));
    const [passphrase, profile, ...vouchers] = items.map((item) => item.text);
    expect([passphrase, vouchers]).toEqual([wlanOf(server).x_passphrase, codes]);
    const [, privateKey] = /PrivateKey = (.+)/.exec(profile)!;

    expect(await mcp('list_changes', { change_id })).toContain('changes collect');
    expect(await mcp('collect_secrets', { change_id })).toContain('not available');
    for (const listing of ['compact', 'core']) {
      const call = { name: 'collect_secrets', arguments: { change_id } };
      expect(await mcp('call_tool', call, listing)).toContain('not available');
    }
    expect((await server.call('collect_secrets', { change_id })).status).toBe(404);
    const smuggled = calls(['collect_secrets', { change_id }]);
    expect(await mcp('apply_changes', smuggled)).toContain('"isError":true');
    for (const tool of ['list_wlans', 'list_vpn_users']) await mcp(tool, { fields: ['*'] });
    for (const tool of ['backup_config', 'export_config', 'list_config_history']) await mcp(tool);
    await mcp('undo_change', { change_id, dry_run: true });
    const undone = await server.run('undo_change', { change_id }, { as: 'bot' });
    expect(wlanOf(server).x_passphrase).toBe(OLD);
    await mcp('list_changes', { change_id: undone.change_id });

    await eventually(() => expect(posted.join()).toContain(change_id));
    expect(leaksIn([seen, undone, posted, server.kept()], [passphrase, privateKey!])).toEqual([]);
  });

  it('prints it with a QR code on the command line, or saves it for its owner alone', async () => {
    const server = await fresh();
    const { change_id } = await server.run('create_vpn_user', { name: 'Ana' });
    const [{ text: profile }] = await itemsOf(server, { change_id });
    const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
    const remote = { url: server.url, authToken: server.tokens.bot };
    await collectCommand(change_id, { ...remote, qr: true });
    const printed = write.mock.calls.map(([chunk]) => chunk).join('');
    expect(printed).toContain(profile);
    expect(printed).toContain('████');

    const out = join(server.dataDir, 'ana.conf');
    await collectCommand(change_id, { ...remote, out });
    expect([readFileSync(out, 'utf8'), statSync(out).mode & 0o777]).toEqual([profile, 0o600]);
    await expect(collectCommand(change_id, { ...remote, out })).rejects.toThrow(
      'Nothing was saved',
    );
  });

  it('escapes what a Wi-Fi QR code gives a meaning', () => {
    expect(wifiQrText({ name: String.raw`"A";P:b,\c`, hide_ssid: true }, 'x;y')).toBe(
      String.raw`WIFI:T:WPA;S:\"A\"\;P\:b\,\\c;P:x\;y;H:true;;`,
    );
  });
});
