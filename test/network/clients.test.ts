import { describe, expect, it } from 'vitest';
import { useSite } from './site.js';

const STRANGER = '02:00:5e:10:00:01';

describe('DHCP reservations', () => {
  const site = useSite();
  const user = (hostname: string) => site.row('user', hostname, 'hostname');

  it('clears one and adds it again by updating the same record', async () => {
    const { _id, mac } = user('printer');
    const cleared = await site.writes('delete_static_dhcp_lease', { lease_id: _id });
    expect(cleared).toMatchObject([{ method: 'PUT', body: { use_fixedip: false } }]);
    expect(await site.run('list_dhcp_leases', { search: mac })).toEqual([]);

    const lease = { mac: mac.toUpperCase(), ip: ' 192.168.1.60 ', network_id: 'default' };
    expect(await site.run('create_static_dhcp_lease', lease)).toMatchObject({
      _id,
      name: 'Printer',
      use_fixedip: true,
      created: { dhcp_lease: { mac, fixed_ip: '192.168.1.60' } },
    });
  });

  it('switches on what it sets, and finds the network from the address', async () => {
    const args = { mac: 'thermostat', fixed_ip: '192.168.1.61', local_dns_record: 'Heat.LAN.' };
    await site.run('update_static_dhcp_lease', args);
    expect(user('thermostat')).toMatchObject({
      use_fixedip: true,
      network_id: site.row('networkconf', 'Default')._id,
      local_dns_record: 'heat.lan',
      local_dns_record_enabled: true,
    });
  });

  it('fails when the console does not store the switch', async () => {
    site.server.simulator.faults.add({ write: true, dropField: 'use_fixedip' });
    const args = { mac: 'workshop-plug', fixed_ip: '192.168.1.62' };
    expect(await site.error('update_static_dhcp_lease', args)).toContain('use_fixedip');
  });

  it('keeps a later name when a delete is undone', async () => {
    const deleted = await site.run('delete_static_dhcp_lease', { lease_id: 'Build Server' });
    const { mac } = user('build-server');
    await site.run('update_clients', { updates: [{ mac, name: 'CI' }] });
    await site.undo(deleted);
    expect(user('build-server')).toMatchObject({ name: 'CI', use_fixedip: true });
  });

  it.each([
    [{ ip: '10.99.0.5' }, 'not a host address'],
    [{ ip: '192.168.1.1' }, 'not a host address'],
    [{ ip: '192.168.1.255' }, 'not a host address'],
    [{ ip: '192.168.1.20' }, "reserved for 'NAS'"],
    [{ ip: 'soon' }, 'ip must be an IPv4 address'],
    [{ network_id: 'Nowhere' }, 'No network'],
    [{ name: 'a\u0007b' }, 'control characters'],
  ])('refuses %j', async (args, cause) => {
    const lease = { mac: STRANGER, ip: '192.168.1.70', network_id: 'Default', ...args };
    expect(await site.refusal('create_static_dhcp_lease', lease)).toContain(cause);
  });

  it('points each of create and update to the other', async () => {
    const again = { mac: user('nas').mac, ip: '192.168.1.71', network_id: 'Default' };
    expect(await site.refusal('create_static_dhcp_lease', again)).toContain('update_static_dhcp');
    const unknown = { mac: STRANGER, fixed_ip: '192.168.1.71' };
    expect(await site.refusal('update_static_dhcp_lease', unknown)).toContain('create_static_dhcp');
  });
});

describe('a reservation from before Network 11', () => {
  const site = useSite(11);

  it('keeps the former id of its network', async () => {
    const { _id, legacy_id } = site.row('networkconf', 'Default');
    const args = { mac: 'NAS', fixed_ip: '192.168.1.72', network_id: _id };
    const { sent_fields, network_id } = await site.run('update_static_dhcp_lease', args);
    expect(sent_fields).toEqual(['fixed_ip', 'use_fixedip']);
    expect(network_id).toBe(legacy_id);
  });
});

describe('clients', () => {
  const site = useSite();
  const user = (hostname: string) => site.row('user', hostname, 'hostname');

  it.each([
    (mac: string) => mac.toUpperCase(),
    (mac: string) => ` ${mac.replaceAll(':', '-')} `,
    (mac: string) => mac.replaceAll(':', ''),
    () => 'Jonas-Phone',
  ])('takes spelling %# of a client and sends its plain MAC', async (spell) => {
    const { mac } = user('jonas-phone');
    expect(await site.writes('block_client', { mac: spell(mac) })).toMatchObject([
      { body: { cmd: 'block-sta', mac } },
    ]);
  });

  it('finds a renamed client by its host name too', async () => {
    user('priya-tablet').name = 'Slate';
    expect((await site.run('get_client_stats', { mac: 'priya-tablet' })).name).toBe('Slate');
  });

  it('leaves a client blocked when a second block is undone', async () => {
    await site.run('block_client', { mac: 'old-laptop' });
    await site.undo(await site.run('block_client', { mac: 'old-laptop' }));
    expect(user('old-laptop').blocked).toBe(true);
  });

  it('says when a MAC is new, and does not pretend to unblock or reconnect it', async () => {
    expect(await site.preview('block_client', { mac: STRANGER })).toMatchObject({
      client_known: false,
      note: expect.stringContaining('never seen'),
    });
    expect(await site.refusal('unblock_client', { mac: STRANGER })).toContain('never seen');
    expect(await site.refusal('reconnect_client', { mac: 'old-laptop' })).toContain(
      'not connected',
    );
  });

  it('asks for a client that the list leaves out', async () => {
    site.server.simulator.faults.add({ path: 'list/user', status: 200, body: { data: [] } });
    const updates = [{ mac: user('laser-cutter').mac, name: 'Laser' }];
    expect(await site.run('update_clients', { updates })).toMatchObject({ updated: 1 });
  });

  it('names a single client in the summary of its change', async () => {
    await site.run('update_clients', { updates: [{ mac: user('printer').mac, note: 'Room 4' }] });
    expect(JSON.stringify(await site.run('list_changes'))).toContain("name or note of 'Printer'");
  });

  it('reports each client of a batch, and goes on after one fails', async () => {
    site.server.simulator.faults.failWrite(1);
    const updates = [
      { mac: user('maya-phone').mac, name: 'Refused' },
      { mac: user('thermostat').mac, name: ' Hall ', note: null },
      { mac: user('nas').mac, name: 'NAS', note: '' },
      { mac: STRANGER, name: 'Nobody' },
    ];
    const { results, ...counts } = await site.run('update_clients', { updates });
    expect(counts).toMatchObject({ updated: 1, unchanged: 1, not_found: 1, failed: 1 });
    expect(results[1]).toMatchObject({ changes: { name: { old: '', new: 'Hall' } } });
    expect(user('thermostat')).toMatchObject({ name: 'Hall', noted: true });
  });

  it('sends nothing for a batch that changes nothing, and fails one that finds nobody', async () => {
    const same = { updates: [{ mac: user('nas').mac, name: 'NAS' }] };
    expect(await site.writes('update_clients', same)).toEqual([]);
    const nobody = { updates: [{ mac: STRANGER, name: 'Nobody' }] };
    expect((await site.server.call('update_clients', nobody)).body).toMatchObject({
      error: expect.stringContaining('No client'),
      not_found: 1,
    });
  });

  it.each([
    [[{ mac: STRANGER }], 'name or a note'],
    [[{ mac: STRANGER, note: 'a\nb' }], 'control characters'],
    [[STRANGER, STRANGER.toUpperCase()].map((mac) => ({ mac, name: 'x' })), 'more than once'],
    [[], 'at least 1'],
  ])('refuses the batch %j', async (updates, cause) => {
    expect(await site.refusal('update_clients', { updates })).toContain(cause);
  });
});
