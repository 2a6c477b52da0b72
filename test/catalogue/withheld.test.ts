import { afterAll, beforeAll, expect, it } from 'vitest';
import { LOCAL_OPERATOR } from '../../src/auth/local-operator.js';
import { parseGrants } from '../../src/auth/grants.js';
import { Descriptions } from '../../src/modules/network/core/index.js';
import { listToolOf } from '../../src/modules/network/core/resources/list-tools.js';
import { allRefsOf } from '../../src/modules/network/core/resources/resource.js';
import { Dispatcher } from '../../src/tools/dispatch/dispatcher.js';
import { sampleReads } from '../support/sample-reads.js';
import { startWholeServer, toolsOf } from '../support/whole-catalogue.js';

let server;
let samples: Map<string, object>;

beforeAll(async () => {
  server = await startWholeServer();
  samples = new Map(await sampleReads(await toolsOf(server), (...call) => server.run(...call)));
});
afterAll(() => server.close());

/** Calls a tool as a client that may do everything except call the denied ones. */
async function without(denied: string[], tool: string, args = samples.get(tool)): Promise<any> {
  const grants = parseGrants(['*', ...denied.map((name) => `!*/${name}`)].join('|'));
  const caller = { ...LOCAL_OPERATOR, grants };
  const { value, failure } = await server.app.get(Dispatcher).call({ caller, tool, args });
  expect(failure, JSON.stringify(value)).toBeUndefined();
  return value;
}

/** The ids of the tool's records that a reply holds. */
async function recordsShown(tool: string, reply: unknown): Promise<string[]> {
  const listed = await server.run(tool, { limit: 1000, fields: ['*'] });
  const rows = Array.isArray(listed) ? listed : listed.result;
  const ids = rows.map((row) => row.mac ?? row._id ?? row.id);
  return ids.filter((id) => JSON.stringify(reply).includes(id));
}

it('knows the tool that lists each resource of a backup or a reference', async () => {
  const names = (await toolsOf(server)).map(({ name }) => name);
  const { resources } = server.app.get(Descriptions);
  const shown = resources.filter(
    (each) => each.section || (!each.viewOf && Object.keys(allRefsOf(each)).length > 0),
  );
  const unknown = shown.map((each) => listToolOf(each)).filter((tool) => !names.includes(tool));
  expect(unknown, "no such tools: give the real name as the resource's listTool").toEqual([]);
});

it('leaves each denied section out of a backup, which then deletes nothing', async () => {
  for (const [section, resource] of server.app.get(Descriptions).sections) {
    const tool = listToolOf(resource);
    const backup = await without([tool], 'backup_config');
    expect(backup, section).toMatchObject({ complete: false, withheld: [tool] });
    expect(backup.not_included[section]).toContain('may not');
    expect(backup.resources).not.toHaveProperty(section);
    const plan = await server.run('restore_config', { backup_json: backup });
    expect(plan.would_apply, section).toEqual([]);
  }
}, 60_000);

it('saves no empty firewall in place of one that it may not read', async () => {
  const backup = await without(['list_firewall_policies', 'list_firewall_zones'], 'backup_config');
  expect(backup.resources).not.toHaveProperty('firewall_rules');
});

it('saves no networks if it may not save the VPNs among them', async () => {
  const backup = await without(['list_vpn_servers'], 'backup_config');
  expect(backup.withheld).toEqual(['list_vpn_servers']);
  expect(backup.resources).not.toHaveProperty('networks');
  expect((await server.run('restore_config', { backup_json: backup })).would_apply).toEqual([]);
});

it("shows no denied record in a restore's plan or a drift report", async () => {
  const backup_json = { schema: '1', resources: { wlans: [] } };
  const plan = await without(['list_wlans'], 'restore_config', { backup_json });
  expect(plan).toMatchObject({
    would_apply: [],
    not_restored: { wlans: expect.stringContaining('may not') },
  });
  const drift = await without(['list_wlans'], 'audit_network_drift', { spec_yaml: 'wlans: []' });
  expect(drift).toMatchObject({ in_sync: false, drifts: [], withheld: ['list_wlans'] });
  expect(JSON.stringify([plan, drift])).not.toContain('Harbour');
});

it.each([
  ['list_networks', 'list_vpn_servers'],
  ['audit_open_ports', 'list_port_forwards'],
  ['audit_open_ports', 'list_vpn_servers'],
  ['list_network_references', 'list_wlans'],
  ['get_topology', 'list_clients'],
  ['diagnose_site', 'list_devices'],
  ['list_camera_events', 'list_motion_events'],
  ['list_recordings', 'list_camera_events'],
  ['get_access_user_group', 'list_access_users'],
  ['audit_expiring_credentials', 'list_credentials'],
])('%s shows nothing of a denied %s, and says so', async (tool, denied) => {
  expect(await recordsShown(denied, await without([], tool))).not.toEqual([]);
  const reply = await without([denied], tool);
  expect(await recordsShown(denied, reply)).toEqual([]);
  expect(reply).toMatchObject({ complete: false, withheld: [denied] });
});

it("shows a person's policies by id alone", async () => {
  expect(await without([], 'get_access_user')).toHaveProperty('effective_policies');
  const user = await without(['list_access_policies'], 'get_access_user');
  expect(user).not.toHaveProperty('effective_policies');
});

it('counts nothing that it may not list', async () => {
  const info = await without(['list_access_users', 'list_doors'], 'get_access_system_info');
  expect(info.license).toMatchObject({ doors_used: null, users_used: null });
  expect(await without(['list_access_events'], 'summarize_access_activity')).toEqual({
    complete: false,
    withheld: ['list_access_events'],
    note: expect.stringContaining('list_access_events'),
  });
});

it('asks only about tools that exist', async () => {
  const tools = await toolsOf(server);
  const names = tools.map(({ name }) => name);
  const asked = new Set<string>();
  for (const tool of samples.keys()) {
    // A pattern also denies a name that is misspelt.
    const others = ['list_', 'get_']
      .filter((verb) => !tool.startsWith(verb))
      .map((verb) => `${verb}*`);
    for (const name of (await without(others, tool)).withheld ?? []) asked.add(name);
  }
  expect(asked.size).toBeGreaterThan(25);
  expect([...asked].filter((name) => !names.includes(name))).toEqual([]);
});

it('counts the denied records that depend on a change, and does not name them', async () => {
  const grants = parseGrants('*|!network/list_wlans');
  const refusal = await server.app.get(Dispatcher).call({
    caller: { ...LOCAL_OPERATOR, grants },
    tool: 'delete_vlan',
    args: { network_id: 'IoT', dry_run: true },
  });
  expect(refusal.value.error).toContain('1 record that the requester may not list (list_wlans)');

  const edit = { network_id: 'IoT', updates: { name: 'Things' }, dry_run: true };
  const preview = await without(['list_wlans'], 'update_vlan', edit);
  expect(preview.impact.warnings.join()).toContain('may not list (list_wlans)');

  const { resources, ...backup } = await server.run('backup_config');
  const networks = resources.networks.filter(({ name }) => name !== 'IoT');
  const backup_json = { ...backup, resources: { networks } };
  const restore = await without(['list_wlans'], 'restore_config', { backup_json });
  expect(restore.would_apply).toMatchObject([{ action: 'blocked', name: 'IoT' }]);

  expect(JSON.stringify([refusal.value, preview, restore])).not.toContain('Harbour IoT');
  expect(JSON.stringify(await server.run('update_vlan', edit))).toContain('Harbour IoT');
});

it('shows no VPN in a restore to a client that may not list them', async () => {
  const backup_json = { schema: '1', resources: { networks: [] } };
  const plan = await without(['list_vpn_servers'], 'restore_config', { backup_json });
  expect(plan.would_apply).toEqual([]);
  expect(plan.not_restored.networks).toContain('may not');
});
