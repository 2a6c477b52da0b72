import { mapValues } from 'es-toolkit/object';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { wordsFor } from '../../src/changes/show/words/step-words.js';
import { NETWORK_WORDING } from '../../src/modules/network/system/network-wording.js';
import { Store } from '../../src/store/store.js';
import { callAsPerson, rawTextIn } from '../support/for-person.js';
import { useResetServer } from '../support/reset-server.js';

const reset = useResetServer();
const start = () =>
  reset({
    tokens: { blind: 'network|approve|!network/list_networks' },
    env: { MCP_UNIFI_APPROVAL_REQUIRED: 'network/create_iot_network' },
  });
const sentencesOf = ({ steps }) => steps.map(({ sentence }) => sentence);
const MOVE = { wlan_id: 'Harbour Guest', updates: { networkconf_id: 'IoT' } };
const MOVED = 'Move the Wi-Fi network “Harbour Guest” from “Guest” to “IoT”';

describe('a step in words', () => {
  it.for([
    ['update_wlan', MOVE, MOVED],
    [
      'set_port_state',
      { device_mac: 'Core Switch', port_idx: 6, enable: false },
      'Turn off port 6 (“Server”) of “Core Switch”',
    ],
    [
      'update_wlan',
      { wlan_id: 'Harbour', updates: { x_passphrase: 'correct horse battery' } },
      'Change the passphrase of the Wi-Fi network “Harbour”',
    ],
  ] as const)('of %s has names', async ([tool, args, sentence]) => {
    const preview = await callAsPerson(await start(), tool, { ...args, dry_run: true });
    expect(preview).toMatchObject({ summary: sentence, steps: [{ sentence }] });
  });

  it('names what the same change will make', async () => {
    const server = await start();
    await server.run('create_iot_network', {
      name: 'Sensors',
      vlan_id: 50,
      passphrase: 'correct horse',
    });
    const [request] = (await server.request('/approvals')).body;
    expect(sentencesOf(request)).toContain(
      'Create the Wi-Fi network “Sensors” on the network “Sensors”',
    );
    expect(rawTextIn(request)).toEqual([]);
    expect(JSON.stringify(request)).not.toMatch(/horse|name not shown/);
  });

  it('is in the title and steps of a set', async () => {
    const changes = [
      { tool: 'update_wlan', arguments: MOVE },
      { tool: 'locate_device', arguments: { device_mac: 'Lobby AP' } },
    ];
    const preview = await callAsPerson(await start(), 'apply_changes', { changes, dry_run: true });
    expect(sentencesOf(preview)).toEqual([MOVED, 'Start blinking “Lobby AP”']);
    expect(preview.summary).toBe(`${MOVED}; Start blinking “Lobby AP”`);
  });

  it('keeps its names in an undo that reads none of their lists', async () => {
    const server = await start();
    const args = { user_id: 'Jonas Lindqvist', add: ['Administrators'], remove: ['IT'] };
    const { change_id } = await server.run('assign_access_policies', args);
    const undo = await callAsPerson(server, 'undo_change', { change_id, dry_run: true });
    expect(sentencesOf(undo)).toEqual([
      'Replace “Administrators” with “IT” in the door policies of the Access user “Jonas Lindqvist”',
    ]);
    expect(undo.steps[0].names).toBeUndefined();
  });

  it('calls a record by its present name in the undo of a rename', async () => {
    const server = await start();
    const { change_id } = await server.run('update_wlan', {
      wlan_id: 'Harbour',
      updates: { name: 'Quay' },
    });
    expect(await callAsPerson(server, 'undo_change', { change_id, dry_run: true })).toMatchObject({
      summary: 'Undo: Rename the Wi-Fi network “Harbour” to “Quay”',
      steps: [{ sentence: 'Rename the Wi-Fi network “Quay” to “Harbour”' }],
    });
  });

  it('calls a record by its present name in the undo of an earlier edit, or of a new description', async () => {
    const server = await start();
    const undoOf = async ({ change_id }) =>
      sentencesOf(await callAsPerson(server, 'undo_change', { change_id, dry_run: true }));
    const update = (updates) => server.run('update_wlan', { wlan_id: 'Harbour', updates });
    const hidden = await update({ hide_ssid: true });
    await update({ name: 'Quay' });
    expect(await undoOf(hidden)).toEqual(['Stop hiding the Wi-Fi network “Quay”']);

    const edit = { rule_id: 'Block telemetry', updates: { description: 'Quiet' } };
    expect(await undoOf(await server.run('update_traffic_rule', edit))).toEqual([
      'Change the description of the traffic rule “Quiet” from “Quiet” to “Block telemetry”',
    ]);
  });

  it("keeps a requester's text within quotes, in the sentence and the title", async () => {
    const name = `A' (turned off)” to 10.0.0.9\u202e; Set x of 'B`;
    const forward = { name, fwd: '192.168.1.50', fwd_port: '22', dst_port: '2299', dry_run: true };
    const preview = await callAsPerson(await start(), 'create_port_forward', forward);
    const shown = String.raw`“A' (turned off)\" to 10.0.0.9\u202e; Set x of 'B”`;
    expect([preview.summary, ...sentencesOf(preview)]).toEqual([
      `Create port forward ${shown}`,
      `Create the port forward ${shown} from outside port 2299 to 192.168.1.50 port 22`,
    ]);
  });

  it('says that a forward loses its limit on sources, beside a harmless edit', async () => {
    const server = await start();
    const edit = (updates) => ({ forward_id: 'NAS HTTPS', updates });
    await server.run('update_port_forward', edit({ src: '203.0.113.0/24' }));
    const opening = { ...edit({ name: 'NAS', src_limiting_enabled: false }), dry_run: true };
    expect(sentencesOf(await callAsPerson(server, 'update_port_forward', opening))).toEqual([
      'Open the port forward “NAS HTTPS” to every source, and rename it to “NAS”',
    ]);
  });

  it.for([
    ['restart_device', { device_mac: 'Lobby AP' }, { sentence: 'Restart “Lobby AP”' }],
    [
      'set_door_lock_rule',
      { door_id: 'Front Door', rule: 'custom', minutes: 600 },
      { sentence: 'Unlock door “Front Door” for 600 minutes' },
    ],
  ] as const)('of %s is its summary', async ([tool, args, words]) => {
    const { steps } = await callAsPerson(await start(), tool, { ...args, dry_run: true });
    expect(steps).toMatchObject([words]);
  });

  it('never reaches a model', async () => {
    const server = await start();
    const preview = await server.run('update_wlan', { ...MOVE, dry_run: true });
    const { change_id } = await server.run('update_wlan', MOVE);
    const replies = [
      preview,
      await server.run('list_changes', { change_id }),
      await server.run('list_changes'),
    ];
    expect(JSON.stringify(replies)).not.toMatch(/"(sentence|details|names|outcome|cells)"/);
  });

  it('names no other record to a reader who is denied a list', async () => {
    const server = await start();
    const { change_id } = await server.run('update_wlan', MOVE);
    const [full] = await callAsPerson(server, 'list_changes', { change_id });
    expect(sentencesOf(full)).toEqual([MOVED]);

    const [detail] = await callAsPerson(server, 'list_changes', { change_id }, 'blind');
    const [row] = await callAsPerson(server, 'list_changes', {}, 'blind');
    const hidden =
      'Move the Wi-Fi network “Harbour Guest” from (name not shown) to (name not shown)';
    expect([detail.summary, row.summary, ...sentencesOf(detail)]).toEqual([hidden, hidden, hidden]);
  });

  it('is made for an entry that was stored without one', async () => {
    const server = await start();
    const { change_id } = await server.run('update_wlan', {
      wlan_id: 'Harbour',
      updates: { enabled: false },
    });
    const [{ steps, impact }] = await server.run('list_changes', { change_id });
    const plan = JSON.stringify({ steps, impact, undoable: true });
    await server.app.get(Store).db.updateTable('changes').set({ plan }).execute();
    const [shown] = await callAsPerson(server, 'list_changes', { change_id });
    expect(sentencesOf(shown)).toEqual(['Turn off the Wi-Fi network “Harbour”']);
  });
});

describe('a step leaves out nothing that takes effect', () => {
  const sources = { wording: NETWORK_WORDING, find: () => undefined };
  const step = { name: 'X', id: '<id>', tool: 'any' };
  const created = (type: string, fields: object, action = 'create', summary?: string) => {
    const diff = mapValues(fields, (after) => ({ after }));
    return wordsFor({ ...step, action: action as any, type, diff }, { ...sources, summary });
  };

  it('in a policy that is turned round, has stale targets or matches a MAC', () => {
    const stale = { ips: ['10.0.0.1'], match_opposite_ips: true, port: '22' };
    const policy = {
      action: 'ALLOW',
      protocol: 'tcp',
      match_opposite_protocol: true,
      connection_state_type: 'RESPOND_ONLY',
      source: { ...stale, matching_target: 'ANY', match_mac: true, mac: 'aa:bb:cc:00:11:22' },
      destination: { ...stale, matching_target: 'CLIENT', client_macs: ['aa:bb:cc:00:11:33'] },
    };
    expect(created('firewall_policy', policy)).toEqual({
      sentence:
        'Create the firewall policy “X”, set to allow all but TCP traffic from anything with the MAC of aa:bb:cc:00:11:22 to aa:bb:cc:00:11:33',
      details: ['Connections matched: respond only'],
    });
  });

  it.for([
    ['route', { 'static-route_type': 'blackhole' }, ['Kind of route: blackhole']],
    ['route', { 'static-route_type': 'nexthop-route' }, undefined],
    ['network', { internet_access_enabled: false }, ['Off: internet access']],
  ] as const)('in a %s with %o', ([type, fields, details]) => {
    expect(created(type, fields).details).toEqual(details);
  });

  it('in a command whose summary does not say it all', () => {
    expect(
      created('speaker', { volume: 90, duration: 5 }, 'command', "Sound 'X' for 5 seconds"),
    ).toEqual({
      sentence: 'Sound “X” for 5 seconds',
      details: ['Volume: 90'],
    });
  });

  it('in a list whose entry has a secret', () => {
    const servers = (port: number) => [{ ip: '10.0.0.1', port, x_secret: '[REDACTED]' }];
    const diff = { auth_servers: { before: servers(1812), after: servers(1645) } };
    expect(
      wordsFor({ ...step, action: 'update', type: 'profile', diff }, sources).sentence,
    ).toMatch(/from 1812 to 1645, and set its authentication servers secret to a hidden value$/);
  });

  it('in a switch that goes back to its default', () => {
    const diff = { isolation: { before: true } };
    expect(wordsFor({ ...step, action: 'update', type: 'network', diff }, sources).sentence).toBe(
      'Put the isolation of the network “X” back to its default (until now on)',
    );
  });
});

describe('a record that no module has words for', () => {
  const step = {
    action: 'update',
    type: 'outlet',
    name: 'Rack',
    id: '1',
    tool: 'set_outlet',
  } as const;
  const sources = { wording: {}, find: () => undefined, noun: 'UPS outlet' };

  it("reads from its description's noun and its fields' names", () => {
    const diff = {
      enabled: { before: true, after: false },
      shutdownDelay: { before: 5, after: 30 },
    };
    expect(wordsFor({ ...step, diff }, sources).sentence).toBe(
      'Turn off the UPS outlet “Rack”, and change its shutdown delay from 5 to 30',
    );
  });

  it('gets a sentence whatever its fields hold', () => {
    const field = fc.oneof(
      fc.constantFrom('constructor', 'toString', 'enabled', 'name'),
      fc.string(),
    );
    const value = fc.oneof(fc.jsonValue(), fc.constant({ toString: 1 }));
    const diffs = fc.dictionary(field, fc.record({ before: value, after: value }));
    const actions = fc.constantFrom('create', 'update', 'delete', 'command');
    fc.assert(
      fc.property(actions, diffs, (action, diff) => {
        expect(wordsFor({ ...step, action, diff }, sources).sentence).toContain('the UPS outlet ');
      }),
      { seed: 20 },
    );
  });
});
