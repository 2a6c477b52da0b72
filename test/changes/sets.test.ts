import { describe, expect, it } from 'vitest';
import { AuditIndex } from '../../src/audit/audit-index.js';
import { Store } from '../../src/store/store.js';
import { CLIENTS } from '../mcp/clients.js';
import { useResetServer } from '../support/reset-server.js';
import { writesTo } from '../support/whole-catalogue.js';
import { newForward } from './forwards.js';
import { calls, LAB, LAB_WIFI, labCalls } from './set-calls.js';

const reset = useResetServer();
const fresh = () => reset({ tokens: { network: 'network', doors: 'access' } });

const leaver: [string, object][] = [
  ['block_client', { mac: 'Build Server' }],
  ['set_access_user_status', { user_id: 'Priya Raman', status: 'DEACTIVATED' }],
  ['update_camera', { camera_id: 'Workshop', name: 'Empty desk' }],
];

describe('apply_changes', () => {
  it('previews every call in one plan, and gives each its own result', async () => {
    const server = await fresh();
    const set = calls(['create_vlan', LAB], ['create_wlan', LAB_WIFI]);
    const preview = await server.run('apply_changes', { ...set, dry_run: true });
    expect(preview).toMatchObject({
      summary: expect.stringMatching(/'Lab'; .*'Lab Wi-Fi'/),
      calls: [{ tool: 'create_vlan', would_create: {} }, { tool: 'create_wlan' }],
      steps: [
        { call: 1, type: 'network' },
        { call: 2, diff: { networkconf_id: { after: '<new network Lab>' } } },
      ],
    });
    expect(writesTo(server)).toEqual([]);

    const { results } = await server.run('apply_changes', set);
    expect(results[1].result.networkconf_id).toBe(results[0].result._id);
  });

  it.for([
    ['a VLAN with Wi-Fi and one exception', labCalls],
    ['a leaver in three applications', leaver],
  ] as const)('leaves nothing of %s, whichever step fails', async ([, pairs]) => {
    const server = await fresh();
    const before = server.simulator.snapshot();
    const { steps } = await server.run('apply_changes', { ...calls(...pairs), dry_run: true });
    expect(steps.length).toBeGreaterThanOrEqual(pairs.length);
    for (const [index, { call }] of steps.entries()) {
      const stop = server.simulator.faults.failWrite(index + 1);
      let { body } = await server.call('apply_changes', calls(...pairs));
      if (body.token)
        ({ body } = await server.call('confirm_destructive_action', { token: body.token }));
      stop();
      expect(body.error).toContain(`Call ${call} (${pairs[call - 1][0]}): Step ${index + 1} `);
      expect(body.rolled_back).toHaveLength(index);
      expect(server.simulator.snapshot()).toEqual(before);
      const [entry] = await server.run('list_changes', { change_id: body.change_id });
      expect(entry.status).toBe('failed');
    }
  });

  it('puts a call with no inverse last, so that a failure never reaches it', async () => {
    const server = await fresh();
    const set = calls(['revoke_credential', { credential_id: "Priya Raman's PIN" }], leaver[0]);
    const preview = await server.run('apply_changes', { ...set, dry_run: true });
    expect(preview.steps.map(({ call }) => call)).toEqual([2, 1]);
    expect(preview.impact.warnings.join()).toContain('Call 1 (revoke_credential) cannot be undone');

    const before = server.simulator.snapshot();
    server.simulator.faults.failWrite(1);
    await expect(server.run('apply_changes', set)).rejects.toThrow('Call 2 (block_client)');
    expect(server.simulator.snapshot()).toEqual(before);
    const { results } = await server.run('apply_changes', set);
    expect(results).toMatchObject([{ result: { revoked: true } }, { tool: 'block_client' }]);
  });

  it('says why a call with no inverse cannot go last, and what a failure leaves', async () => {
    const server = await fresh();
    const [viewer] = await server.run('list_protect_devices', { kind: 'viewer' });
    const set = calls(
      ['create_live_view', { name: 'Yard', slots: [{ cameras: ['Back Yard'] }] }],
      ['set_viewer_live_view', { device_id: viewer.id, live_view_id: 'Yard' }],
    );
    const preview = await server.run('apply_changes', { ...set, dry_run: true });
    expect(preview.impact.warnings.join()).toContain('since call 2 may depend on it');
    server.simulator.faults.failWrite(2);
    const { body } = await server.call('apply_changes', set);
    expect(body.error).toContain("Could not be reversed: creation of live view 'Yard'");
    expect(await server.run('list_changes')).toMatchObject([{ status: 'partial' }]);
  });

  it('asks for a token when the calls together would cut the server off', async () => {
    const server = await fresh();
    const { site } = server.simulator.state.network;
    for (const connection of site.connections.values()) {
      if (connection.ip === '127.0.0.1') delete connection.ip;
    }
    site.connections.get(site.find('user', 'maya-laptop', 'hostname')!.mac)!.ip = '127.0.0.1';
    const zones = { source_zone: 'Internal', destination_zone: 'Gateway' };
    const { body } = await server.call(
      'apply_changes',
      calls(
        ['create_firewall_policy', { ...zones, name: 'Shut', action: 'BLOCK', enabled: false }],
        ['update_firewall_policy', { policy: 'Shut', enabled: true }],
        ['create_vlan', LAB],
      ),
    );
    expect(body.impact?.cuts_off_server).toContain("'Shut' would block");
    expect(writesTo(server)).toEqual([]);
  });

  it('is refused once a record that one of its calls rests on has changed', async () => {
    const server = await fresh();
    const set = calls(['create_vlan', LAB], ['delete_port_forward', { forward_id: 'NAS HTTPS' }]);
    const { token } = (await server.call('apply_changes', set)).body;
    await server.run('update_port_forward', { forward_id: 'NAS HTTPS', updates: { log: true } });
    const { body } = await server.call('confirm_destructive_action', { token });
    expect(body.error).toContain('changed since the preview');
  });

  it("shows and undoes a change only for a caller with every call's grant", async () => {
    const server = await fresh();
    const { change_id } = await server.run('apply_changes', calls(...leaver.slice(0, 2)));
    for (const as of ['network', 'doors']) {
      expect(await server.run('list_changes', {}, { as })).toEqual([]);
      expect((await server.call('undo_change', { change_id }, { as })).status).toBe(404);
    }
  });

  it('is not undone once one of its applications is on another console', async () => {
    const server = await fresh();
    const { change_id } = await server.run('apply_changes', calls(...leaver));
    const { db } = server.app.get(Store);
    const { identity } = await db
      .selectFrom('changes')
      .select('identity')
      .executeTakeFirstOrThrow();
    const stored = JSON.parse(identity!);
    expect([stored, ...stored.others].map(({ app }) => app)).toEqual([
      'network',
      'access',
      'protect',
    ]);
    stored.others[1].ids = { nvr: ['another'] };
    await db
      .updateTable('changes')
      .set({ identity: JSON.stringify(stored) })
      .execute();
    expect((await server.call('undo_change', { change_id })).status).toBe(404);
  });

  it('runs a tool that previews by default only when told to', async () => {
    const server = await fresh();
    const config_yaml =
      'firewall_groups:\n  - {name: Mail, group_type: port-group, group_members: [25]}';
    const set = calls(['apply_config', { config_yaml }]);
    expect((await server.call('apply_changes', set)).body.error).toContain('would only preview');
    await server.run('apply_changes', { ...set, dry_run: false });
    expect(await server.run('list_firewall_groups', { search: 'Mail' })).toHaveLength(1);
  });

  it('keeps the replies of a long set short, and says what is left out', async () => {
    const server = await fresh();
    const members = Array.from({ length: 400 }, (_, index) => String(10_000 + index));
    const group = (_, index): [string, object] => [
      'create_firewall_group',
      { name: `Long ${index}`, group_type: 'port-group', members },
    ];
    const set = calls(...Array.from({ length: 16 }, group));
    const preview = await server.run('apply_changes', { ...set, dry_run: true });
    expect(preview.steps.map(({ diff }) => diff !== undefined).lastIndexOf(true)).toBe(4);
    expect(preview.steps[15]).toMatchObject({ name: 'Long 15', call: 16 });
    expect(preview.note).toContain('from number 6 on');
    const applied = await server.run('apply_changes', set);
    expect(applied.results[15].result).toEqual({ _id: expect.any(String), name: 'Long 15' });
    for (const reply of [preview, applied])
      expect(JSON.stringify(reply).length).toBeLessThan(48_000);
  });

  it('ends as a whole', async () => {
    const server = await fresh();
    const set = { ...calls(...labCalls), undo_at: '2h', dry_run: true };
    const { undo_at } = await server.run('apply_changes', set);
    expect(Date.parse(undo_at) - Date.now()).toBeCloseTo(7_200_000, -6);
  });

  it('names every call in its audit entry, and a search by tool finds it', async () => {
    const server = await fresh();
    const { change_id } = await server.run('apply_changes', calls(...labCalls));
    expect(server.lastAuditEntry()).toMatchObject({
      tool: 'apply_changes',
      controller: 'default',
      tools: labCalls.map(([tool]) => tool),
    });
    const found = async (tool) => {
      const { entries } = await server.app.get(AuditIndex).search({ tool, limit: 1 });
      return entries[0]?.change_id;
    };
    await expect.poll(() => found('create_firewall_zone')).toBe(change_id);
    expect(await found('create_firewall')).toBeUndefined();
  });

  it('keeps the secrets of its calls out of every reply and file', async () => {
    const server = await fresh();
    const [first, second, third] = ['first-passphrase', 'second-passphrase', 'third-passphrase'];
    const good = calls(
      ['create_wlan', { ...LAB_WIFI, network_id: 'IoT', passphrase: first }],
      ['update_wlan', { wlan_id: 'Harbour', updates: JSON.stringify({ x_passphrase: second }) }],
    );
    const misspelt = calls(['create_wlan', { name: 'X', network_id: 'IoT', phrase: third }]);
    const unknown = calls(['create_wifi', { phrase: third }]);
    const seen = [await server.run('apply_changes', { ...good, dry_run: true })];
    for (const set of [misspelt, unknown, { changes: [...good.changes, ...misspelt.changes] }])
      seen.push((await server.call('apply_changes', set)).body);
    expect(server.lastAuditEntry().args.changes[0].arguments.name).toBe(LAB_WIFI.name);
    const { change_id, ...result } = await server.run('apply_changes', good);
    seen.push(result, await server.run('list_changes', { change_id }));
    expect(JSON.stringify([seen, server.kept()])).not.toMatch(/(first|second|third)-passphrase/);
  });

  it("gives a voucher's code to the caller alone", async () => {
    const server = await fresh();
    const { results } = await server.run('apply_changes', calls(['create_vouchers', { count: 1 }]));
    const [code] = /\d{5}-?\d{5}(?=")/.exec(JSON.stringify(results[0].result.vouchers[0].code))!;
    expect(server.kept().join()).not.toContain(code);
  });

  it.for(['full', 'compact'])('works over MCP with the %s listing', async (listing) => {
    const server = await fresh();
    const [sdk] = CLIENTS;
    const client = sdk.create();
    const requestInit = { headers: { authorization: `Bearer ${server.tokens.network}` } };
    await client.connect(
      new sdk.Http(new URL(`/mcp?listing=${listing}`, server.url), { requestInit }),
    );
    // Some clients send a list as JSON text.
    const changes = JSON.stringify(calls(...labCalls).changes);
    const call = { name: 'apply_changes', arguments: { changes } };
    const { content } = await client.callTool(
      listing === 'full' ? call : { name: 'call_tool', arguments: call },
    );
    await client.close();
    expect(JSON.parse(content[0].text).results).toHaveLength(labCalls.length);
  });

  const forward: [string, object] = ['create_port_forward', newForward('Game')];
  it.for([
    [{ changes: [] }, 'at least 1'],
    [calls(...Array(101).fill(forward)), 'no more than 100'],
    [calls(forward, ['list_networks', {}]), 'Call 2 (list_networks): Only tools that change'],
    [calls(['undo_change', { change_id: 'x' }]), 'Only tools that change'],
    [calls(['apply_changes', calls(forward)]), 'Only tools that change'],
    [calls(['create_vlan', { ...LAB, dry_run: true }]), 'would only preview'],
    [calls(['create_vlan', { ...LAB, undo_at: '2h' }]), 'undo_at'],
    [calls(['create_vlan', { ...LAB, controller: 'other' }]), "Unknown controller 'other'"],
    [calls(forward, ['create_vlan', { name: 'Lab' }]), 'Call 2 (create_vlan): Missing required'],
  ] as const)('refuses bad input (%#)', async ([set, problem]) => {
    const server = await fresh();
    expect((await server.call('apply_changes', set)).body.error).toContain(problem);
    expect(writesTo(server)).toEqual([]);
  });
});
