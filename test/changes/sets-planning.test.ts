import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { useResetServer } from '../support/reset-server.js';
import { writesTo } from '../support/whole-catalogue.js';
import { calls, LAB, LAB_WIFI, labCalls } from './set-calls.js';
import { HOUR, pass } from './timed-helpers.js';

const reset = useResetServer();
const fresh = () => reset({ plugins: ['examples/plugin'], env: { MCP_UNIFI_CACHE_TTL_MS: '0' } });

const PRINTER = '02:00:00:01:00:03';
const policy = (name, more = {}): [string, object] => [
  'create_firewall_policy',
  { name, action: 'BLOCK', source_zone: 'Hotspot', destination_zone: 'Internal', ...more },
];
const visitor = (first_name): [string, object] => [
  'create_visitor',
  {
    first_name,
    last_name: 'Visitor',
    doors: ['Front Door'],
    valid_from: '2090-01-01T09:00:00Z',
    valid_until: '2090-01-01T17:00:00Z',
  },
];

const SCENARIOS: Record<string, [string, object][]> = {
  'a VLAN with Wi-Fi and one exception': labCalls,
  "a leaver's badge and devices": [
    ['set_access_user_status', { user_id: 'Priya Raman', status: 'DEACTIVATED' }],
    ['revoke_credential', { credential_id: "Priya Raman's card" }],
    ['block_client', { mac: 'Build Server' }],
    ['delete_vpn', { id: 'Contractors' }],
  ],
  'a record that is made, renamed and used under its new name': [
    ['create_vlan', LAB],
    ['update_vlan', { network_id: 'Lab', updates: { name: 'Bench' } }],
    ['create_wlan', { ...LAB_WIFI, network_id: 'Bench' }],
    // The console cannot unset this field again.
    ['update_wlan', { wlan_id: 'Lab Wi-Fi', updates: { minrate_ng_data_rate_kbps: 6000 } }],
    ['add_wlan_key', { wlan_id: 'Lab Wi-Fi', passphrase: 'a-private-key', network_id: 'IoT' }],
    policy('No bench', { destination_network_ids: ['Bench'] }),
  ],
  'a name and port that a delete frees': [
    ['create_vlan', LAB],
    ['delete_vlan', { network_id: 'Lab' }],
    ['create_vlan', { ...LAB, subnet: '10.78.0.0/24' }],
    ['create_wlan', LAB_WIFI],
    ['delete_port_forward', { forward_id: 'NAS HTTPS' }],
  ],
  'two edits of one field, and of two ports of one switch': [
    ['update_wlan', { wlan_id: 'Harbour IoT', updates: { name: 'One' } }],
    ['update_wlan', { wlan_id: 'One', updates: { name: 'Two', hide_ssid: true } }],
    ['update_switch_port', { device_mac: 'Workshop Switch', port_idx: 4, name: 'Lathe' }],
    ['rename_device', { device_mac: 'Workshop Switch', name: 'Shop' }],
    ['update_switch_port', { device_mac: 'Shop', port_idx: 5, name: 'Mill' }],
    ['update_switch_port', { device_mac: 'Shop', port_idx: 4, name: 'Saw' }],
  ],
  'a reservation that a forward names by its client': [
    ['create_vlan', LAB],
    [
      'create_static_dhcp_lease',
      { mac: '02:00:00:01:00:04', ip: '10.77.0.5', network_id: 'Lab', name: 'Rig' },
    ],
    ['create_port_forward', { name: 'Rig', fwd: 'Rig', fwd_port: '22', dst_port: '2201' }],
  ],
  'a matching list that is used as a group, and the reverse': [
    ['create_traffic_matching_list', { name: 'Print', type: 'PORTS', members: ['631'] }],
    ['update_firewall_group', { group_id: 'Print', members: ['631', '9100'] }],
    policy('No printing', { protocol: 'tcp' }),
    [
      'update_firewall_policy',
      { policy: 'No printing', updates: { destination: { port_group_id: 'Print' } } },
    ],
    ['create_firewall_group', { name: 'Mail', group_type: 'port-group', members: ['25'] }],
    ['update_traffic_matching_list', { id: 'Mail', members: ['25', '587'] }],
    ['update_firewall_group', { group_id: 'Web Ports', name: 'Web', members: ['80'] }],
    ['update_traffic_matching_list', { id: 'Web', members: ['443'] }],
  ],
  'policies that are made and then ordered': [
    ['create_firewall_zone', { name: 'Lab zone' }],
    policy('First', { source_zone: 'Lab zone', protocol: 'tcp', action: 'ALLOW' }),
    policy('Second', { source_zone: 'Lab zone', protocol: 'udp', action: 'ALLOW' }),
    ['reorder_firewall_policies', { order: ['Second', 'First'] }],
  ],
  'a Protect record that is made and then used': [
    ['create_arm_profile', { name: 'Weekend' }],
    ['create_arm_profile', { name: 'Holiday' }],
    ['update_arm_profile', { arm_profile_id: 'Weekend', delay_minutes: 5 }],
    ['set_alarm_armed', { armed: true, arm_profile_id: 'Holiday' }],
    ['update_camera', { camera_id: 'Driveway', name: 'Drive' }],
    ['update_camera', { camera_id: 'Drive', name: 'Gate' }],
  ],
  'switches that are set and set again': [
    ['set_doorbell_message', { camera_id: 'Front Doorbell', text: 'Back soon' }],
    ['set_doorbell_message', { camera_id: 'Front Doorbell', text: 'Use the side door' }],
    ['add_wlan_key', { wlan_id: 'Harbour', passphrase: 'a-private-key', network_id: 'IoT' }],
    ['remove_wlan_key', { wlan_id: 'Harbour', network_id: 'IoT' }],
  ],
  "two edits of one person's door policies": [
    ['assign_access_policies', { user_id: 'Tom Becker', add: ['IT'] }],
    ['assign_access_policies', { user_id: 'Tom Becker', add: ['Administrators'] }],
  ],
  'a visitor who is made and then edited': [
    visitor('Ada'),
    visitor('Ben'),
    ['update_visitor', { visitor_id: 'Ben Visitor', remarks: 'Brings a ladder' }],
  ],
  "a plugin's edit on top of Network's": [
    ['update_clients', { updates: [{ mac: PRINTER, note: 'Room 4' }] }],
    ['example_tag_asset', { mac: PRINTER, tag: 'IT-7' }],
  ],
};

/** Without the random ids and the times that differ from one reset of the simulator to the next. */
const comparable = (snapshot) =>
  JSON.parse(JSON.stringify(snapshot).replaceAll(/[\da-f-]{36}|\b1\d{9}(\d{3})?\b/g, '0'));

describe('a later call sees the earlier ones', () => {
  it.for(Object.entries(SCENARIOS))('%s', async ([, pairs]) => {
    let server = await fresh();
    for (const [tool, args] of pairs) await server.run(tool, args);
    const oneByOne = comparable(server.simulator.snapshot());

    server = await fresh();
    const before = server.simulator.snapshot();
    const { change_id, results } = await server.run('apply_changes', calls(...pairs));
    expect(comparable(server.simulator.snapshot())).toEqual(oneByOne);
    expect(results.map(({ tool }) => tool)).toEqual(pairs.map(([tool]) => tool));
    expect(JSON.stringify(results)).not.toContain('<new');
    expect(await server.run('list_changes')).toMatchObject([{ change_id, status: 'applied' }]);

    const preview = await server.run('undo_change', { change_id, dry_run: true });
    expect(preview.impact.warnings.join()).not.toMatch(/edited since|not undone/);
    await server.run('undo_change', { change_id });
    expect(server.simulator.snapshot()).toEqual(before);
  });

  it.for([
    [['create_vlan', { ...LAB, name: 'Other', subnet: '10.78.0.0/24' }], /77/],
    [['create_wlan', { ...LAB_WIFI, network_id: 'Lob' }], /Did you mean 'Lab'/],
  ] as [[string, object], RegExp][])('refuses %j after create_vlan', async ([call, problem]) => {
    const server = await fresh();
    const { body } = await server.call('apply_changes', calls(['create_vlan', LAB], call));
    expect(body).toMatchObject({ call: 2, error: expect.stringMatching(problem) });
    expect(body.error).toContain(`Call 2 (${call[0]}): `);
    expect(writesTo(server)).toEqual([]);
  });

  it('revokes a stream that an earlier call shares', async () => {
    const server = await fresh();
    const stream = (enabled): [string, object] => [
      'set_camera_streams',
      { camera_id: 'Back Yard', qualities: ['medium'], enabled },
    ];
    await server.run('apply_changes', calls(stream(true), stream(false)));
    expect((await server.run('get_camera_streams', { camera_id: 'Back Yard' })).medium).toBe(false);
  });

  it('gives each new rule an index of its own', async () => {
    const server = await reset({ simulator: { profile: '9' } });
    const rule = (name, src_address): [string, object] => [
      'create_firewall_rule',
      { name, ruleset: 'LAN_IN', action: 'drop', src_address },
    ];
    const { results } = await server.run(
      'apply_changes',
      calls(rule('A', '10.9.0.0/24'), rule('B', '10.8.0.0/24')),
    );
    expect(results[1].result.rule_index).toBeGreaterThan(results[0].result.rule_index);
  });

  it('reads each list once, however many calls there are', async () => {
    const server = await fresh();
    const vlans = Array.from({ length: 12 }, (_, n): [string, object] => [
      'create_vlan',
      { name: `Lab ${n}`, vlan_id: 100 + n, subnet: `10.100.${n}.0/24` },
    ]);
    await server.run('apply_changes', { ...calls(...vlans), dry_run: true });
    const reads = server.simulator.requests.map(({ path, query }) => path + query);
    expect(reads).toEqual([...new Set(reads)]);
  });

  it('shows a planned record to no other call', async () => {
    const server = await fresh();
    let release!: () => void;
    const until = new Promise<void>((resolve) => (release = resolve));
    server.simulator.faults.add({ path: 'rest/portforward', until });
    const set = calls(['create_vlan', LAB], ['delete_port_forward', { forward_id: 'NAS HTTPS' }]);
    const planning = server.call('apply_changes', { ...set, dry_run: true });
    await expect
      .poll(() => server.simulator.requests.some(({ path }) => path.endsWith('portforward')))
      .toBe(true);
    expect(await server.run('list_networks', { search: 'Lab' })).toEqual([]);
    release();
    await planning;
  });
});

it("ends a plugin's write at its undo_at", async () => {
  const server = await fresh();
  onTestFinished(() => void vi.useRealTimers());
  const before = server.simulator.snapshot();
  await server.run('example_tag_asset', { mac: PRINTER, tag: 'IT-7', undo_at: '1h' });
  expect(server.simulator.snapshot()).not.toEqual(before);
  await pass(server, HOUR);
  expect(server.simulator.snapshot()).toEqual(before);
});
