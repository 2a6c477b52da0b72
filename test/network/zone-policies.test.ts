import { describe, expect, it } from 'vitest';
import { eventually } from '../support/eventually.js';
import { KEY_ONLY, LOGIN_ONLY } from '../support/server.js';
import { policiesBetween } from './firewall-support.js';
import { isOfficial, useSite } from './site.js';

const inner = { source_zone: 'Internal', destination_zone: 'Internal' };
const allow = { ...inner, name: 'Allow', action: 'allow' };
const block = { ...inner, name: 'Block', action: 'block' };

describe.each([
  ['10.0 with a key', { profile: '10.0' }, KEY_ONLY],
  ['a migrated 10.6 with a login', { profile: 10, migrated: true }, LOGIN_ONLY],
  ['11 with a key', { profile: 11 }, KEY_ONLY],
] as const)('zone policies on %s', (_, simulator, env) => {
  const site = useSite(10, { simulator, env });
  const order = () => policiesBetween(site, 'Internal', 'Internal');

  it('are made, found by their id, edited, ordered and deleted, and all of it is undone', async () => {
    const before = site.server.simulator.snapshot();
    const made = await site.run('create_firewall_policy', allow);
    const [listed] = await site.run('list_firewall_policies', { search: made.id });
    const { source, destination } = listed;
    expect([source.zone_name, destination.zone_name]).toEqual(['Internal', 'Internal']);
    delete source.zone_name;
    delete destination.zone_name;
    expect(made).toMatchObject({ ...listed, id: listed._id });

    const changes = [
      made,
      await site.run('update_firewall_policy', { policy: made.id, logging: true }),
      await site.run('update_firewall_policy', { policy: 'Block IoT to Staff', enabled: false }),
      await site.run('reorder_firewall_policies', { order: [made.id] }),
    ];
    expect(order()).toEqual(['Allow', 'Block IoT to Staff']);
    changes.push(await site.run('delete_firewall_policy', { policy: made.id }));
    changes.push(await site.run('delete_firewall_policy', { policy: 'Block IoT to Staff' }));
    expect(order()).toEqual([]);

    for (const change of changes.toReversed()) await site.undo(change);
    expect(site.server.simulator.snapshot()).toEqual(before);
  });

  it('let a network reach the internet', async () => {
    const args = { ...allow, source_network_ids: ['IoT'], destination_zone: 'External' };
    const made = await site.run('create_firewall_policy', args);
    expect(made).toMatchObject({ action: 'ALLOW', create_allow_respond: false });
    await site.undo(made);
  });

  it('have zones that are made, renamed and deleted', async () => {
    const before = site.server.simulator.snapshot();
    const made = await site.run('create_firewall_zone', { name: 'Lab', networks: ['Cameras'] });
    const renamed = await site.run('update_firewall_zone', { id: made._id, name: 'Bench' });
    expect(await site.run('list_firewall_zones', { search: 'Bench' })).toMatchObject([
      { _id: made._id, network_ids: [site.row('networkconf', 'Cameras')._id] },
    ]);
    await site.undo(renamed);
    await site.undo(made);
    expect(site.server.simulator.snapshot()).toEqual(before);
  });
});

describe('a zone policy', () => {
  const site = useSite();
  const planned = async (args) =>
    (await site.preview('create_firewall_policy', args)).would_create.firewall_policy;
  const edited = async (policy, updates) => {
    const change = await site.run('update_firewall_policy', { policy, updates });
    await site.undo(change);
    return change;
  };

  it.for([
    { destination_zone: 'External' },
    { source_zone: 'External' },
    { destination_zone: 'Gateway' },
    { source_zone: 'Gateway' },
    { protocol: 'icmp' },
    { connection_states: ['related', 'established'] },
  ])('with %j has no return traffic, and is refused if it asks for that', async (args) => {
    await site.undo(await site.run('create_firewall_policy', { ...allow, ...args }));
    expect(
      await site.refusal('create_firewall_policy', {
        ...allow,
        ...args,
        allow_return_traffic: true,
      }),
    ).toContain('return traffic');
  });

  it('has return traffic elsewhere, until an edit rules that out', async () => {
    expect(await planned(allow)).toMatchObject({ create_allow_respond: true });
    for (const updates of [
      { action: 'block' },
      { destination: { zone_id: 'External', matching_target: 'ANY' } },
    ]) {
      expect((await edited('Allow Guest Printing', updates)).create_allow_respond).toBe(false);
    }
  });

  it.for([
    ['BOTH', block],
    ['BOTH', { ...block, action: 'reject', source_network_ids: ['IoT'] }],
    ['IPV4', { ...block, ip_version: 'IPV4' }],
    ['IPV4', { ...block, source_addresses: ['10.1.0.0/16'] }],
    ['IPV6', { ...block, protocol: 'icmpv6' }],
    ['IPV4', allow],
    ['IPV6', { ...allow, destination_addresses: ['2001:db8::1'] }],
    ['BOTH', { ...allow, ip_version: 'IPV4_AND_IPV6' }],
  ] as const)('is for %s when made from %j', async ([version, args]) => {
    expect((await planned(args)).ip_version).toBe(version);
  });

  it.for([
    ['BOTH', {}, { action: 'block' }],
    ['BOTH', { source_network_ids: ['IoT'] }, { updates: { action: 'Reject' } }],
    ['IPV4', {}, { action: 'block', updates: { ip_version: 'IPV4' } }],
    ['IPV4', { source_addresses: ['10.1.0.0/16'] }, { action: 'block' }],
    ['IPV4', { protocol: 'icmp' }, { action: 'block' }],
    ['IPV4', {}, { logging: true }],
  ] as const)('is for %s when an allow with %j gets %j', async ([version, args, edit]) => {
    const toDmz = { ...allow, ...args, destination_zone: 'DMZ' };
    const made = await site.run('create_firewall_policy', toDmz);
    const change = await site.run('update_firewall_policy', { policy: made.id, ...edit });
    await site.undo(change);
    const { action, ip_version } = site.row('firewall-policies', 'Allow');
    await site.undo(made);
    expect([change.ip_version, action, ip_version]).toEqual([version, 'ALLOW', 'IPV4']);
  });

  it('takes a schedule as people type it, and refuses times that would not be read', async () => {
    const policy = 'Allow Guest Printing';
    const times = { time_range_start: '8:00', time_range_end: '18:00' };
    const schedule = { ...times, mode: 'every_week', repeat_on_days: ['Monday'] };
    expect((await edited(policy, { schedule })).schedule).toMatchObject({
      mode: 'EVERY_WEEK',
      repeat_on_days: ['mon'],
      time_range_start: '08:00',
    });
    const updates = { schedule: times };
    expect(await site.refusal('update_firewall_policy', { policy, updates })).toContain(
      'schedule.mode',
    );
  });

  it.for([
    [{ protocol: 'TCP/UDP' }, { protocol: 'tcp_udp' }],
    [{ destination: { matching_target: 'any' } }, { destination: { matching_target: 'ANY' } }],
    [{ destination: { regions: ['cn'] } }, { destination: { regions: ['CN'] } }],
    [
      { destination: { web_domains: ['Example.com'] } },
      { destination: { web_domains: ['example.com'] } },
    ],
  ])('takes %j as people type it', async ([updates, stored]) => {
    expect(await edited('Block IoT to Staff', updates)).toMatchObject(stored!);
  });

  it.for([
    [{ source: { zone_id: 'DMZ' } }, "'IoT' is in zone Internal"],
    [{ destination: { web_domains: ['https://example.com/'] } }, 'a domain name'],
    [{ protocol: 'icmp', ip_version: 'IPV4', destination: { port: '53' } }, 'no ports'],
  ] as const)('refuses %j, which would never match', async ([updates, cause]) => {
    const args = { policy: 'Block IoT to Staff', updates };
    expect(await site.refusal('update_firewall_policy', args)).toContain(cause);
  });

  it('is not made for a network of another zone', async () => {
    expect(
      await site.refusal('create_firewall_policy', { ...block, source_network_ids: ['Guest'] }),
    ).toContain("'Guest' is in zone Hotspot");
  });

  it('is found by its Integration id', async () => {
    const { _id } = site.row('firewall-policies', 'Allow Guest Printing');
    const stop = site.server.simulator.faults.add({ path: 'firewall-policies', status: 500 });
    const { result } = await site.run('list_firewall_policies', { search: 'Guest Printing' });
    const [official] = result;
    stop();
    expect(official._id).not.toBe(_id);
    const { would_delete } = await site.preview('delete_firewall_policy', { policy: official._id });
    expect(would_delete._id).toBe(_id);
  });

  const partial = (result) => ({ result, complete: false, note: expect.stringContaining('v2') });
  it.for([
    ['list_firewall_policies', 'firewall-policies', partial],
    ['list_firewall_zones', /firewall\/zone$/, (rows) => rows],
  ] as const)('%s does without v2', async ([tool, path, replyOf]) => {
    const args = { limit: 500, fields: ['name', 'action', 'index', 'zone_key', 'source.zone_id'] };
    const usual = await site.run(tool, args);
    site.server.simulator.faults.add({ path, status: 500 });
    expect(await site.run(tool, args)).toEqual(replyOf(usual));
  });

  it('is written without the Integration API, whose ordering may be broken', async () => {
    site.server.simulator.faults.add({ path: 'firewall/policies', status: 500 });
    const changes: any[] = [];
    const sent = await site.writesOf(async () => {
      changes.push(await site.run('create_firewall_policy', allow));
      changes.push(await site.run('reorder_firewall_policies', { order: ['Allow'] }));
    });
    expect(sent.map(isOfficial)).toEqual([false, false]);
    for (const change of changes.toReversed()) await site.undo(change);
  });

  it('matches by the filter that an update gives, and no longer by the old one', async () => {
    const { destination } = await edited('Allow Guest Printing', {
      destination: { network_ids: ['Staff'], port_group_id: 'Web Ports' },
    });
    expect(destination).toEqual({
      zone_id: site.row('firewall/zone', 'Internal')._id,
      matching_target: 'NETWORK',
      network_ids: [site.row('networkconf', 'Staff')._id],
      match_opposite_networks: false,
      port_matching_type: 'OBJECT',
      port_group_id: site.row('firewallgroup', 'Web Ports')._id,
      match_opposite_ports: false,
    });
  });

  it("takes an update in the Integration API's fields", async () => {
    const [list] = await site.run('list_traffic_matching_lists', { search: 'Scanners' });
    const ipAddressFilter = {
      type: 'TRAFFIC_MATCHING_LIST',
      trafficMatchingListId: list.id,
      matchOpposite: true,
    };
    const policy = await edited('Allow Guest Printing', {
      loggingEnabled: true,
      action: { type: 'BLOCK' },
      connectionStateFilter: ['NEW'],
      schedule: { mode: 'EVERY_WEEK', repeatOnDays: ['MONDAY'] },
      destination: {
        zoneId: site.row('firewall/zone', 'DMZ').external_id,
        trafficFilter: { type: 'IP_ADDRESS', ipAddressFilter },
      },
    });
    expect(policy).toMatchObject({
      logging: true,
      action: 'BLOCK',
      connection_state_type: 'CUSTOM',
      schedule: { mode: 'EVERY_WEEK', repeat_on_days: ['mon'], time_all_day: true },
    });
    expect(policy.destination).toEqual({
      zone_id: site.row('firewall/zone', 'DMZ')._id,
      matching_target: 'IP',
      matching_target_type: 'OBJECT',
      ip_group_id: site.row('firewallgroup', 'Known Scanners')._id,
      match_opposite_ips: true,
      port_matching_type: 'ANY',
      match_opposite_ports: false,
    });
  });

  it.for([
    { destination: { match_opposite_ips: true } },
    { destination: { match_opposite_ports: true } },
    { source: { client_macs: ['02:00:00:00:00:01'] } },
    { match_opposite_protocol: true },
    { connection_states: ['NEW'] },
    { match_ip_sec: true, match_ip_sec_type: 'MATCH_IP_SEC' },
    { schedule: { mode: 'EVERY_DAY', time_range_start: '08:00', time_range_end: '18:00' } },
  ])('shows %j in its default row', async (updates) => {
    const policy = 'Allow Guest Printing';
    const change = await site.run('update_firewall_policy', { policy, updates });
    const [row] = await site.run('list_firewall_policies', { search: change.id });
    await site.undo(change);
    expect(row).toMatchObject(updates);
  });

  it('stays journaled if the console goes away before it is in its place', async () => {
    const { simulator } = site.server;
    const toVpn = { destination_zone: 'VPN' };
    await site.run('create_firewall_policy', { ...allow, ...toVpn });
    await site.run('create_firewall_policy', { ...block, ...toVpn, ip_version: 'IPV6' });
    const { change_id } = await site.run('delete_firewall_policy', { policy: 'Allow' });

    const seen = simulator.requests.length;
    simulator.faults.add({ path: 'batch-reorder', hang: true });
    const undoing = site.undo({ change_id }).catch((error) => error.message);
    await eventually(() => expect(simulator.requests.at(-1)!.path).toContain('batch-reorder'));
    await simulator.faults.gone();
    const [, failed] = /"change_id":"(.*?)"/.exec(await undoing)!;
    simulator.faults.clear();
    await simulator.faults.back();

    expect(simulator.requests.slice(seen).filter(({ write }) => write)).toHaveLength(2);
    expect(policiesBetween(site, 'Internal', 'VPN')).toEqual(['Block', 'Allow']);
    expect(await site.run('list_changes', { search: failed })).toMatchObject([
      { status: 'partial' },
    ]);
    await site.undo({ change_id: failed! });
    expect(policiesBetween(site, 'Internal', 'VPN')).toEqual(['Block']);
  });
});

describe('a new policy whose console goes away before it is in its place', () => {
  const site = useSite();

  it('is partial, and an undo removes it', async () => {
    const { simulator } = site.server;
    const toVpn = { destination_zone: 'VPN' };
    await site.run('create_firewall_policy', { ...allow, ...toVpn });
    const before = simulator.snapshot();

    simulator.faults.add({ path: 'batch-reorder', hang: true });
    const narrow = { ...block, ...toVpn, source_network_ids: ['IoT'] };
    const creating = site.server.call('create_firewall_policy', narrow);
    await eventually(() => expect(simulator.requests.at(-1)!.path).toContain('batch-reorder'));
    await simulator.faults.gone();
    const { change_id } = (await creating).body;
    simulator.faults.clear();
    await simulator.faults.back();

    expect(policiesBetween(site, 'Internal', 'VPN')).toEqual(['Allow', 'Block']);
    expect(await site.run('list_changes', { change_id })).toMatchObject([{ status: 'partial' }]);
    await site.undo({ change_id });
    expect(simulator.snapshot()).toEqual(before);
  });
});

describe('a new policy among migrated ones', () => {
  const site = useSite(11);
  const order = () => policiesBetween(site, 'Internal', 'Internal');

  it('blocks ahead of a broader allow, and behind its exceptions', async () => {
    const printer = { destination_addresses: ['192.168.10.22'] };
    await site.run('create_firewall_policy', { ...allow, ...printer, name: 'Printer' });
    const lans = {
      source_addresses: ['192.168.0.0/16'],
      destination_addresses: ['192.168.0.0/16'],
    };
    await site.run('create_firewall_policy', { ...allow, ...lans, name: 'LANs' });
    const sides = { source_network_ids: ['Cameras'], destination_network_ids: ['Staff'] };
    await site.run('create_firewall_policy', { ...block, ...sides });
    expect(order()).toEqual(['Block IoT to Staff', 'Printer', 'Block', 'LANs']);
  });

  it('returns to its place when a move to other zones is undone', async () => {
    const before = order();
    const updates = { destination: { zone_id: 'DMZ', matching_target: 'ANY' } };
    await site.undo(await site.run('update_firewall_policy', { policy: 'Printer', updates }));
    expect(order()).toEqual(before);
  });

  it('allows ahead of a broader block', async () => {
    const sides = { source_network_ids: ['IoT'], destination_addresses: ['192.168.10.5'] };
    await site.run('create_firewall_policy', { ...allow, ...sides });
    expect(order().slice(0, 2)).toEqual(['Allow', 'Block IoT to Staff']);
  });
});
