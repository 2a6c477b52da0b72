import { describe, expect, it } from 'vitest';
import { LOCAL_OPERATOR } from '../../src/auth/local-operator.js';
import { JournalUpkeep } from '../../src/changes/journal/journal-upkeep.js';
import { EntryTitles } from '../../src/rest/entry-titles.js';
import { Store } from '../../src/store/store.js';
import { useServer } from '../support/server.js';

const SECRET = 'ZQ-horse';
const group = (name) => ({ name, group_type: 'port-group', members: ['80'] });
const forward = (name) => ({ name, dst_port: '7443', fwd: '192.168.1.50', fwd_port: '443' });

const server = useServer({
  tokens: { bot: 'network', reader: 'network.read', careful: 'network|!network/delete_*' },
  env: { MCP_UNIFI_APPROVAL_REQUIRED: 'network/create_port_forward' },
});
const find = async (query = '') => (await server.request(`/audit?${query}`)).body.entries;
const statuses = async (query) => (await find(query)).map(({ status }) => status).reverse();
const asBot = async (tool, args) => (await server.call(tool, args, { as: 'bot' })).body;
const db = () => server.app.get(Store).db;

describe('what became of a write', () => {
  it('tells a dry run, a waiting delete, an unconfirmed one and a confirmed one apart', async () => {
    await asBot('create_firewall_group', { ...group('Café printers'), dry_run: true });
    const { _id, change_id } = await asBot('create_firewall_group', group('Café printers'));
    await asBot('delete_firewall_group', { group_id: _id });
    const search = 'search=CAFE+print';
    expect(await statuses(search)).toEqual(['dry_run', 'applied', 'pending_confirmation']);

    const [{ change }] = await find(search);
    expect(await server.run('list_changes', { change_id: change })).toHaveLength(1);

    const expires_at = new Date(0).toISOString();
    await db().updateTable('changes').set({ expires_at }).execute();
    expect(await statuses(search)).toEqual(['dry_run', 'applied', 'unconfirmed']);
    await server.app.get(JournalUpkeep).prune();

    const { token } = await asBot('delete_firewall_group', { group_id: _id });
    const deleted = await asBot('confirm_destructive_action', { token });
    const summary = "Delete firewall group 'Café printers'";
    expect(await find(search)).toMatchObject([
      { tool: 'confirm_destructive_action', status: 'applied', summary, change: deleted.change_id },
      { outcome: 'success', status: 'applied', summary, change: deleted.change_id },
      { outcome: 'success', status: 'unconfirmed', summary },
      { status: 'applied', summary: "Create firewall group 'Café printers'", change: change_id },
      { status: 'dry_run' },
    ]);
  });

  it('has the title that Changes shows, where the summary lists fields', async () => {
    const port = { device_mac: 'Core Switch', port_idx: 12, enable: false };
    await asBot('set_port_state', { ...port, dry_run: true });
    const { change_id } = await asBot('set_port_state', port);
    await server.run('undo_change', { change_id, dry_run: true });
    await server.run('undo_change', { change_id });

    const entries = await find('limit=4');
    const title = 'Turn off port 12 of “Core Switch”';
    const undo = `Undo: ${title}`;
    expect(entries.map((entry) => entry.title)).toEqual([undo, undo, title, title]);
    expect(entries[2].summary).toBe('Set enable of Core Switch port 12');
    expect((await server.request(`/audit/entries/${entries[2].id}`)).body.title).toBe(title);
  });

  it('keeps the summary as the title if a result has steps of another kind', async () => {
    const summary = 'Set level of the outlet';
    const entry: any = { status: 'dry_run', summary, result: { steps: [{ diff: { level: 1 } }] } };
    const titled = await server.app.get(EntryTitles).addTo(LOCAL_OPERATOR, [entry]);
    expect(titled).toMatchObject([{ title: summary }]);
  });

  it('follows a request to its decision, in the filter and the chart too', async () => {
    const { change_id } = await asBot('create_port_forward', forward('Tunnel'));
    expect(await statuses('search=tunnel')).toEqual(['pending_approval']);
    await server.request(`/approvals/${change_id}/reject`, {
      method: 'POST',
      body: { reason: 'no' },
    });
    expect(await find('status=rejected&client=bot')).toMatchObject([{ change: change_id }]);
    expect(await find('status=pending_approval')).toEqual([]);
    const { totals } = (await server.request('/audit/stats?status=rejected&search=tunnel')).body;
    expect(totals.success).toBe(2);
  });

  it('tells a withdrawn request from a rejected one', async () => {
    const { change_id } = await asBot('create_port_forward', forward('Regret'));
    await asBot('withdraw_change', { change_id });
    expect(await statuses('search=regret')).toEqual(['withdrawn', 'withdrawn']);
  });

  it('counts the sets that a tool was among, as the list shows them', async () => {
    const changes = [{ tool: 'block_client', arguments: { mac: 'NAS' } }];
    await server.run('apply_changes', { changes, dry_run: true });
    expect(await find('tool=block_client')).toHaveLength(1);
    const { totals } = (await server.request('/audit/stats?tool=block_client&bucket=hour')).body;
    expect(totals.success).toBe(1);
  });

  it('does not show as a mere error a call that changed the console', async () => {
    server.simulator.faults.add({ write: true, alterFields: { name: 'Cut' }, times: 1 });
    await server.call('update_wlan', { wlan_id: 'Harbour IoT', updates: { name: 'Cut short' } });
    expect(await find('status=unverified')).toMatchObject([
      { tool: 'update_wlan', outcome: 'error' },
    ]);
  });

  it('is still known when the journal has forgotten the changes', async () => {
    const before = await statuses('client=bot');
    await db().deleteFrom('changes').execute();
    expect(await statuses('client=bot')).toEqual(before);
  });

  it('opens one entry by its id', async () => {
    const [entry] = await find('limit=1');
    expect((await server.request(`/audit/entries/${entry.id}`)).body).toEqual(entry);
    expect((await server.request('/audit/entries/1-1')).status).toBe(404);
  });
});

describe('a refused call', () => {
  async function refused(tool, args, as = 'reader') {
    const { body } = await server.call(tool, args, { as });
    const [entry] = await find('limit=1');
    expect(JSON.stringify([body, entry])).not.toContain('ZQ');
    return { body, entry };
  }

  it('tells the operator, and not the caller, a misspelt tool from a forbidden one', async () => {
    const forbidden = await refused('update_wlan', {});
    const misspelt = await refused('update_wlna', {});
    expect(forbidden.entry).toMatchObject({
      status: 'refused',
      refusal: { cause: 'no_grant', grant: 'network/update_wlan@default' },
    });
    expect(misspelt.entry).toMatchObject({
      outcome: 'refused',
      status: 'unknown_tool',
      refusal: { nearest: 'update_wlan' },
    });
    expect(JSON.stringify(misspelt.body).replace('wlna', 'wlan')).toBe(
      JSON.stringify(forbidden.body),
    );
    expect((await server.request('/audit/verify')).body.status).toBe('intact');
  });

  it('names a grant to write for a tool that comes with any', async () => {
    const { entry } = await refused('undo_change', { change_id: 'chg_1' });
    expect(entry.refusal).toEqual({
      cause: 'no_grant',
      tool: 'undo_change',
      grant: 'network.write',
    });
  });

  it('names the denial that barred a call of a set', async () => {
    const changes = [{ tool: 'delete_wlan', arguments: { wlan_id: 'Lab' } }];
    const { entry } = await refused('apply_changes', { changes }, 'careful');
    expect(entry).toMatchObject({
      args: { changes },
      refusal: { cause: 'denial', tool: 'delete_wlan', grant: '!network/delete_*' },
    });
  });

  it('keeps the calls of a set that came as a string of JSON', async () => {
    const changes = [{ tool: 'delete_wlan', arguments: { wlan_id: 'Lab' } }];
    const sent = { changes: JSON.stringify(changes) };
    expect((await refused('apply_changes', sent)).entry.args).toEqual({ changes });
  });

  const updates = { name: 'Lab: 2nd floor', enabled: false, wpa_mode: 'wpa2', dtim_na: 3 };
  it.each([
    ['update_wlan', updates],
    ['update_wlan', JSON.stringify(updates)],
    ['update_wlna', updates],
  ])('keeps what %s was asked: %j', async (tool, sent) => {
    const { entry } = await refused(tool, { wlan_id: 'Guest', updates: sent });
    expect(entry.args).toEqual({ wlan_id: 'Guest', updates });
  });

  it.each([
    { x_passphrase: SECRET, name: `Lab ${SECRET}` },
    { x_pasphrase: SECRET, kennwort: SECRET, key: SECRET, value: SECRET, wep_key: SECRET },
    { security: SECRET, wpa_mode: SECRET, enabled: SECRET, vlan: SECRET, note: SECRET },
    { name: `passphrase: ${SECRET}` },
    { name: JSON.stringify({ x_passphrase: SECRET }) },
    { kennwort: { name: SECRET }, codes: [SECRET], passwords: { [SECRET]: true } },
  ])('keeps no secret of %j', async (updates) => {
    const { entry } = await refused('update_wlan', { updates });
    expect(Object.keys(entry.args.updates)).toEqual(Object.keys(updates).sort());
    await refused('apply_changes', { changes: [{ tool: 'update_wlan', arguments: { updates } }] });
    expect(await find('search=zq')).toEqual([]);
  });

  it('masks a number under an unknown name, which may be a PIN', async () => {
    const { entry } = await refused('update_wlan', { updates: { pni: 90210 } });
    expect(entry.args.updates).toEqual({ pni: '***' });
  });

  it('keeps the beginning of what is too much', async () => {
    const call = (n) => ({ tool: 'create_firewall_group', arguments: group(`${n} `.repeat(60)) });
    const changes = Array.from({ length: 1000 }, (_, n) => call(n));
    const { entry } = await refused('apply_changes', { changes });
    expect(entry.args.changes[0]).toEqual(changes[0]);
    expect(entry.args.changes.at(-1)).toBe('(not recorded)');
    expect(JSON.stringify(entry).length).toBeLessThan(16_000);
  });
});
