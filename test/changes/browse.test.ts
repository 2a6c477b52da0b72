import { describe, expect, it } from 'vitest';
import { Store } from '../../src/store/store.js';
import { useServer } from '../support/server.js';
import { newForward } from './forwards.js';
import { STANDARD } from './rollout-helpers.js';
import { calls } from './set-calls.js';

describe('GET /changes', () => {
  const server = useServer({
    simulator: { sites: ['north'] },
    tokens: {
      bot: 'network',
      north: 'network@default/north',
      noWifi: 'network|!network/update_wlan',
      noNetworks: 'network|!network/list_networks',
      reader: 'network.read',
    },
    env: { UNIFI_SITE: '*' },
  });
  const controller = 'default/default';
  const get = async (query = {}, as = 'admin') =>
    (await server.request(`/changes?${new URLSearchParams(query).toString()}`, { as })).body;
  const ids = async (query, as?) => (await get(query, as)).rows.map((row) => row.change_id);
  const run = (tool, args, as?) => server.run(tool, { controller, ...args }, { as });

  it('finds a change by the name of any of its records, by tool and by client', async () => {
    const set = calls(
      ['create_port_forward', newForward('Kiosk')],
      ['create_port_forward', newForward('Büro 100%')],
      ['update_port_forward', { forward_id: 'Build SSH', updates: { name: 'Night shift' } }],
    );
    const { change_id } = await run('apply_changes', set, 'bot');
    await run('create_port_forward', newForward('Büro 1000'));
    for (const search of [
      'BÜRO 100%',
      ' kiosk  buro',
      'night-shift',
      '"Build SSH"',
      '“kiosk”',
      change_id,
    ])
      expect(await ids({ search }), search).toEqual([change_id]);
    expect(await ids({ tool: 'apply_changes' })).toEqual([change_id]);
    expect(await ids({ client: 'bot' })).toEqual([change_id]);
    expect(await ids({ client: 'bot', tool: 'create_port_forward' })).toEqual([]);
    expect((await get({ status: 'done' })).error).toMatch(/status/);
  });

  it('finds a value that only the details of a step hold', async () => {
    const group = { name: 'Partners', group_type: 'address-group', members: ['203.0.113.77'] };
    const { change_id } = await run('create_firewall_group', group);
    expect(await ids({ search: '203.0.113.77' })).toEqual([change_id]);
  });

  it('matches no secret, and nothing outside the scope', async () => {
    const updates = { x_passphrase: 'tangerine-dream-42' };
    const { change_id } = await run('update_wlan', { wlan_id: 'Harbour IoT', updates });
    expect(await ids({ search: 'harbour iot' })).toEqual([change_id]);
    expect(await ids({ search: 'tangerine' })).toEqual([]);
    for (const as of ['north', 'noWifi', 'reader']) {
      expect(await ids({ search: 'harbour iot' }, as), as).toEqual([]);
      expect((await get({ list: 'names' }, as)).tools, as).not.toContain('update_wlan');
      expect((await server.request(`/changes/${change_id}`, { as })).status).toBe(404);
    }
    expect(await get({ list: 'names' })).toMatchObject({
      tools: expect.arrayContaining(['update_wlan']),
      clients: expect.arrayContaining(['admin']),
    });
  });

  it('matches no record that the reader is denied', async () => {
    const updates = { networkconf_id: 'Cameras' };
    const { change_id } = await run('update_wlan', { wlan_id: 'Harbour IoT', updates });
    expect(await ids({ search: 'cameras' })).toEqual([change_id]);
    expect(await ids({ search: 'cameras' }, 'noNetworks')).toEqual([]);
    expect(await ids({ search: 'harbour iot' }, 'noNetworks')).toContain(change_id);
  });

  it('lists what has yet to end or to be collected, and a rollout in place of its sites', async () => {
    const rollout = await server.run('apply_changes', {
      ...STANDARD,
      controllers: ['*'],
      undo_at: '2h',
    });
    const vouchers = await run('create_vouchers', { name: 'Lobby', count: 2 });
    const { rows } = await get({ list: 'open' });
    expect(rows).toMatchObject([
      { change_id: vouchers.change_id, collect: { until: expect.any(String) } },
      { change_id: rollout.change_id, ending: 'scheduled', sites: [{}, {}] },
    ]);
    expect(await ids({ search: 'standard north' })).toEqual([rollout.change_id]);
    expect(await ids({ list: 'open' }, 'north')).toEqual([rollout.sites[1].change_id]);

    const { items } = (await server.request(`/changes/${vouchers.change_id}/collect`, { body: {} }))
      .body;
    expect(await ids({ search: items[0].text.match(/\d{5}-?\d{5}/)[0] })).toEqual([]);
  });

  it('audits each reply that tells something new, and no repeat', async () => {
    const audited = async () =>
      (await server.auditEntries()).filter(({ tool }) => tool === 'browse_changes').length;
    const { tag } = await get();
    const before = await audited();
    expect(await get({ seen: tag })).toEqual({ tag, unchanged: true });
    expect(await audited()).toBe(before);
    await run('create_port_forward', newForward('News'));
    expect((await get({ seen: tag })).rows[0].summary).toContain('News');
    expect(await audited()).toBe(before + 1);
  });

  // CHANGE_ROWS=100000 is the full size.
  it('pages through every change, and searches behind the latest 1,000', async () => {
    const count = Number(process.env.CHANGE_ROWS ?? 1100);
    const { change_id } = await run('create_port_forward', newForward('Needle'));
    const { db } = server.app.get(Store);
    const query = db.selectFrom('changes').selectAll().where('id', '=', change_id);
    const row = await query.executeTakeFirstOrThrow();
    const copyOf = (n: number) => ({
      ...row,
      id: `chg_${n}`,
      search_text: row.search_text!.replaceAll('needle', `straw ${n}`),
      created_at: new Date(Date.parse(row.created_at) + 1 + n).toISOString(),
    });
    for (let n = 0; n < count; n += 100) {
      const copies = Array.from({ length: 100 }, (_, k) => copyOf(n + k));
      await db.insertInto('changes').values(copies).execute();
    }
    expect(await ids({ search: 'needle' })).toEqual([change_id]);
    const { rows, next } = await get();
    expect(rows).toHaveLength(50);
    expect((await ids({ before: next }))[0]).toBe(`chg_${count - 51}`);
  }, 300_000);
});
